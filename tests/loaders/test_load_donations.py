"""`load donations`."""

import polars as pl
import pytest
from simgraph.graph import DataError, EdgeKind
from simgraph.loaders import load_donations

GAVE = EdgeKind("Donor", "DONATED_TO", "Project")
IN_CATEGORY = EdgeKind("Project", "IN_CATEGORY", "Category")
HEADER = "donor,project,amount,date\n"


def amounts(store):
    return sorted(store.read().edges(GAVE)["amount"])


def node(store, label, id):
    return store.read().nodes(label, ids=[id]).row(0, named=True)


def categories(store):
    return sorted(store.read().edges(IN_CATEGORY).rows())


def test_gifts_add_up_and_a_second_load_adds_none(cli, store, write):
    path = write("g.csv", "donor,project,amount\nd,p,10\nd,p,15\n")
    cli("load", "donations", path)
    assert "Nothing changed" in cli("load", "donations", path).stdout
    assert amounts(store) == [10, 15]


def test_equal_rows_are_separate_gifts_and_overlapping_exports_add_only_the_new(store, write):
    gift = "d,p,10,2024-01-31\n"
    load_donations(store, write("g.csv", HEADER + gift * 2))
    load_donations(store, write("g.csv", HEADER + "d,p,5,2024-02-01\n" + gift * 3))
    assert amounts(store) == [5, 10, 10, 10]
    respelled = "Donor;Project;Amount;Date\n" + "d;p;10,00;31.1.2024\n" * 3
    assert not load_donations(store, write("g.csv", respelled)).changed
    load_donations(store, write("g.csv", HEADER + gift), replace=True)
    assert amounts(store) == [10]


def test_the_order_of_rows_does_not_change_a_gifts_id(store, write):
    rows = ["d,p,10,2024-01-31,x\n", "d,p,10,2024-01-31,y\n"]
    load_donations(store, write("g.csv", "donor,project,amount,date,note\n" + "".join(rows)))
    again = write("g.csv", "donor,project,amount,date,note\n" + "".join(rows[::-1]))
    assert not load_donations(store, again).changed


def test_a_gift_with_an_id_is_corrected_by_a_later_file(store, write):
    load_donations(store, write("g.csv", "id,donor,project,amount\n1,d,p,10\n,d,p,7\n,d,p,7\n"))
    load_donations(store, write("g.csv", "id,donor,project,amount\n1,d,q,12\n"))
    assert sorted(store.read().edges(GAVE, ["target", "amount"]).rows()) == [("p", 7), ("p", 7), ("q", 12)]


def test_a_table_without_a_header_and_one_that_describes_its_projects(store, write):
    load_donations(store, write("g.csv", "d,p,10,1970-01-02\n"))
    assert store.read().edges(GAVE, ["amount", "at"]).rows() == [(10, 86400)]
    load_donations(store, write("g.csv", "donor,project,amount,title,category\nd,p,1,Books,Art; Music\n"))
    assert node(store, "Project", "p")["name"] == "Books"
    assert categories(store) == [("p", "Art"), ("p", "Music")]


@pytest.mark.parametrize("space", [" ", "."])
def test_the_donorschoose_layout(space, store, tmp_path):
    files = {
        "Donations": {
            "Project ID": "p",
            "Donation ID": "g",
            "Donor ID": "d",
            "Donor Cart Sequence": "2",
            "Donation Amount": "25.5",
            "Donation Received Date": "1970-01-01 00:01:00",
        },
        "Donors": {"Donor ID": "d", "Donor City": "Town", "Donor State": "Ohio", "Donor Zip": "044"},
        "Schools": {"School ID": "s", "School Name": "A", "School State": "Iowa"},
        "Projects": {
            "Project ID": "p",
            "School ID": "s",
            "Project Title": "Coats",
            "Project Cost": "$1,047.25",
            "Project Essay": "One<!--DONOTREMOVEESSAYDIVIDER-->Two",
            "Project Need Statement": "Three",
            "Project Subject Category Tree": "Math & Science, Warmth, Care & Hunger",
            "Project Subject Subcategory Tree": "Warmth, Care & Hunger, Mathematics",
            "Project Grade Level Category": "Grades 3-5",
            "Project Resource Category": "Books",
            "Project Posted Date": "1970-01-02",
            "Project Expiration Date": "1970-01-04",
            "Project Current Status": "Fully Funded",
            "Project Fully Funded Date": "1970-01-03",
        },
    }
    for name, row in files.items():
        pl.DataFrame([row]).rename(lambda each: each.replace(" ", space)).write_csv(tmp_path / f"{name}.csv")
    load_donations(store, tmp_path)
    assert node(store, "Project", "p") == {
        "id": "p",
        "name": "Coats",
        "cost": 1047.25,
        "text": "One\nTwo\nThree",
        "school": "s",
        "state": "Iowa",
        "place": "Iowa",
        "status": "Fully Funded",
        "grade_level": "Grades 3-5",
        "resource": "Books",
        "posted_at": 86400,
        "funded_at": 172800,
        "expires_at": 259200,
    }
    assert [name for _, name in categories(store)] == [
        "Math & Science",
        "Mathematics",
        "Warmth, Care & Hunger",
    ]
    assert [node(store, "Donor", "d")[key] for key in ("place", "zip")] == ["Town, Ohio", "044"]
    assert store.read().edges(GAVE).rows(named=True) == [
        {"source": "d", "target": "p", "amount": 25.5, "at": 60, "id": "g", "donor_cart_sequence": 2}
    ]


def test_a_project_without_gifts_is_loaded_and_a_funded_date_is_found(store, write):
    projects = write(
        "p.jsonl", '{"id": "new", "categories": ["A, B"], "funded": "1970-01-02"}\n{"id": "p"}\n'
    )
    load_donations(store, write("g.csv", HEADER + "d,p,1,2024-01-31\n"), projects)
    assert node(store, "Project", "new")["funded_at"] == 86400
    assert categories(store) == [("new", "A, B")]


def test_a_fault_in_a_side_file_stores_nothing(store, write):
    with pytest.raises(DataError, match=r"p\.csv, line 2: 'dear' in 'cost'"):
        load_donations(store, write("g.csv", "d,p,1\n"), write("p.csv", "id,cost\np,dear\n"))
    assert not store.read().node_tables


def test_the_real_samples(data, store):
    summary = load_donations(store, data / "donorschoose")
    assert (summary.edges[GAVE], summary.nodes["Project"], summary.nodes["Donor"]) == (224, 73, 190)
    assert node(store, "Project", "084d3dd2b20fbe3d563802252a9c1e11")["cost"] == 308.56
    load_donations(store, data / "gitcoin", replace=True)
    assert amounts(store) == sorted(pl.read_csv(data / "gitcoin" / "donations.csv")["amount"])
