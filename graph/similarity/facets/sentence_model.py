"""Runs a sentence model's ONNX export, from the Hugging Face hub or a folder, without PyTorch."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import SettingsError
from ...parallel import thread_count

MODELS = {
    "english": "Xenova/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
EXPORTS = ("onnx/model.onnx", "model.onnx")
# Models are trained on passages of about this many tokens, so a longer text is read in several.
PASSAGE, MOST_PASSAGES = 254, 8


def identify(name: str) -> str:
    """What tells this model's vectors from those of any other."""
    if not (folder := Path(name)).is_dir():
        return MODELS.get(name, name)
    files = [folder / each for each in EXPORTS if (folder / each).exists()]
    return repr([(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


class SentenceModel:
    def __init__(self, name: str) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError:
            raise SettingsError(
                "Sentence models need the `embeddings` extra: pip install '.[embeddings]'"
            ) from None
        self.name = MODELS.get(name, name)
        export, tokenizer = self._file(*EXPORTS), self._file("tokenizer.json")
        if export is None or tokenizer is None:
            raise SettingsError(
                f"Cannot get the model {self.name}. It must be a folder, or a Hugging Face model within reach, "
                "with tokenizer.json and onnx/model.onnx."
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        onnxruntime.disable_telemetry_events()
        self.session = onnxruntime.InferenceSession(export, options, providers=["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(tokenizer))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(PASSAGE + 2)
        pooling = self._file("1_Pooling/config.json")
        self.uses_first_token = bool(
            pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        )

    def encode(self, text: str) -> np.ndarray:
        """The mean of the passages' vectors, by their length."""
        first = self.tokenizer.encode(text)
        passages = [first, *first.overflowing][:MOST_PASSAGES]
        return np.sum(
            [self._vector(passage.ids) * np.float32(len(passage.ids)) for passage in passages], axis=0
        )

    def _vector(self, tokens: list[int]) -> np.ndarray:
        # One passage at a time: nothing is padded, and a vector never depends on its batch.
        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs: Any = self.session.run(
            None, {each.name: inputs[each.name] for each in self.session.get_inputs()}
        )
        states = outputs[0][0]
        vector = states if states.ndim == 1 else states[0] if self.uses_first_token else states.mean(axis=0)
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    def _file(self, *choices: str) -> Path | None:
        if (folder := Path(self.name)).is_dir():
            return next((folder / each for each in choices if (folder / each).exists()), None)
        from huggingface_hub import hf_hub_download

        for choice in choices:
            try:
                return Path(hf_hub_download(self.name, choice))
            except (OSError, ValueError):
                continue
        return None
