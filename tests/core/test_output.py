import csv
import io
import json
import sys
import time

import polars as pl
import pytest
from simgraph.cli import output, terminal
from simgraph.cli.options import Format
from simgraph.cli.output import emit
from simgraph.graph import reporting

CONTROLS = "\x1b[2J\x1b]0;title\x07\x9b1m\r\u202e"


def csv_rows(rows, capsys):
    emit(rows, Format.csv)
    return list(csv.reader(io.StringIO(capsys.readouterr().out, newline="")))


def pretend_terminal(monkeypatch, stream):
    monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")  # So that rich adds no codes of its own.


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =A1", "\t=A1", "\r=A1", "-1\n=A1"])
def test_a_formula_is_text_in_cells_and_headers(text, capsys):
    assert csv_rows(pl.DataFrame({text: [text, "plain"]}), capsys) == [["'" + text], ["'" + text], ["plain"]]


def test_other_values_are_untouched_in_csv(capsys):
    rows = pl.DataFrame({"id": ["-7", "007", 'a,"b"\nc=1'], "x": [-0.5, None, 1.0], "l": [["=č"], [], None]})
    assert csv_rows(rows, capsys)[1:] == [
        ["-7", "-0.5", '["=č"]'],
        ["007", "", "[]"],
        ['a,"b"\nc=1', "1.0", ""],
    ]


def test_csv_has_one_header_for_no_rows_or_many_blocks(capsys, monkeypatch):
    monkeypatch.setattr(output, "ROWS_AT_ONCE", 2)
    assert csv_rows(pl.DataFrame({"n": range(5)}), capsys) == [[each] for each in "n01234"]
    assert csv_rows(pl.DataFrame(schema=["a", "b"]), capsys) == [["a", "b"]]


def test_json_is_exact(capsys):
    rows = pl.DataFrame({"text": ["=1" + CONTROLS], "parts": [[0.1, 1 / 3]]})
    emit(rows, Format.json)
    assert json.loads(capsys.readouterr().out) == rows.to_dicts()


def test_a_table_aligns_text_left_and_numbers_right(capsys):
    emit(pl.DataFrame({"name": ["two\nlines", None], "score": [0.5, 12.0], "of": [["a", "b"], []]}))
    assert capsys.readouterr().out.splitlines() == [
        "name         score  of",
        "two lines   0.5000  a, b",
        "           12.0000",
    ]


@pytest.mark.parametrize("format", Format)
def test_no_control_code_reaches_a_terminal(format, capsys, monkeypatch):
    pretend_terminal(monkeypatch, sys.stdout)
    emit(pl.DataFrame({CONTROLS: [CONTROLS], "list": [[CONTROLS]]}), format)
    printed = capsys.readouterr().out
    assert "title" in printed
    assert not set(printed) & set("\x1b\x07\x9b\r\u202e")


def test_markup_is_printed_as_it_is(capsys, monkeypatch):
    pretend_terminal(monkeypatch, sys.stdout)
    emit(pl.DataFrame({"[/b]": ["[red]x[/red] [/nothing] :smile:"]}))
    printed = capsys.readouterr().out
    assert "[/b]" in printed
    assert "[red]x[/red] [/nothing] :smile:" in printed


def test_notes_and_errors_spell_out_control_codes(capsys, cli):
    with terminal.showing_progress():
        reporting.note("100%s [b]\x1b[0m")
    assert capsys.readouterr() == ("", "100%s [b]\\x1b[0m\n")
    assert "no \\x1b[2J nodes" in cli("remove", "x", "--label", "\x1b[2J", fails=True).stderr


def test_progress_shows_on_a_terminal_and_is_wiped(capsys, monkeypatch):
    pretend_terminal(monkeypatch, sys.stderr)
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
    printed = ""
    with reporting.task("Scoring \x07", 4) as task, terminal.showing_progress():
        task.advance()
        for _ in range(600):
            if "25%" in (printed := printed + capsys.readouterr().err):
                break
            time.sleep(0.05)
    assert "Scoring \\x07 25%" in printed
    assert capsys.readouterr().err.endswith("\r\x1b[K")
