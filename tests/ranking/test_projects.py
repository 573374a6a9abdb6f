import polars as pl
import pytest
from polars.testing import assert_frame_equal
from simgraph.graph import open_store, recommend, similar
from simgraph.loaders import load_donations

NEW = ["newp1", "newp2", "newp3", "newp4"]


def portal(folder, unit=1, **columns):
    projects = {
        "project": ["p1", *NEW],
        "categories": ["Education", "Education", "Education", "Music", "Literacy"],
        "cost": [unit * cost for cost in (150, 100, 200, 135, 250)],
    }
    gifts = pl.DataFrame({"donor": "ann", "project": "p1", "amount": 10 * unit})
    load_donations(store := open_store(folder), gifts, pl.DataFrame(projects | columns))
    return store


def test_raw_cosine(tmp_path):
    found = similar(portal(tmp_path / "a"), "p1", preset="raw").sort("id")
    assert found["score"].to_list() == pytest.approx([0.9999944, 0.9999986, 0.9999503, 0.9999698], abs=6e-8)


@pytest.mark.parametrize("scoring", [{}, {"preset": "raw"}])
def test_a_donor_to_p1_is_offered_newp2_then_newp1(tmp_path, scoring):
    assert recommend(portal(tmp_path / "a"), "ann", **scoring)["target"].to_list()[:2] == ["newp2", "newp1"]


def test_cost_drowns_nothing_in_any_unit(tmp_path):
    dollars, cents = portal(tmp_path / "a"), portal(tmp_path / "b", unit=100)
    scores = similar(dollars, "p1").sort("id")["score"]
    assert scores[2:].max() < scores[:2].min() / 2
    assert_frame_equal(similar(dollars, "p1"), similar(cents, "p1"))
    assert_frame_equal(recommend(dollars, "ann"), recommend(cents, "ann"))


def test_closed_projects_are_left_out(tmp_path):
    store = portal(tmp_path / "a", status=["Live", "Fully Funded", "Expired", "Live", "Live"])
    assert set(recommend(store, "ann")["target"]) == {"newp3", "newp4"}
    assert set(recommend(store, "ann", include_closed=True)["target"]) == set(NEW)


def test_donors_for_a_project_without_gifts(tmp_path):
    found = recommend(portal(tmp_path / "a"), "newp1")
    assert found.select("target", "why").rows() == [
        ("ann", "gave to p1, which is similar (categories: Education)")
    ]


def test_only_a_close_cost_is_called_similar(tmp_path):
    why = dict(recommend(portal(tmp_path / "a"), "ann").select("target", "why").rows())
    assert why["newp3"] == "because you gave to p1 (similar cost)"
    assert why["newp4"].startswith("filler")


def test_an_opaque_id_is_not_spelled_out(tmp_path):
    store = portal(tmp_path / "a", school=["ab" * 16, None, None, "ab" * 16, None])
    assert recommend(store, "ann").filter(target="newp3")["why"][0] == "because you gave to p1 (same school)"


@pytest.mark.parametrize("column, values", [("amount", [5, 100]), ("date", ["2023-01-01", "2024-01-01"])])
def test_larger_and_later_gifts_count_for_more(store, column, values):
    projects = pl.DataFrame({"project": list("abcd"), "categories": ["Art", "Music", "Art", "Music"]})
    load_donations(store, pl.DataFrame({"donor": "ann", "project": ["a", "b"], column: values}), projects)
    assert recommend(store, "ann")["target"].to_list() == ["d", "c"]
