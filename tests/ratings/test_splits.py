import polars as pl
import pytest
from rating_graphs import frame
from simgraph.graph import DataError, SettingsError
from simgraph.graph.recommendation.splits import refuse_overlap, splits

ROWS = frame([(f"u{n % 10}", f"i{n // 10}", 1.0, n) for n in range(100)])


def times(rows):
    return sorted(rows["at"])


@pytest.mark.parametrize("how", ["random", "k-fold", "time"])
def test_a_split_parts_the_rows_whatever_their_order(how):
    shuffled = ROWS.sample(fraction=1, shuffle=True, seed=1)
    for one, other in zip(splits(ROWS, how), splits(shuffled, how), strict=True):
        assert times(one.test) == times(other.test)
        assert one.test.height == 20
        assert times(pl.concat(one)) == list(range(100))


def test_folds_hold_out_each_row_once():
    assert times(pl.concat(part.test for part in splits(ROWS, "k-fold", folds=7))) == list(range(100))


def test_the_seed_changes_a_random_split():
    assert times(next(splits(ROWS, seed=1)).test) != times(next(splits(ROWS, seed=2)).test)


def test_repeats_of_a_pair_stay_on_one_side():
    train, test = next(splits(pl.concat([ROWS, ROWS.with_columns(pl.col("at") + 100)])))
    assert test.height == 40
    assert train.join(test, on=["source", "target"]).is_empty()


def test_a_split_by_time_keeps_a_moment_together_and_trains_on_untimed_rows():
    rows = frame([("u", str(n), 1.0, at) for n, at in enumerate([None, 1, 2, 3, 3])])
    assert times(next(splits(rows, "time")).test) == [3, 3]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (ROWS.drop("at"), {"how": "time"}, "different times"),
        (ROWS.with_columns(at=5), {"how": "time"}, "different times"),
        (ROWS.head(1), {}, "too few"),
        (ROWS.head(3), {"how": "k-fold"}, "too few for 5 folds"),
        (ROWS, {"how": "best"}, "random, k-fold, time"),
        (ROWS, {"test_share": 1}, "between 0 and 1"),
    ],
)
def test_impossible_splits_are_refused(rows, options, message):
    with pytest.raises((DataError, SettingsError), match=message):
        next(splits(rows, **options))


def test_a_later_gift_is_no_overlap_but_a_later_rating_is():
    train, later = frame([("d", "p", 10.0, 1)]), frame([("d", "p", 10.0, 2)])
    refuse_overlap(train, later, repeatable=True)
    for test, repeatable in ((later, False), (train, True), (later.drop("at"), True)):
        with pytest.raises(DataError, match=r"1 of the 1 test rows .* \(d, p\)"):
            refuse_overlap(train, test, repeatable)
