"""Kills, full disks, rival writers and damage: the local store has the old state, the new one, or says no."""

import json
import os
import random
import subprocess
import sys

import pytest
from sample_graph import contents, sample_graph, with_results
from simgraph.graph import DataError, StoreError, info, open_store
from stores import writers
from stores.writers import advance, state_of

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def start(*arguments):
    command = [sys.executable, writers.__file__, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def run(*arguments):
    with start(*arguments) as process:
        lines = process.communicate()[0].splitlines()
    assert process.returncode == 0
    return lines


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@posix_only
def test_a_writer_killed_at_100_random_moments(store):
    [committed] = map(int, run("kill", store.folder, 100))
    assert committed >= 100
    assert state_of(store.read()) in (committed, committed + 1)
    store.update(advance)
    assert len(files(store.folder)) == 3 + 2  # The tables, the manifest and the lock.


@posix_only
def test_a_full_disk_leaves_the_old_state(store):
    store.update(advance)
    before = files(store.folder)
    smallest = min(len(content) for path, content in before.items() if path.suffix == ".parquet")
    for message in run("fill", store.folder, 0, 100, smallest // 2, smallest - 20):
        assert message.startswith(f"Cannot write the store {store.folder}: File too large")
    assert files(store.folder) == before
    assert run("fill", store.folder, 10**6) == ["2"]


@posix_only
def test_a_full_disk_at_the_manifest_leaves_the_old_state(store, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    store.update(advance)
    before = files(store.folder)
    monkeypatch.setattr(json, "dump", full)
    with pytest.raises(StoreError, match="No space left on device"):
        store.update(advance)
    assert files(store.folder) == before


@posix_only
def test_two_writers_and_a_reader(store):
    seen = []
    with start("write", store.folder, 25) as first, start("write", store.folder, 25) as second:
        while first.poll() is None or second.poll() is None:
            seen.append(state_of(store.read()))
    assert (first.returncode, second.returncode, state_of(store.read())) == (0, 0, 50)
    assert seen == sorted(seen)


def test_a_state_stays_readable_after_a_later_write(store):
    old = store.update(advance)
    store.update(advance)
    assert (state_of(old), state_of(store.read())) == (1, 2)


def test_a_write_keeps_the_files_of_untouched_tables(store):
    store.update(lambda _: sample_graph())
    before = set(files(store.folder))
    store.update(with_results)
    assert len(before - set(files(store.folder))) == 3


def refused_and_left_alone(folder, message):
    before = files(folder.parent)
    for action in (info, lambda store: store.update(with_results)):
        with pytest.raises(StoreError, match=message) as refusal:
            action(open_store(folder))
        assert str(folder) in str(refusal.value)
    assert files(folder.parent) == before


def flip(path, generator):
    content = bytearray(path.read_bytes())
    content[generator.randrange(len(content))] ^= 1 << generator.randrange(8)
    path.write_bytes(content)


DAMAGE = {
    "missing": lambda path, _: path.unlink(),
    "emptied": lambda path, _: path.write_bytes(b""),
    "truncated": lambda path, _: path.write_bytes(path.read_bytes()[:-9]),
    "zeroed": lambda path, _: path.write_bytes(bytes(path.stat().st_size)),
    "one bit flipped": flip,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_file_is_refused(store, damage):
    store.update(lambda _: sample_graph())
    generator = random.Random(1)
    for path, content in files(store.folder).items():
        if path.name != "writer.lock":
            DAMAGE[damage](path, generator)
            refused_and_left_alone(store.folder, "is damaged")
            path.write_bytes(content)
    assert contents(store) == contents(sample_graph())


def test_no_flipped_bit_in_the_manifest_changes_what_is_read(store):
    store.update(advance)
    path = store.folder / "manifest.json"
    whole, expected = path.read_bytes(), contents(store)
    for position in range(len(whole)):
        path.write_bytes(
            whole[:position] + bytes([whole[position] ^ 1 << position % 8]) + whole[position + 1 :]
        )
        try:
            assert contents(store) == expected
        except StoreError as error:
            assert str(store.folder) in str(error)


def test_a_newer_format_is_refused(store):
    store.update(advance)
    (store.folder / "manifest.json").write_text('{"simgraph_format": 2, "layout": "unknown"}')
    refused_and_left_alone(store.folder, "format 2, from a newer simgraph")


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "tables/mine.parquet", "cache/mine"])
def test_a_foreign_folder_is_refused(tmp_path, name):
    (tmp_path / "mine" / name).parent.mkdir(parents=True)
    (tmp_path / "mine" / name).write_text('{"name": "my web app"}')
    refused_and_left_alone(tmp_path / "mine", "is not a simgraph store")


def test_a_plain_file_is_refused(write):
    refused_and_left_alone(write("subjects.csv", "code,name"), "is not a simgraph store")


def test_a_failed_first_load_leaves_no_litter(tmp_path):
    def refuse(_):
        raise DataError("bad input")

    (tmp_path / "empty").mkdir()
    for folder in ("empty", "new/deep"):
        with pytest.raises(DataError):
            open_store(folder).update(refuse)
    assert all("File too large" in line for line in run("fill", "full", 0, 300))
    assert list(tmp_path.rglob("*")) == [tmp_path / "empty"]


def test_reading_creates_nothing(cli):
    assert "empty" in cli("info").stderr
    for command in (
        "similar x",
        "remove x",
        "export similar A",
        "export graph g.xml",
        "copy other",
        "report",
    ):
        assert "empty" in cli(*command.split(), fails=True).stderr
    assert os.listdir() == []
