"""`browse`, against a real Neo4j and its Browser in Chromium."""

import os
import webbrowser
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from browser import chromium_page, drop_file, sign_in_to_neo4j_browser
from cypher_graph import ODD, demo_graph
from sample_graph import edges, named, sample_graph
from simgraph.cli.browse_kit import link
from simgraph.graph import EdgeKind, cluster, copy, score
from simgraph.loaders import named_queries
from simgraph.loaders.demo.sets import load_demo

DRAWN = """nodes => nodes.map(node => ({
    labels: node.__data__.labels,
    id: node.__data__.propertyMap.id,
    name: node.__data__.propertyMap.name,
    caption: node.textContent,
    colour: node.querySelector('.b-outline').getAttribute('fill'),
}))"""
COLOURED = "MATCH (n) WHERE any(x IN labels(n) WHERE x STARTS WITH 'SimgraphColour') RETURN count(n)"


@pytest.fixture
def browse(cli, empty_neo4j, monkeypatch):
    """Runs the command, and gives the link that it opens, the files that it names and its notes."""

    def run(*arguments):
        opened = []
        monkeypatch.setattr(webbrowser, "open", opened.append)
        page = f"{empty_neo4j.http_url}/browser/"
        result = cli("--store", empty_neo4j.bolt_url, "browse", "--url", page, *arguments)
        assert opened == [result.stdout.strip()] and empty_neo4j.password not in result.output
        return opened[0], [Path(line.strip()) for line in result.stderr.splitlines()[-2:]], result.stderr

    return run


def test_browser_draws_named_nodes_in_the_colours_of_their_communities(browse, neo4j_store, empty_neo4j):
    load_demo(neo4j_store, "subjects")
    cluster(neo4j_store, "Subject")
    address, (style, favourites), _ = browse()
    with chromium_page(1500, 1100) as page:
        sign_in_to_neo4j_browser(page, address, empty_neo4j.password)
        drop_file(page, style)
        page.get_by_test_id("styleResetButton").wait_for()
        drop_file(page, favourites)
        page.get_by_test_id("editor-Run").click()
        page.get_by_test_id("property-details-overview-relationship-type-SIMILAR_TO").wait_for()
        drawn = page.eval_on_selector_all("g.node", DRAWN)
        similar = (
            "edges => edges.map(e => [e.__data__.type, e.querySelector('.b-outline').getAttribute('fill')])"
        )
        edge_colours = dict(page.eval_on_selector_all("g.relationship", similar))
        if picture := os.environ.get("SIMGRAPH_SCREENSHOT"):
            page.get_by_test_id("frame").first.locator("[title=Fullscreen]").click()
            page.wait_for_timeout(3000)
            page.get_by_label("zoom-to-fit").click()
            page.wait_for_timeout(2000)
            page.screenshot(path=picture)
            page.keyboard.press("Escape")
            page.reload()
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_text("simgraph", exact=True).click()
        page.get_by_text("The subjects most like one subject").wait_for()
    community_of = dict(neo4j_store.read().clusterings["Subject"].members.read(["source", "target"]).rows())
    pairs = {(community_of[each["id"]], each["colour"]) for each in drawn if "Subject" in each["labels"]}
    assert len(pairs) == len({colour for _, colour in pairs}) == len(set(community_of.values())) > 3
    assert all("".join(each["caption"].split())[:5] == each["name"].replace(" ", "")[:5] for each in drawn)
    assert edge_colours["SIMILAR_TO"] != edge_colours["REQUIRES"] == edge_colours["IN_COMMUNITY"]


def favourites_in(path):
    with zipfile.ZipFile(path) as archive:
        return [archive.read(name).decode() for name in archive.namelist()]


def test_every_favourite_runs_as_it_is(browse, neo4j_store, empty_neo4j, tmp_path):
    copy(demo_graph(tmp_path / "demo"), neo4j_store)
    queries = favourites_in(browse()[1][1])
    assert len(queries) == 3 + named_queries().height
    assert [each.partition("\n")[0] for each in queries if not empty_neo4j.run(each)] == []


def test_odd_labels_and_ids_stay_text(browse, neo4j_store, empty_neo4j):
    label, ids = "R&D #1 `x` {y}", [ODD, "\\u0022 RETURN 1 //"]
    nodes = {label: named(**dict.fromkeys(ids, "odd")), "Tag": named(t="tag")}
    tagged = {EdgeKind(label, "HAS", "Tag"): edges(*((each, "t") for each in ids))}
    neo4j_store.update(lambda graph: graph.with_tables(nodes, tagged))
    score(neo4j_store, label)
    address, (style, favourites), _ = browse()
    (picture,) = parse_qs(urlsplit(address).query)["arg"]
    assert not {"&", "#"} & set(picture) and "R&D" not in style.read_text()
    assert all(empty_neo4j.run(each) for each in (picture, *favourites_in(favourites)))


def test_a_users_own_nodes_get_colour_labels_only_on_request(browse, neo4j_store, empty_neo4j):
    empty_neo4j.run(
        "UNWIND range(0, 1) AS i CREATE (t:Team {name: 'team ' + i}) "
        "WITH t, i UNWIND range(0, 2) AS j CREATE (:Person {name: 'person ' + i + j})-[:IN]->(t)"
    )
    cluster(neo4j_store, "Person")
    assert "add --colours" in browse()[2]
    assert empty_neo4j.run(COLOURED) == [(0,)]
    browse("--colours")
    assert empty_neo4j.run(COLOURED) == [(6,)]
    browse("--no-colours")
    assert empty_neo4j.run(COLOURED) == [(0,)]


def test_a_local_store_is_told_the_way_to_neo4j(cli, store):
    store.update(lambda _: sample_graph())
    assert "simgraph copy bolt://localhost:7687" in cli("browse", fails=True).stderr


def test_the_link_goes_to_the_stores_host():
    assert link("bolt://localhost:7687", None, "x").startswith("http://localhost:7474/browser/?dbms=bolt")
    assert link("neo4j+s://[::1]", None, "x").startswith("https://[::1]:7473/browser/?dbms=neo4j%2Bs")
