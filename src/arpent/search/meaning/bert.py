"""Writes a BERT model's weights as an ONNX file of 8-bit integers, for a model that is published without one."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper, save_model
from safetensors import safe_open

_RUNTIME = "com.microsoft"  # ONNX Runtime's own fused operators
_ROWS = 8192  # of the table of words, read at once; whole, a multilingual one takes over 1 GiB to round
_Weights = Callable[[str], NDArray[np.float32]]
_Rounded = tuple[NDArray[np.int8], NDArray[np.float32]]


def can_convert(config: Mapping[str, Any]) -> bool:
    kind = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    return kind == ("bert", "gelu", "absolute")


def convert(config: Mapping[str, Any], weights: Path, target: Path) -> None:
    """Writes a model that takes `input_ids`, with no padding, and gives a vector for each token."""
    words = _word_table(weights)
    with safe_open(weights, framework="numpy") as file:
        graph = _Graph(config, lambda name: file.get_tensor(name).astype(np.float32, copy=False))
        states = graph.embeddings(*words)
        for layer in range(config["num_hidden_layers"]):
            states = graph.layer(states, f"encoder.layer.{layer}.")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, ["texts", "tokens", config["hidden_size"]])
    whole = helper.make_graph(graph.nodes, "bert", [ids], [output], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    save_model(helper.make_model(whole, opset_imports=operators, ir_version=8), target)


class _Graph:
    """Collects nodes. Each method gives the name of its output."""

    def __init__(self, config: Mapping[str, Any], weights: _Weights) -> None:
        self._heads, self._epsilon, self._weights = config["num_attention_heads"], config["layer_norm_eps"], weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._names = (f"t{number}" for number in count())

    def embeddings(self, table: NDArray[np.int8], scales: NDArray[np.float32]) -> str:
        rows = self._node("Cast", self._node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", rows, self._node("Gather", scales, "input_ids"))
        first_segment = self._weights("embeddings.token_type_embeddings.weight")[0]
        every_place = self._weights("embeddings.position_embeddings.weight") + first_segment
        places = self._node("Slice", every_place, np.array([0]), self._node("Shape", "input_ids", start=1))
        return self._normed(words, places, "embeddings.")

    def layer(self, states: str, name: str) -> str:
        query, key, value = (self._dense(states, f"{name}attention.self.{part}.") for part in ("query", "key", "value"))
        attended = self._node("MultiHeadAttention", query, key, value, domain=_RUNTIME, num_heads=self._heads)
        states = self._normed(
            self._dense(attended, f"{name}attention.output.dense."), states, f"{name}attention.output."
        )
        inner = self._node("Gelu", self._dense(states, f"{name}intermediate.dense."), domain=_RUNTIME)
        return self._normed(self._dense(inner, f"{name}output.dense."), states, f"{name}output.")

    def _dense(self, states: str, name: str) -> str:
        # Seven bits, since sums of eight overflow on processors that lack VNNI.
        matrix, scales = _in_bytes(self._weights(f"{name}weight").T, axis=0, most=63)
        bias = self._weights(f"{name}bias")
        return self._node("DynamicQuantizeMatMul", states, matrix, scales[0], "", bias, domain=_RUNTIME)

    def _normed(self, first: str, second: str, name: str) -> str:
        scale, bias = (self._weights(f"{name}LayerNorm.{part}") for part in ("weight", "bias"))
        return self._node("LayerNormalization", self._node("Add", first, second), scale, bias, epsilon=self._epsilon)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [output := next(self._names)], **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name := next(self._names)))
        return name


def _word_table(weights: Path) -> _Rounded:
    name = "embeddings.word_embeddings.weight"
    with safe_open(weights, framework="numpy") as file:
        words = file.get_slice(name)
        rows, columns = words.get_shape()
        table, scales = np.empty((rows, columns), np.int8), np.empty((rows, 1), np.float32)
        for start in range(0, rows, _ROWS):
            band = slice(start, min(start + _ROWS, rows))
            table[band], scales[band] = _in_bytes(words[band].astype(np.float32, copy=False), axis=1, most=127)
    return table, scales


def _in_bytes(matrix: NDArray[np.float32], axis: int, most: int) -> _Rounded:
    """Rounds a matrix to small integers, and gives the scale that restores each of its rows or columns."""
    largest = np.maximum(matrix.max(axis, keepdims=True), -matrix.min(axis, keepdims=True))
    scales = (np.maximum(largest, 1e-12) / most).astype(np.float32)
    scaled = matrix / scales
    return np.rint(scaled, out=scaled).astype(np.int8), scales
