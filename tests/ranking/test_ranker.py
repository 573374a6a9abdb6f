import polars as pl
import pytest
from polars.testing import assert_frame_equal
from simgraph.graph import DataError, evaluate_ranking, open_store, recommend, recommend_all, remove
from simgraph.graph.recommendation.ranking import cache, problem
from simgraph.loaders import load_donations, load_ratings, read_project_draft
from simgraph.loaders.demo.sets import load_demo

PAIR = ["source", "target"]


def edges(store, type):
    graph = store.read()
    return graph.edges(next(kind for kind in graph.edge_tables if kind.type == type))


@pytest.fixture
def movies(store):
    load_demo(store, "movies")
    return store


@pytest.fixture
def portal(store, monkeypatch):
    """Small, but cached like a large one."""
    monkeypatch.setattr(cache, "FEWEST_EDGES", 0)
    load_demo(store, "donations")
    return store


def test_top_4_for_u0(cli, write, store):
    rows = write("has.csv", "u,i\nu0,a\nu0,b\nu1,a\nu1,b\nu1,c\nu2,d\n")
    cli("load", "edges", rows, "--source", "U", "--target", "I", "--type", "HAS")
    found = recommend(store, "u0", top_k=4)
    assert found["target"].to_list() == ["c", "d"]
    assert found["why"][0].startswith("because you chose a")
    assert found["why"][1].startswith("filler")


def test_a_person_is_not_offered_to_themselves(cli, write, store):
    rows = write("knows.csv", "a,b\nann,bob\nbob,ann\nbob,cy\ncy,ann\n")
    cli("load", "edges", rows, "--source", "Person", "--target", "Person", "--type", "KNOWS")
    assert recommend_all(store, "Person").select(PAIR).rows() == [("ann", "cy"), ("cy", "bob")]


def test_offers_are_new_and_their_reasons_true(movies):
    found, rated = recommend_all(movies, "User", top_k=5), edges(movies, "RATED")
    assert found.join(rated, on=PAIR).is_empty()
    named = rated.join(movies.read().nodes("Movie", ["id", "name"]), left_on="target", right_on="id")
    claims = found.select("source", claim=pl.col("why").str.extract(r"you liked ([^;]*)")).drop_nulls()
    true = claims.with_row_index().join(named.filter(pl.col("rating") >= 4), on="source")
    assert claims.height > found.height / 2
    assert true.filter(pl.col("claim").str.starts_with(pl.col("name")))["index"].n_unique() == claims.height


def test_nothing_is_called_liked_without_ratings(store):
    load_ratings(store, pl.DataFrame({"user": list("uvv"), "item": list("aab")}))
    assert recommend(store, "u")["why"][0].startswith("because you chose a")


def test_row_order_and_threads_change_nothing(movies, tmp_path, monkeypatch):
    rows = edges(movies, "RATED").select(user="source", item="target", rating="rating", timestamp="at")
    lists = []
    for threads in (1, 2):
        monkeypatch.setenv("SIMGRAPH_THREADS", str(threads))
        monkeypatch.setattr("simgraph.graph.recommendation.ranking.offers.BLOCK", 7 * threads)
        load_ratings(
            store := open_store(tmp_path / str(threads)), rows.sample(fraction=1, shuffle=True, seed=threads)
        )
        lists.append(recommend_all(store, "User"))
    assert_frame_equal(*lists, check_exact=True)


def test_rate_asks_until_it_has_ten_ratings(movies, cli):
    done = cli("rate", "--format", "csv", input="\n9\n" + "5\n4\n" * 5)
    found = pl.read_csv(done.stdout.encode())
    assert done.stderr.count("1/10") == 3 and "10/10" in done.stderr and "from 1 to 5" in done.stderr
    assert found.height == 5 and found["why"].str.contains("liked").all()
    assert "Nothing was rated" in cli("rate", input="q\n", fails=True).output


def test_training_rows_are_refused_as_test_rows(movies):
    with pytest.raises(DataError, match="also in the training data"):
        evaluate_ranking(movies, edges(movies, "RATED").select(PAIR).head(3))


def test_a_later_gift_to_the_same_project_is_no_leak(store):
    gifts = pl.DataFrame({"donor": list("uvvw"), "project": list("aabc"), "date": "2024-01-01"})
    load_donations(store, gifts)
    test = pl.DataFrame({"source": "u", "target": ["a", "c"], "at": 1_800_000_000})
    found = evaluate_ranking(store, test, methods=["default"]).row(0, named=True)
    # b comes first, so the one new project is second of two.
    assert (found["ndcg"], found["recall"], found["coverage"]) == pytest.approx((0.63093, 1, 2 / 3), abs=1e-5)


def test_a_back_test_keeps_warm_and_new_apart(portal):
    later = pl.DataFrame(
        {"source": "d1", "target": portal.read().nodes("Project")["id"], "at": 2_000_000_000}
    )
    found = evaluate_ranking(portal, later)
    assert set(found["items"]) == {"all", "warm", "new"}
    assert {"default", "popularity", "recent-popularity", "raw-cosine"} <= set(found["method"])


def test_a_sweep_prints_and_draws(movies, cli, tmp_path):
    done = cli(
        "evaluate", "ranking", "--split", "k-fold", "--folds", 2, "--sweep", "k=1,5", "--format", "csv"
    )
    recall = pl.read_csv(done.stdout.encode()).filter(method="default")["recall"]
    assert recall[0] < recall[1]
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")


def test_a_campaign_keeps_its_caps_and_exclusions(portal, cli, write):
    options = ("--cap", "Project=4", "--cap", "Donor=2", "--leave-out", write("out.txt", "d1\nd2\n"))
    found = pl.read_csv(cli("recommend", "--all", "Donor", *options, "--format", "csv").stdout.encode())
    assert found["target"].value_counts()["count"].max() == 4
    assert found["source"].value_counts()["count"].max() <= 2
    assert not {"d1", "d2"} & set(found["source"])
    assert not found.select(PAIR).is_duplicated().any() and found["why"].str.len_chars().gt(0).all()
    assert found.join(edges(portal, "DONATED_TO"), on=PAIR).is_empty()
    first = recommend_all(portal, "Project")["target"][0]
    assert first not in recommend_all(portal, "Project", leave_out=[first])["target"]


def test_a_stranger_and_a_draft_need_no_refit(portal, monkeypatch, write):
    project = edges(portal, "DONATED_TO")["target"].min()
    fresh = recommend(portal, "d1"), recommend(portal, project)
    monkeypatch.setattr(problem, "fit", None)
    assert_frame_equal(recommend(portal, "d1"), fresh[0])
    assert recommend(portal, like=[project])["why"][0].startswith("because you gave to")
    category = edges(portal, "IN_CATEGORY")["target"].min()
    found = recommend(portal, draft=read_project_draft(write("draft.txt", f"Zzz\ncategory: {category}\n")))
    assert found["why"][0].startswith("gave to") and category in found["why"][0]


def test_remove_erases_the_cached_model(portal, tmp_path):
    recommend(portal, "d1")
    assert list((tmp_path / ".simgraph").rglob("*.npy"))
    remove(portal, ["d2"])
    assert not list((tmp_path / ".simgraph").rglob("*.npy"))
    assert "d2" not in recommend_all(portal, "Donor")["source"]
