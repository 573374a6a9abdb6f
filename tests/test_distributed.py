"""A real Dask cluster of worker processes on this machine."""

import os
import signal
import socket

import pytest
from simgraph import graph
from simgraph.graph import distributed as on_dask
from simgraph.loaders.demo.sets import load_demo

dask = pytest.importorskip("distributed")


def new_cluster(workers):
    return dask.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=50,
    )


@pytest.fixture(scope="module")
def scheduler():
    with new_cluster(2) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize(
    ("label", "settings"), [("Movie", {}), ("User", {}), ("User", {"metric": "jaccard"})]
)
def test_scores_are_identical(store, scheduler, label, settings):
    load_demo(store, "movies")
    expected = graph.score(store, label, **settings)
    assert graph.score(store, label, scheduler=scheduler, **settings).equals(expected)


def test_recommendations_are_identical(store, cli, scheduler):
    load_demo(store, "donations")
    command = ("recommend", "--all", "Donor", "--format", "csv")
    assert cli(*command, "--scheduler", scheduler).stdout == cli(*command).stdout


def test_a_worker_killed_mid_run_changes_nothing(store, scheduler, monkeypatch, tmp_path):
    load_demo(store, "movies")
    expected, real = graph.score(store, "User", preset="profile"), on_dask.on_cluster
    mark = str(tmp_path / "killed")

    def with_a_death(work, shared, blocks, scheduler):
        def die_once(shared, block):
            if block == blocks[-1] and not os.path.exists(mark):
                os.mkdir(mark)
                os.kill(os.getpid(), signal.SIGKILL)
            return work(shared, block)

        return real(die_once, shared, blocks, scheduler)

    monkeypatch.setattr(on_dask, "on_cluster", with_a_death)
    assert graph.score(store, "User", preset="profile", scheduler=scheduler).equals(expected)
    assert os.path.exists(mark)


def test_a_cluster_that_cannot_work_is_named_and_nothing_is_stored(store, cli, monkeypatch):
    load_demo(store, "movies")
    monkeypatch.setattr(on_dask, "CONNECT_SECONDS", 1)
    monkeypatch.setattr(on_dask, "WORKER_SECONDS", 1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler answers" in cli("score", "User", "--scheduler", address, fails=True).stderr
    monkeypatch.setattr(on_dask, "CONNECT_SECONDS", 30)
    with new_cluster(0) as idle:
        assert "no workers" in cli("score", "User", "--scheduler", idle.scheduler_address, fails=True).stderr
    assert not store.read().scorings
