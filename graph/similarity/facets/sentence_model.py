"""Runs a sentence model from the Hugging Face hub or a folder, without PyTorch."""

from __future__ import annotations

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import SettingsError
from ...parallel import thread_count
from .bert import Bert

MODELS = {
    "english": "Xenova/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
EXTRA = ("huggingface_hub", "onnxruntime", "safetensors", "tokenizers")
EXPORTS, WEIGHTS = ("onnx/model.onnx", "model.onnx"), "model.safetensors"
# Models are trained on short passages, so a longer text is read in several.
PASSAGE_TOKENS, MOST_PASSAGES = 256, 8


def identify(name: str) -> str:
    """What tells this model's vectors from those of any other."""
    if name in MODELS or not (folder := Path(name)).is_dir():
        return MODELS.get(name, name)
    files = [folder / each for each in (*EXPORTS, WEIGHTS) if (folder / each).exists()]
    return repr([(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


class SentenceModel:
    def __init__(self, name: str) -> None:
        if not all(map(find_spec, EXTRA)):
            raise SettingsError(
                "Sentence models need simgraph's `embeddings` extra: uv sync --extra embeddings"
            )
        from tokenizers import Tokenizer

        self.name = MODELS.get(name, name)
        self.tokenizer = Tokenizer.from_file(str(self._required("tokenizer.json")))
        self.tokenizer.no_padding()
        trained_on = self._json("sentence_bert_config.json").get("max_seq_length") or PASSAGE_TOKENS
        self.tokenizer.enable_truncation(min(trained_on, PASSAGE_TOKENS))
        self.uses_first_token = self._json("1_Pooling/config.json").get("pooling_mode_cls_token")
        export = next(filter(None, map(self._file, EXPORTS)), None)
        self.encoder = self._from_weights() if export is None else _from_export(export)

    def encode(self, text: str) -> np.ndarray:
        """The sum of the passages' vectors, each by its length."""
        first = self.tokenizer.encode(text)
        passages = [first, *first.overflowing][:MOST_PASSAGES]
        # One passage at a time: nothing is padded, and a vector never depends on its batch.
        return np.sum([self._vector(each.ids) * len(each.ids) for each in passages], axis=0)

    def _vector(self, tokens: list[int]) -> np.ndarray:
        states = np.atleast_2d(self.encoder(np.array(tokens, np.int64)))
        vector = states[0] if self.uses_first_token else states.mean(axis=0)
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    def _from_weights(self) -> Bert:
        from safetensors.numpy import load_file

        if not Bert.can_run(config := self._json("config.json")):
            raise SettingsError(f"The model {self.name} is no BERT or RoBERTa, so it needs {EXPORTS[0]}.")
        return Bert(config, load_file(self._required(WEIGHTS)))

    def _json(self, name: str) -> dict[str, Any]:
        return json.loads(path.read_bytes()) if (path := self._file(name)) else {}

    def _required(self, name: str) -> Path:
        if (path := self._file(name)) is None:
            raise SettingsError(
                f"Cannot get {name} of the model {self.name}. "
                "Name a folder or a Hugging Face model, and check the network."
            )
        return path

    def _file(self, name: str) -> Path | None:
        if (folder := Path(self.name)).is_dir():
            return folder / name if (folder / name).exists() else None
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.name, name))
        except (OSError, ValueError):
            return None


def _from_export(path: Path) -> Callable[[np.ndarray], np.ndarray]:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    session: Any = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def run(tokens: np.ndarray) -> np.ndarray:
        ids = tokens[None]
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, {each.name: known[each.name] for each in session.get_inputs()})[0][0]

    return run
