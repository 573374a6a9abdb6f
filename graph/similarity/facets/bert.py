"""The forward pass of a BERT encoder in NumPy, for sentence models that publish no ONNX export."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import ndtr, softmax

# Each family, and the position of its first token.
FAMILIES = {"bert": 0, "roberta": 2, "xlm-roberta": 2}


class Bert:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
        self.config = config
        self.weights = {
            name.removeprefix("bert.").removeprefix("roberta."): values.astype(np.float32, copy=False)
            for name, values in weights.items()
        }

    @staticmethod
    def can_run(config: Mapping[str, Any]) -> bool:
        absolute = config.get("position_embedding_type", "absolute") == "absolute"
        return config.get("model_type") in FAMILIES and config.get("hidden_act") == "gelu" and absolute

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        """A vector for each token of one passage."""
        places = FAMILIES[self.config["model_type"]] + np.arange(len(tokens))
        looked_up = {"word": tokens, "position": places, "token_type": 0}
        states = sum(
            self.weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in looked_up.items()
        )
        states = self._normalised("embeddings", np.asarray(states))
        for layer in (f"encoder.layer.{number}" for number in range(self.config["num_hidden_layers"])):
            attended = self._linear(f"{layer}.attention.output.dense", self._attention(layer, states))
            states = self._normalised(f"{layer}.attention.output", states + attended)
            wide = self._linear(f"{layer}.intermediate.dense", states)
            narrow = self._linear(f"{layer}.output.dense", wide * ndtr(wide))
            states = self._normalised(f"{layer}.output", states + narrow)
        return states

    def _attention(self, layer: str, states: np.ndarray) -> np.ndarray:
        by_head = (len(states), self.config["num_attention_heads"], -1)
        queries, keys, values = (
            self._linear(f"{layer}.attention.self.{name}", states).reshape(by_head).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        attention = softmax(queries @ keys.swapaxes(1, 2) / keys.shape[2] ** 0.5, axis=2)
        return (attention @ values).swapaxes(0, 1).reshape(states.shape)

    def _linear(self, name: str, states: np.ndarray) -> np.ndarray:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalised(self, name: str, states: np.ndarray) -> np.ndarray:
        spread = np.sqrt(states.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        standard = (states - states.mean(axis=1, keepdims=True)) / spread
        return standard * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
