"""Seeded property tests of the table reader."""

import csv
import io
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from simgraph.graph import DataError, NetworkxStore
from simgraph.loaders import load_donations, load_edges, load_nodes, load_ratings
from simgraph.loaders.tables import read_table
from simgraph.loaders.tables.splitting import Body

reusing_the_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
cells = st.text('ab1ř ,;|"\n\t', max_size=6)


@reusing_the_folder
@given(st.lists(st.tuples(cells, cells), min_size=1), st.sampled_from(",;\t|"), st.sampled_from([0, 1]))
def test_what_csv_writes_comes_back(write, rows, delimiter, quoting):
    rows = [(f"n{number}", *row) for number, row in enumerate(rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("id", "name", "note"), *rows])
    expected = [tuple(cell.strip() or None for cell in row) for row in rows]
    assert read_table(write("t.csv", text.getvalue())).frame.rows() == expected


@settings(max_examples=600)
@given(st.lists(st.sampled_from(["a", ",", ",", "\n", "\n", '"', '""', " ", "a,b\n", '"a,\n"']), max_size=12))
def test_the_quick_split_never_differs_from_the_careful_one(pieces):
    body = Body(("id,name\n" + "".join(pieces)).encode(), ",", 0, 1, 2)
    if quick := body.split_quickly():
        cells, lines = body.split_carefully()
        assert (quick[0].rows(), quick[1].to_list()) == (cells.rows(), lines.to_list())


PIECES = [
    *'"[]{}:;,,,\n\n\n *^$\0é',
    "id",
    "name",
    "user",
    "item",
    "date",
    "1",
    "2",
    "1,5",
    "3.5",
    "::",
    "2024-01-31",
]
LOADS = [
    lambda store, path: load_nodes(store, path, "A"),
    lambda store, path: load_edges(store, path, "A", "B", "T"),
    load_ratings,
    load_donations,
]


@settings(reusing_the_folder, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(LOADS))
def test_any_text_loads_repeatably_or_gets_a_message(write, pieces, load):
    store, path = NetworkxStore(), write("t", "".join(pieces))
    with suppress(DataError):
        load(store, path)
        assert not load(store, path).changed
