"""The citations and people here are made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simgraph.loaders.subjects.books import identify_books
from simgraph.loaders.subjects.citations import parse_citation, split_citations
from simgraph.loaders.subjects.isbn import split_isbn
from simgraph.loaders.subjects.people import ROLE_WEIGHTS, PeopleParser


def books(*texts):
    """The texts' positions, grouped by book."""
    ids = dict(identify_books({text: parse_citation(text) for text in texts}).ids.iter_rows())
    groups = {}
    for position, text in enumerate(texts):
        groups.setdefault(ids[text], []).append(position)
    return list(groups.values())


@pytest.mark.parametrize(
    ("text", "authors", "title"),
    [
        (
            "JEDLE, Adam S. Quiet networks. 3rd ed. Town: Press, 1996, xiv, 813 s. info",
            "jedle a",
            "Quiet networks",
        ),
        (
            "VAN BUK, Petr, Eva J. LÍPA a Jan DUB. Ropes, knots, and nets : a guide. Brno, 2004. URL info",
            "buk p, lipa e, dub j",
            "Ropes, knots, and nets: a guide",
        ),
        (
            "Tidy graphs. Edited by Ann B. Elm - Bo Ash. Town: Press, 2006. info",
            "elm a, ash b",
            "Tidy graphs",
        ),
        (
            "• Elm, A. B., & Ash, B. (2004). Tidy graphs (2nd ed.). Town: Press.",
            "elm a, ash b",
            "Tidy graphs",
        ),
        ("A. Elm and B. Ash. Tidy Graphs. Press, 2009.", "elm a, ash b", "Tidy Graphs"),
        ("Ann Elm & Bo Ash: Tidy Graphs, 4th ed., Press, 2020", "elm a, ash b", "Tidy Graphs"),
        ('Ann B. Elm, "Tidy Graphs", second edition, Press.', "elm a", "Tidy Graphs"),
        ("Ann B. Elm - Tidy Graphs", "elm a", "Tidy Graphs"),
        ("Elm, A. a kol. Úhledné grafy. Praha: Press, 2012.", "elm a", "Úhledné grafy"),
        ("Elm, Tidy Graphs, Some House, 1994", "elm", "Tidy Graphs"),
        ("Elm. Tidy Graphs. Some House, 1994", "elm", "Tidy Graphs"),
        ("Elm/ Ash  Txt: Tidy Graphs 8E W/ Access Code", "elm, ash", "Tidy Graphs"),
        ("Tidy Graphs by Ann Elm", "elm a", "Tidy Graphs"),
        ("Tidy Graphs. Town: Press, 2001", "", "Tidy Graphs"),
        ("Elm: To Have or to Be", "elm", "To Have or to Be"),
        ("Book A", "", "Book A"),
        ("b1", "", "b1"),
    ],
)
def test_authors_and_title(text, authors, title):
    citation = parse_citation(text)
    assert (", ".join(author.id for author in citation.authors), citation.title) == (authors, title)


@pytest.mark.parametrize(
    "text",
    [
        "Texts will be handed out in class.",
        "Lecture notes",
        "Selected journal articles",
        "Literatura bude upřesněna.",
        "podle tématu práce",
        "doporučená literatura",
        "https://example.org/reading",
        "TBA",
    ],
)
def test_remarks_are_not_books(text):
    assert parse_citation(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "ISBN 0-306-40615-2",
        "isbn: 978 0 306 40615 7",
        "ISBN-13: 978-0306406157",
        "ISBN-10 0306406152",
        "0306406152",
    ],
)
def test_isbn_spellings(text):
    assert split_isbn(text)[0] == "9780306406157"


def test_other_numbers_are_no_isbn():
    assert [split_isbn(text)[0] for text in ("0306406153", "example.org/0306406152", "ISBN 0000000000")] == [
        None
    ] * 3


def test_one_book_across_spellings():
    assert books(
        "JEDLE, Adam. Tiché sítě : úvod. Brno: Press, 1996. ISBN 0-306-40615-2. info",
        "Quiet nets, ISBN 9780306406157",
        "Jedle, A. (2001). Tiche site: uvod. Press.",
        "Adam Jedle: Tiché Sítě",
    ) == [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    "texts",
    [
        ("Elm: Calculus", "Ash: Calculus"),
        ("Elm: Programming in C", "Elm: Programming in C++"),
        ("Elm, A. Graphs: trees. 2001", "Elm, A. Graphs: cycles. 2001", "Elm, A. Graphs. 2001"),
        ("Elm, A. Graphs. Vol. 1. 2001", "Elm, A. Graphs. Vol. 2. 2001"),
        ("Elm, A. Graphs (Part 1)", "Elm, A. Graphs (Part 2)"),
        ("Elm, A. Graphs. ISBN 0306406152", "Elm, A. Graphs. ISBN 080442957X"),
        ("Elm, Tidy Graphs, Some House, 1994", "Elm, Messy Graphs, Some House, 1994"),
    ],
)
def test_different_books_stay_apart(texts):
    assert len(books(*texts)) == len(texts)


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("Elm: Graphs; Ash, Bo: Trees; Book C", 3),
        ("Elm, A. Graphs. 2001; Ash, B. Trees. 2002", 2),
        ("b1|b2", 2),
        ("ELM, Ann; ASH, Bo. Graphs. Town; Other Town: Press, 2001; ISBN 0306406152", 1),
        ("Elm, Ann; Ash, Bo: Graphs\n  Oak, C. Trees", 2),
    ],
)
def test_splitting(cell, count):
    assert len(split_citations(cell)) == count


PIECES = [
    *'.,:;()"-&/ \n',
    "ELM",
    "Elm",
    "A.",
    " a ",
    "van ",
    "et al.",
    "ISBN ",
    "0306406152",
    "2001",
    " info",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_gives_named_books_and_people(cell):
    parsed = {text: citation for text in split_citations(cell) if (citation := parse_citation(text))}
    found = identify_books(parsed)
    assert set(found.ids["target"]) == set(found.books["id"])
    assert all(text for frame in (found.books, found.authors) for text in (*frame["id"], *frame["name"]))
    assert found.ids.sort("citation").equals(
        identify_books(dict(reversed(parsed.items()))).ids.sort("citation")
    )
    assert all(person.name.strip() for person in PeopleParser().parse(cell))


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Jedle, A. - Buk Lípová, Ch.", [("Jedle, A.", 1), ("Buk Lípová, Ch.", 1)]),
        ("Jedle, A., Buk, P.", [("Jedle, A.", 1), ("Buk, P.", 1)]),
        ("Jedle, Adam", [("Jedle, Adam", 1)]),
        ("Teacher A, Teacher B", [("Teacher A", 1), ("Teacher B", 1)]),
        ("T1, T2", [("T1", 1), ("T2", 1)]),
        (
            "doc. RNDr. Adam Jedle, Ph.D. (přednášející), Mgr. et Mgr. Eva Lípa (zástupce)",
            [("Adam Jedle", 1), ("Eva Lípa", 1)],
        ),
        ("Ann Elm (cvičící)\nBo Ash, MBA (pomocník)", [("Ann Elm", 0.5), ("Bo Ash", 0)]),
        ("Ann Elm (Seminar Tutor, lecturer); Bo Ash - assistant", [("Ann Elm", 1), ("Bo Ash", 0)]),
        ("Elm, A. (tutor) | Bo Ash: TA", [("Elm, A.", 0.5), ("Bo Ash", 0)]),
        ("TBA; Staff; FACULTY; T.B.A. (lecturer); A Stafford", [("A Stafford", 1)]),
    ],
)
def test_people(cell, people):
    assert [(name, ROLE_WEIGHTS.get(role, 1)) for name, role in PeopleParser().parse(cell)] == people


@pytest.mark.parametrize(
    ("text", "given", "title"),
    [
        ("JEDLE, N. Adam. Tiché sítě. 4th ed. Brno: Les, 2007.", ["N. Adam"], "Tiché sítě"),
        ("JEDLE, N. Adam a Eva BŘÍZA. Tiché sítě. Brno: Les, 2007.", ["N. Adam", "Eva"], "Tiché sítě"),
        ("JEDLE, N. Sítě. Second edition. Brno: Les, 2007.", ["N."], "Sítě"),
        ("JEDLE, N. Sítě. Brno: Les, 2007. 120 s.", ["N."], "Sítě"),
        ("Jedle, N. (2018, 2012). Tiché sítě. Les.", ["N."], "Tiché sítě"),
    ],
)
def test_a_second_given_name_or_year_is_no_title(text, given, title):
    citation = parse_citation(text)
    assert ([author.given for author in citation.authors], citation.title) == (given, title)
