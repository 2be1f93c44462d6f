"""Whether one English text implies or contradicts another, by a small model that runs without PyTorch."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from graphsvc.language.embeddings import onnx_session
from graphsvc.system.downloads import cache_folder, hub_file
from graphsvc.system.files import write_file

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
REVISION = "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
MAX_TOKENS = 512
_SHA256 = {
    "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
    "tokenizer.json": "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
}
_FOLDER = f"entailment-{REVISION[:8]}"
_LAYERS, _HEADS = 6, 12
_BLOCK = 128  # Weights that share a scale. One scale for a whole row changes one answer in twenty.

Pair = tuple[str, str]


class Inference(NamedTuple):
    """Probabilities that the first text rules out the second, implies it, or leaves it open."""

    contradiction: float
    entailment: float
    neutral: float


def infer(pairs: Iterable[Pair]) -> dict[Pair, Inference]:
    """Each distinct pair is run once and alone. One past `MAX_TOKENS` is left open, since a cut could hide a "not"."""
    distinct = list(dict.fromkeys(pairs))
    if not distinct:
        return {}
    session, tokenizer = _model()

    def run(pair: Pair) -> Inference:
        ids = tokenizer.encode(*pair).ids
        if len(ids) > MAX_TOKENS:
            return Inference(0, 0, 1)
        inputs = {"ids": np.array([ids], np.int64), "places": np.arange(len(ids), dtype=np.int64)[None]}
        return Inference(*session.run(None, inputs)[0].ravel().tolist())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(distinct, pool.map(run, distinct), strict=True))


@cache
def _model() -> "tuple[InferenceSession, Tokenizer]":
    from filelock import FileLock
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(_file("tokenizer.json")))
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "</s>" in a user's text is text.
    built = cache_folder() / _FOLDER / "model.onnx"
    if not built.exists():
        with FileLock(f"{built}.lock"):
            if not built.exists():
                weights = _file("model.safetensors")
                write_file(built, _Roberta(weights).as_onnx())
                weights.unlink()
    return onnx_session(built), tokenizer


def _file(name: str) -> Path:
    return hub_file(MODEL, REVISION, name, _SHA256[name], _FOLDER, "the entailment model (330 MB in all)")


class _Roberta:
    """The published weights as an ONNX graph, with the encoder's matrices in eight bits."""

    def __init__(self, weights: Path) -> None:
        from safetensors.numpy import load_file

        self._weights = {name.removeprefix("roberta."): array for name, array in load_file(weights).items()}
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def as_onnx(self) -> bytes:
        from onnx import TensorProto, helper

        words, places, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        state = self._node("Cast", self._node("Gather", words.astype(np.float16), "ids"), to=TensorProto.FLOAT)
        # RoBERTa counts places from two.
        state = self._added(state, self._node("Gather", places[2:] + kind, "places"), "embeddings")
        for number in range(_LAYERS):
            state = self._layer(state, f"encoder.layer.{number}", last=number == _LAYERS - 1)
        state = self._node("Tanh", self._dense(state, "classifier.dense"))
        answer = self._node("Softmax", self._dense(state, "classifier.out_proj"))
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, None]) for name in ("ids", "places")]
        outputs = [helper.make_tensor_value_info(answer, TensorProto.FLOAT, [1, 1, 3])]
        graph = helper.make_graph(self._nodes, MODEL, inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, ir_version=9, opset_imports=opsets).SerializeToString())

    def _layer(self, state: str, name: str, last: bool) -> str:
        keys, values = (self._dense(state, f"{name}.attention.self.{part}") for part in ("key", "value"))
        if last:  # Only the first token goes to the classifier.
            state = self._node("Gather", state, np.zeros(1, np.int64), axis=1)
        queries = self._dense(state, f"{name}.attention.self.query")
        seen = self._node("MultiHeadAttention", queries, keys, values, num_heads=_HEADS, domain="com.microsoft")
        state = self._added(state, self._dense(seen, f"{name}.attention.output.dense"), f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        return self._added(state, self._dense(inner, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        if name.startswith("classifier"):
            return self._node("Add", self._node("MatMul", state, weight.T), bias)
        blocks = weight.reshape(len(weight), -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2) / 127
        levels = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape = {"N": weight.shape[0], "K": weight.shape[1], "bits": 8, "block_size": _BLOCK}
        product = self._node("MatMulNBits", state, levels, scales, **shape, accuracy_level=4, domain="com.microsoft")
        return self._node("Add", product, bias)

    def _added(self, state: str, change: str, name: str) -> str:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self._node("LayerNormalization", self._node("Add", state, change), scale, shift)

    def _node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Returns the name of its output. An input is such a name, or an array."""
        from onnx import helper, numpy_helper

        output = f"node{len(self._nodes)}"
        names = [given if isinstance(given, str) else f"{output}.{place}" for place, given in enumerate(inputs)]
        for name, given in zip(names, inputs, strict=True):
            if not isinstance(given, str):
                self._constants.append(numpy_helper.from_array(given, name))
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output
