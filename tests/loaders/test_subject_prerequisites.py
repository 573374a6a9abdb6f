import contextlib
import json
from itertools import chain, combinations

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simgraph.graph import DataError
from simgraph.graph.conditions import barred, missing
from simgraph.loaders.subjects.catalogue import Catalogue
from simgraph.loaders.subjects.prerequisites import parse_exclusions, parse_prerequisites

CODES = ["A", "B", "C", "D", "IB111", "IB113", "SBAPR", "MATH 101", "MATH 102", "CSC148H1", "ART", "007"]
NAMES = {"IB111": "Logic, Sets and Proofs", "IB113": "Linear Algebra"}
CATALOGUE = Catalogue(
    pl.DataFrame({"id": CODES, "code": CODES, "faculty": "FI", "name": [NAMES.get(code) for code in CODES]})
)


def condition(text, parse=parse_prerequisites):
    return CATALOGUE.resolve(parse(text), "FI")


def spelled(tree):
    ((key, value),) = tree.items()
    if key in ("all", "any"):
        return f"{key}({', '.join(map(spelled, value))})"
    return {"has": str, "not": lambda inner: f"!{spelled(inner)}", "other": "<{}>".format}[key](value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("předp. ! IB113 && ! NOW ( IB113 )", "!IB113"),
        ("předp. !( A || NOW ( A ))", "!A"),
        ("předp. ! A &&! now(B)", "all(!A, !B)"),
        ("předp. ! A || ! B", "any(!A, !B)"),
        ("A || B && C", "any(A, all(B, C))"),
        ("(A || B) && C", "all(any(A, B), C)"),
        ("!!A", "A"),
        ("předp. NOWANY ( A , B )", "any(A, B)"),
        ("předp. ! NowAny ( A , B )", "all(!A, !B)"),
        ("předp. souhlas", "<souhlas>"),
        ("SOUHLAS", "<SOUHLAS>"),
        ("předp. ! semestr ( 1 ) && SBAPR", "all(!<semestr(1)>, SBAPR)"),
        ("A && studijni_skupina ( B )", "all(A, <studijni_skupina(B)>)"),
        ("předp. ! PROGRAM ( N - UIZD )", "!<program(N-UIZD)>"),
        ("obor(X, Y)", "any(<obor(X)>, <obor(Y)>)"),
        ("PřF:IB111 || FI:IB113 || DTEDI", "any(PřF:IB111, IB113, DTEDI)"),
        ("A &&\n  (B ||\n C)", "all(A, any(B, C))"),
        ("A || B\nSome knowledge of IB111 will help.", "any(A, B)"),
        ("A; B; XY123", "all(A, B, XY123)"),
        ("A B", "all(A, B)"),
        ("ib111, 007", "all(IB111, 007)"),
        ("A, B/C", "all(A, any(B, C))"),
        ("A, B, or C", "any(A, B, C)"),
        ("One of A, B; D", "all(any(A, B), D)"),
        ("[A and B] or C", "any(all(A, B), C)"),
        ("IB111 a IB113 nebo SBAPR", "any(all(IB111, IB113), SBAPR)"),
        ("IB111 (or IB113)", "any(IB111, IB113)"),
        ("MATH101 or 102", "any(MATH 101, MATH 102)"),
        ("A grade of 70 in MATH 101/102", "any(MATH 101, MATH 102)"),
        ("CSC148H1 or permission of the instructor", "any(CSC148H1, <permission of the instructor>)"),
        ("IB111. Not open to students who took IB113 or SBAPR.", "all(IB111, !IB113, !SBAPR)"),
        ("IB111 (IB113 is recommended)", "IB111"),
        ("IB111; IB113 recommended", "IB111"),
        ("Logic, Sets and Proofs; linear algebra", "all(IB111, IB113)"),
        ("A taste for art", "<A taste for art>"),
        ("None", "all()"),
    ],
)
def test_meaning(text, expected):
    assert spelled(condition(text)) == expected


def test_exclusions_ban_everything_they_name():
    assert spelled(condition("A, B/C or D", parse_exclusions)) == "all(!A, !B, !C, !D)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(A && B", "never closed"),
        ("NOW(A", "never closed"),
        ("A || B)", "no opening one"),
        ("A &&", "missing at the end"),
        ("A && || B", "missing before"),
        ("(" * 5000 + "A" + ")" * 5000, "more than 50 deep"),
        ("A && " * 5000 + "A", "longer than 20,000"),
    ],
    ids=lambda text: text[:20],
)
def test_malformed_expressions_are_refused(text, cause):
    with pytest.raises(DataError, match=cause):
        parse_prerequisites(text)


@pytest.mark.parametrize(
    ("text", "have", "is_barred", "needed"),
    [
        ("!A || !B", "A", False, ""),
        ("!A || !B", "AB", True, ""),
        ("B && (!A || !B)", "A", True, ""),
        ("A || B", "", False, "A or B"),
        ("A || B", "B", False, ""),
        ("C && (A || B) && semestr(1)", "", False, "C and (A or B)"),
        ("A || SOUHLAS", "", False, "A or SOUHLAS"),
        ("!A || SOUHLAS", "", False, ""),
        ("!A || SOUHLAS", "A", False, "SOUHLAS"),
        ("(A && !B) || C", "B", False, "C"),
    ],
)
def test_barred_and_missing(text, have, is_barred, needed):
    stored = json.dumps(condition(text))
    assert (barred(stored, set(have)), missing(stored, set(have))) == (is_barred, needed)


EXPRESSIONS = st.recursive(
    st.sampled_from("ABCD"),
    lambda inner: st.one_of(
        inner.map("!{}".format),
        inner.map("( {} )".format),
        st.builds("{} {} {}".format, inner, st.sampled_from(["&&", "||"]), inner),
    ),
    max_leaves=10,
)
SUBSETS = [set(each) for each in chain.from_iterable(combinations("ABCD", size) for size in range(5))]


def holds(tree, have):
    ((key, value),) = tree.items()
    if key in ("all", "any"):
        return {"all": all, "any": any}[key](holds(part, have) for part in value)
    return value in have if key == "has" else not holds(value, have)


@given(EXPRESSIONS)
def test_expressions_mean_what_they_mean_in_python(text):
    python = text.replace("&&", "and").replace("||", "or").replace("!", "not ")
    tree = condition(text)
    passing = [have for have in SUBSETS if eval(python, {code: code in have for code in "ABCD"})]
    for have in SUBSETS:
        assert holds(tree, have) == (have in passing)
        assert barred(tree, have) == (not any(have <= more for more in passing))
        assert (missing(tree, have) == "") == (have in passing or barred(tree, have))


PIECES = [
    *"()[]!,;/:.&|\n -",
    "&&",
    "||",
    " or ",
    " not ",
    "NOW",
    "obor",
    "předp.",
    "A",
    "IB111",
    "102",
    "SOUHLAS",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_a_usable_condition_or_a_clear_error(text):
    with contextlib.suppress(DataError):
        tree = condition(text)
        assert json.loads(json.dumps(tree)) == tree
        assert not barred(tree, {"A"}) or missing(tree, {"A"}) == ""
