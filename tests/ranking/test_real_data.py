import polars as pl
import pytest
from simgraph.graph import evaluate_ranking, open_store, recommend
from simgraph.loaders import load_donations, load_ratings, load_subjects, read_interactions


@pytest.fixture(scope="module")
def after(data, tmp_path_factory):
    """Each subject offered after the completed ones, best first, with its reason."""
    load_subjects(
        store := open_store(tmp_path_factory.mktemp("muni") / "store"), data / "muni/fi-export.json"
    )
    return lambda *done, k=1000: dict(recommend(store, like=done, top_k=k).select("target", "why").rows())


def test_design_follows_design(after):
    assert set(after("PV078", "PV066", k=3)) == {"PV257", "PV067", "PV083"}


def test_a_ban_may_need_both(after):
    assert "IB110" in after("IB005") and "IB110" in after("IB107")
    assert "IB110" not in after("IB005", "IB107")
    assert "IB111" not in after("IB113")


def test_missing_prerequisites_are_named(after):
    assert after("IB005")["PB006"].endswith("still missing: IB111 and (PB071 or PB111)")
    assert after("IB111")["PB006"].endswith("still missing: PB071 or PB111")
    assert "missing" not in after("IB111", "PB071")["PB006"]


def test_what_comes_before_is_not_offered(after):
    assert not {"IB015", "IB111"} & set(after("IB002"))
    assert "IB015" in after("IB002", "IB111")


def figures(store, test, **options):
    return evaluate_ranking(store, read_interactions(test), methods=["default"], **options).row(0, named=True)


def test_movielens(data, store):
    load_ratings(store, *(data / "ml-100k" / name for name in ("u1.base", "u.item", "u.user")))
    assert figures(store, data / "ml-100k/u1.test")["ndcg"] >= 0.475


def test_gitcoin(data, store):
    load_donations(store, data / "gitcoin/donations.csv", data / "gitcoin/projects.csv")
    assert figures(store, data / "gitcoin/later-donations.csv")["ndcg"] >= 0.125


def test_gowalla(data, store):
    load_ratings(store, data / "gowalla/train.csv.gz")
    found = figures(store, data / "gowalla/test.csv.gz", top_k=20)
    assert found["recall"] >= 0.185 and found["ndcg"] >= 0.155


def test_donorschoose_offers_only_live_projects(data, store):
    files = [data / f"donorschoose/{name}-CA10.csv" for name in ("Donations", "Projects", "Donors")]
    load_donations(store, *files)
    live = pl.read_csv(files[1]).filter(pl.col("Project.Current.Status") == "Live")["Project.ID"]
    assert set(recommend(store, "35d3000eb315b3b4a803f9f1323d0e6d")["target"]) == set(live)
