"""How well the subject presets find pairs that universities list, beside scikit-learn's TF-IDF."""

import logging
import re

import numpy as np
import polars as pl
from simgraph import graph, loaders
from simgraph.graph.similarity.choice import choose_settings
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import ndcg_score

from .harness import DATA, Row, timed

TEXTS = ("name", "description", "objectives", "outcomes", "syllabus")
WITHOUT_LINKS = dict.fromkeys(["prerequisite", "ban", "requires", "required_by"], 0)


def loaded(path):
    store = graph.NetworkxStore()
    loaders.load_subjects(store, DATA / path)
    return store.read()


def tf_idf(catalogue, pairs, language="_en", **options):
    nodes = catalogue.nodes("Subject").sort("id")
    choices = [[each for each in (name + language, name) if each in nodes.columns] for name in TEXTS]
    text = pl.concat_str([pl.coalesce(each) for each in choices if each], separator=" ", ignore_nulls=True)
    vectors = TfidfVectorizer(sublinear_tf=True, **options).fit_transform(nodes.select(text).to_series())
    places, partners = {name: row for row, name in enumerate(nodes["id"])}, np.zeros((nodes.height,) * 2)
    for a, b in pairs.rows():
        if a in places and b in places and a != b:
            partners[places[a], places[b]] = partners[places[b], places[a]] = 1
    scores, asked = (vectors @ vectors.T).toarray() - 2 * np.eye(nodes.height), partners.any(axis=1)
    return ndcg_score(partners[asked], scores[asked], k=10)


def compared(case, catalogue, pairs, baseline, **scoring):
    cost, found = timed(lambda: graph.evaluate_similarity(catalogue, "Subject", pairs, **scoring))
    remark = f"NDCG@10 {found['ndcg'].item():.3f}; TF-IDF {baseline:.3f}; {found['pairs'].item()} pairs"
    return Row(case, cost, remark=remark)


def cross_validated(case, catalogue, pairs, **scoring):
    """From equal weights, so that the shipped ones, which were fitted on these pairs, play no part."""
    facets = choose_settings(catalogue, "Subject", **scoring).facets
    weights = {name: float(np.sign(facet.weight)) for name, facet in facets.items()}
    cost, tuned = timed(lambda: graph.tune(catalogue, "Subject", pairs, weights=weights, **scoring))
    return Row(case, cost, remark=f"NDCG@10 {tuned.after:.3f}")


def run(quick):
    logging.getLogger("simgraph").setLevel(logging.ERROR)
    if not DATA.is_dir():
        return
    toronto, pairs = loaded("toronto/subjects.csv"), loaders.read_pairs(DATA / "toronto" / "pairs.csv")
    baseline = tf_idf(toronto, pairs, stop_words="english")
    for name, scoring in {"content": {}, "content --embeddings": {"embeddings": True}}.items():
        if not (quick and scoring):
            yield compared(
                f"Toronto, {name}, as shipped", toronto, pairs, baseline, preset="content", **scoring
            )
            yield cross_validated(
                f"Toronto, {name}, cross-validated", toronto, pairs, preset="content", **scoring
            )
    for name, path in {"FI": "fi-export", "ESF": "esf-english", "CST": "cst-export"}.items():
        catalogue = loaded(f"muni/{path}.json")
        pairs = catalogue.nodes("Subject", ["id", "follow_ups"]).explode("follow_ups", empty_as_null=True)
        pairs = pairs.drop_nulls()
        baseline = tf_idf(catalogue, pairs, stop_words="english")
        yield compared(
            f"{name} follow-ups, related, no links", catalogue, pairs, baseline, weights=WITHOUT_LINKS
        )
        if name != "ESF":
            text = {
                "kind": "text",
                "properties": [each for each in TEXTS if each in catalogue.node_table("Subject").schema],
            }
            baseline = tf_idf(catalogue, pairs, "", tokenizer=_cut_words, token_pattern=None)
            yield compared(
                f"{name} follow-ups, Czech text alone",
                catalogue,
                pairs,
                baseline,
                config={"facets": {"text": text}},
            )
        if name != "CST":
            bans = catalogue.edges(graph.EdgeKind("Subject", "EXCLUDES", "Subject"), ["source", "target"])
            baseline = tf_idf(catalogue, bans, stop_words="english")
            yield compared(f"{name} bans, content", catalogue, bans, baseline, preset="content")


def _cut_words(text):
    """Words of more than three letters, cut to six."""
    return [word[:6] for word in re.findall(r"[^\W\d]{4,}", text)]
