import polars as pl
from simgraph import graph, loaders


def test_departments_emerge_from_email(store, data):
    folder = data / "email-eu-core"
    loaders.load_edges(store, folder / "edges.csv", "Person", "Person", "EMAILED")
    graph.cluster(store, "Person")
    assert (
        graph.evaluate_clusters(store, "Person", pl.read_csv(folder / "departments.csv"))["ami"].item()
        >= 0.68
    )


def test_a_catalogue_falls_into_useful_areas(store, data):
    loaders.load_subjects(store, data / "muni" / "fi-export.json")
    found = graph.cluster(store, "Subject")
    assert found["size"].max() <= 0.2 * found["size"].sum()
    assert (found["size"] == 1).sum() <= 3
    names = dict(graph.communities(store, "Subject").select("id", "name").rows())
    assert names["PV080"] == names["PV017"]
    assert "security" in names["PV080"]
