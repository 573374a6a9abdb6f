"""The report in Chromium, used as a reader would."""

from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from browser import chromium_page
from report.made_up import HOSTILE, papers, reported
from sample_graph import edges, named, sample_graph
from simgraph.cli.report import content
from simgraph.graph import EdgeKind, Graph, open_store, similar
from simgraph.graph.clustering.api import clustered
from simgraph.graph.merge import Batch, merge
from simgraph.graph.model import FrameTable


@pytest.fixture(scope="module")
def graph():
    return clustered(papers(), "Paper")


@pytest.fixture(scope="module")
def context():
    with chromium_page() as page:
        yield page.context.browser


@pytest.fixture
def page(context):
    """Fails the test if the page throws, logs, opens a dialog, or asks for anything but itself."""
    page, troubles = context.new_page(viewport={"width": 1400, "height": 900}), []
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on("request", lambda request: request.url.endswith("/report.html") or troubles.append(request.url))
    yield page
    page.close()
    assert troubles == []


def show(page, source, label=None):
    data = reported(source, label)
    page.goto(Path("report.html").resolve().as_uri())
    return data


def find(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_search_shows_neighbours_with_parts_and_evidence(page, graph):
    show(page, graph)
    assert page.inner_text("#summary") == "31 papers fall into 3 communities of similar ones. 1 stands alone."
    find(page, "SIFROV")
    expected = similar(graph, "p01")
    assert page.inner_text("#panel h3") == "Šifrování"
    assert texts(page, "#panel .item a") == expected["name"].to_list()
    assert [f"ABOUT: {text}" for text in texts(page, "#panel .shared")] == expected["why"].to_list()
    assert list(map(float, texts(page, "#panel .score"))) == pytest.approx(
        expected["score"].to_list(), abs=0.0051
    )
    assert [text.split()[-1] for text in texts(page, "#panel .term")] == texts(page, "#panel .score")
    page.click("#panel .item a")
    assert page.inner_text("#panel h3") == expected["name"][0]
    page.go_back()
    assert page.inner_text("#panel h3") == "Šifrování"
    assert not page.is_visible("#made-up")
    find(page, "no such thing")
    assert "Nothing found" in page.inner_text("#panel")


def test_the_demo_is_marked_and_shows_evidence_beside_each_part(page, cli):
    cli("demo")
    show(page, open_store("simgraph-demo"))
    assert page.is_visible("#made-up")
    find(page, "CS301")
    twin = page.locator("#panel .item", has_text="MA304")
    assert texts(twin, ".term:has(+ .shared)")[1].startswith("teachers 0.")
    assert texts(twin, ".shared")[1:] == ["Teacher H", "Cybersecurity"]
    assert texts(twin, ".penalty")[0].startswith("ban −0.")


def test_a_semicolon_in_evidence_and_a_second_name(page):
    graph = merge(
        sample_graph(),
        Batch(nodes={"Subject": named(**{"007": "Šifry"}).with_columns(name_en=pl.lit("Codes"))}),
    )
    scoring = graph.scorings["Subject"]
    pairs = scoring.pairs.read().with_columns(why=pl.lit("teachers: A; B: C; similar literature"))
    show(page, replace(graph, scorings={"Subject": replace(scoring, pairs=FrameTable(pairs))}))
    find(page, "codes")
    assert (page.inner_text("#panel h3"), texts(page, "#panel .shared")) == ("Šifry", ["A; B: C"])


def test_markup_in_any_text_stays_text(page):
    plain = papers()
    kind = EdgeKind(HOSTILE, f"ON {HOSTILE}", "Topic")
    nodes = {HOSTILE: plain.node_tables["Paper"], "Topic": plain.node_tables["Topic"]}
    show(
        page,
        replace(plain, node_tables=nodes, edge_tables=dict.fromkeys([kind], *plain.edge_tables.values())),
        HOSTILE,
    )
    find(page, "p00")
    page.select_option("#overlaps select", "pairs that differ in venue")
    assert (page.text_content("#panel h3"), page.title()) == (HOSTILE, f"{HOSTILE} similarity report")
    for part in ("#overlaps .rows", "#communities", "#dendrogram svg"):
        assert HOSTILE in page.text_content(part), part
    assert page.locator("img, b:text-is('bold')").count() == 0


def test_a_dot_on_the_map_can_be_pointed_at_and_chosen(page, graph):
    data = show(page, graph)
    node = data["nodes"]["id"].index("p05")
    x, y = page.evaluate(
        "point => d3.zoomTransform(document.querySelector('canvas')).apply(point)", data["points"][node]
    )
    page.hover("canvas", position={"x": x, "y": y})
    assert page.inner_text("#tip") == "Paper 5 (p05)"
    page.click("canvas", position={"x": x, "y": y})
    assert page.inner_text("#panel h3") == "Paper 5"


def test_overlaps_can_be_narrowed_and_extended(page, graph):
    show(page, graph)
    page.select_option("#overlaps select", "pairs that differ in venue")
    page.click("#overlaps .more")
    rows = texts(page, "#overlaps .row:not(.head)")
    assert [row.count("venue: North") for row in rows] == [1] * 20
    page.select_option("#overlaps select", "pairs from different communities")
    assert "no such pair" in page.inner_text("#overlaps .lead")


def test_a_large_dendrogram_opens_down_to_single_nodes(page):
    show(page, papers(400, groups=4), "Paper")
    captions = texts(page, "#dendrogram .leaf title")
    sizes = [int(text.split()[0]) if " papers, " in text else 1 for text in captions]
    assert (len(sizes), sum(sizes)) == (40, 401)
    page.locator("#dendrogram .leaf text").nth(sizes.index(max(sizes))).click()
    leaves = texts(page, "#dendrogram .leaf title")
    assert len(leaves) == max(sizes)
    page.locator("#dendrogram .leaf text").first.click()
    assert leaves[0].startswith(page.text_content("#panel h3"))
    page.click("#dendrogram button")
    assert texts(page, "#dendrogram .leaf title") == captions


def test_the_page_says_when_it_is_outdated_or_a_summary(page, graph, monkeypatch):
    show(page, merge(sample_graph(), Batch(nodes={"Subject": named(S5="New")})))
    assert "scores and communities here are outdated" in page.inner_text("#notices")
    monkeypatch.setattr(content, "MOST_NODES", 9)
    monkeypatch.setattr(content, "SUMMARY_COMMUNITIES", 2)
    show(page, graph)
    page.select_option("#overlaps select", "pairs that differ in venue")
    [notice] = texts(page, "#notices p")
    assert "9 of the 31 papers: the most typical of each of the 2 largest communities" in notice


def test_a_single_node(page):
    tables = {"A": named(a="Only"), "B": named(b="b")}, {EdgeKind("A", "TO", "B"): edges("ab")}
    show(page, Graph().with_tables(*tables), "A")
    find(page, "only")
    assert "No other" in page.inner_text("#panel")


def test_a_narrow_window_needs_no_sideways_scrolling(page, graph):
    page.set_viewport_size({"width": 360, "height": 700})
    show(page, graph)
    find(page, "p00")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
