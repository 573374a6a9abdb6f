import io

import polars as pl
import pytest
from rating_graphs import planted

UTILITY = "Ann,HP1,4 Ann,SW1,1 Bob,HP1,5 Bob,HP2,5 Bob,HP3,4 Carl,SW1,4 Carl,SW2,5 Doug,HP2,3 Doug,SW3,3"
HELD = "Ann,SW2,2 Carl,HP1,2 Carl,HP2,2 Doug,SW1,4 Doug,SW2,3"
TOP_3 = ("--method", "user-based", "--neighbours", 3)


def csv(rows):
    return "\n".join(["user,item,rating", *rows.split()]) + "\n"


def rows_of(result):
    return pl.read_csv(io.StringIO(result.stdout))


@pytest.fixture
def held(cli, write):
    cli("load", "ratings", write("train.csv", csv(UTILITY)))
    return write("test.csv", csv(HELD))


@pytest.mark.parametrize(
    ("options", "ratings", "mse"),
    [
        (["--no-clip"], [3, 5.41667, 4.66667, 2, 3.5], 4.806944),
        ([], [3, 5, 4.66667, 2, 3.5], 4.272222),
        (["--no-clip", "--weighted"], [3, 6, 4.5, 3, 3], 4.85),
    ],
)
def test_the_utility_matrix_example(cli, held, options, ratings, mse):
    predicted = rows_of(cli("predict", held, *TOP_3, *options))
    assert predicted.columns == ["user", "item", "rating"]
    assert predicted["user"].to_list() == ["Ann", "Carl", "Carl", "Doug", "Doug"]
    assert predicted["rating"].to_list() == pytest.approx(ratings, abs=1e-5)
    figures = rows_of(cli("evaluate", "ratings", "--test", held, *TOP_3, *options, "--format", "csv"))
    mae = sum(abs(ours - true) for ours, true in zip(ratings, [2, 2, 2, 4, 3], strict=True)) / 5
    assert figures.row(0)[1:] == pytest.approx((mse, mse**0.5, mae, 5), abs=1e-5)
    assert figures["method"].to_list() == ["user-based", "global-mean", "user-mean", "item-mean", "baseline"]


def test_a_rating_column_is_never_read(cli, held, write):
    blank = write("blank.csv", csv(" ".join(row[:-1] + "?" for row in HELD.split())))
    assert cli("predict", blank).stdout == cli("predict", held).stdout


@pytest.mark.parametrize("method", ["default", "user-based", "item-based", "clustered"])
def test_an_unknown_user_gets_the_movies_baseline_and_a_note(cli, held, write, method):
    pairs = write("pairs.csv", "user,item\nZed,HP1\nZed,SW1\nAnn,Nope\nZed,HP1\n")
    result = cli("predict", pairs, "--method", method)
    assert result.stdout == cli("predict", pairs, "--method", "baseline").stdout
    liked, disliked, _, again = rows_of(result)["rating"]
    assert 4.5 > liked == again > 34 / 9 > disliked > 2.5
    assert "Users unknown to the training data get the item's baseline: Zed (3 of 4 rows)" in result.stderr
    assert "Items unknown to the training data get the user's baseline: Nope" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--test", "train.csv"], "9 of the 9 test rows are also in the training data"),
        (["--test", "pairs.csv"], "no ratings to compare with"),
        (["--test", "test.csv", "--split", "random"], "not both"),
        (["--split", "time"], "needs rows with different times"),
        (["--method", "magic"], "The methods are: default, user-based"),
        (["--method", "default", "--k", 3], "--k needs --method clustered"),
        (["--method", "clustered", "--grouping", "dbscan"], "'kmeans', 'em' or 'pearson'"),
        (["--sweep", "rank"], "takes k or neighbours"),
        (["--sweep", "k=a"], "whole numbers"),
        (["--sweep", "k=0"], "greater than or equal to 1"),
        (["--sweep", "k", "--plot", "a.txt"], "must end in"),
    ],
)
def test_mistakes_get_one_message(cli, held, write, arguments, message):
    write("pairs.csv", "user,item\nAnn,SW2\n")
    assert message in cli("evaluate", "ratings", *arguments, fails=True).stderr


def test_a_graph_without_ratings_is_refused(cli, write):
    pairs = write("pairs.csv", "user,item\nAnn,SW2\n")
    assert "load ratings" in cli("predict", pairs, fails=True).stderr
    cli("load", "ratings", pairs)
    assert "no ratings to learn from" in cli("predict", pairs, fails=True).stderr


@pytest.mark.parametrize(("name", "method"), [("k", "clustered"), ("neighbours", "user-based")])
def test_a_sweep_repeats_single_runs_and_draws_them(cli, tmp_path, name, method):
    planted(40, 30)[0].rename({"source": "user", "target": "item", "weight": "rating"}).write_csv("r.csv")
    cli("load", "ratings", "r.csv")
    folds = ("evaluate", "ratings", "--split", "k-fold", "--folds", 2, "--format", "csv")
    swept = rows_of(cli(*folds, "--sweep", f"{name}=5,2", "--plot", "sweep.svg"))
    for place, value in enumerate([2, 5]):
        single = rows_of(cli(*folds, "--method", method, f"--{name}", value))
        assert swept.row(place) == (method, value, *single.row(0)[1:])
    assert f"Rating error against {name}" in (tmp_path / "sweep.svg").read_text()


def load_100k(cli, data, name):
    folder = data / "ml-100k"
    cli("load", "ratings", folder / name, "--movies", folder / "u.item", "--users", folder / "u.user")
    return folder


def test_the_default_reaches_its_target_on_u1(cli, data):
    test = load_100k(cli, data, "u1.base") / "u1.test"
    truth = pl.read_csv(test, separator="\t", has_header=False)["column_3"]
    assert ((rows_of(cli("predict", test))["rating"] - truth) ** 2).mean() ** 0.5 < 0.87


def test_predict_test_works_as_it_is(cli, data):
    folder = load_100k(cli, data, "ub.base")
    predicted = rows_of(cli("predict", folder / "predict.test"))
    assert predicted.drop("rating").rows() == pl.read_csv(folder / "predict.test", has_header=False).rows()
    truth = pl.read_csv(
        folder / "ub.test", separator="\t", has_header=False, new_columns=["user", "item", "true"]
    )
    both = predicted.join(truth, on=["user", "item"])
    assert ((both["rating"] - both["true"]) ** 2).mean() ** 0.5 < 0.93
