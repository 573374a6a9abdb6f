"""These download two sentence models from the Hugging Face hub, about 560 MB, once."""

import os

import polars as pl
import pytest
from simgraph import graph, loaders
from simgraph.graph.similarity.facets import embeddings
from simgraph.graph.similarity.facets.sentence_model import SentenceModel

SUBJECTS = {
    "EN1": "Keeping secrets: ciphers, encryption keys and digital signatures.",
    "EN2": "Growing plants: soil, watering, roots and leaves.",
    "EN3": "Money and banks: loans, savings and interest.",
    "EN4": "Gardening with flowers and vegetables.",
    "CZ1": "Peníze a bankovnictví: půjčky, úspory a úroky.",
}


def needs(model):
    try:
        return SentenceModel(model)
    except graph.SettingsError as error:
        if os.environ.get("SIMGRAPH_REQUIRE_MODELS"):
            raise
        pytest.skip(str(error))


@pytest.fixture
def texts(store):
    loaders.load_subjects(store, pl.DataFrame({"code": list(SUBJECTS), "syllabus": list(SUBJECTS.values())}))
    return store


def test_meaning_finds_what_words_miss_and_is_cached_per_text(texts, monkeypatch):
    model, read = needs("english"), []
    assert graph.similar(texts, "EN2").is_empty()
    assert graph.similar(texts, "EN2", embeddings=True).row(0)[::3] == ("EN4", "similar meaning")
    monkeypatch.setattr(embeddings, "SentenceModel", lambda name: model)
    encode = model.encode
    monkeypatch.setattr(model, "encode", lambda text: read.append(text) or encode(text))
    loaders.load_subjects(texts, pl.DataFrame({"code": ["EN5"], "syllabus": ["Codes and passwords."]}))
    assert graph.similar(texts, "EN5", embeddings=True)["id"][0] == "EN1"
    assert read == ["Codes and passwords."]


def test_a_czech_syllabus_finds_its_english_twin(texts):
    needs("multilingual")
    assert graph.similar(texts, "CZ1", model="multilingual")["id"][0] == "EN3"


def test_plain_weights_give_the_vectors_of_the_onnx_export():
    text = " ".join(SUBJECTS.values())
    exported, plain = needs("english"), needs("sentence-transformers/all-MiniLM-L6-v2")
    plain.encoder = plain._from_weights()
    assert plain.encode(text) == pytest.approx(exported.encode(text), abs=1e-3)


def test_a_folder_without_a_model_is_named(texts, cli, tmp_path):
    assert "tokenizer.json" in cli("similar", "EN1", "--model", tmp_path, fails=True).stderr
