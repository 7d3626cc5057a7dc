"""Turns texts into vectors with a sentence model, on ONNX Runtime."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

Vectors = NDArray[np.float32]  # one row of length 1 for each text, so that a dot product is a cosine

WEIGHTS, TOKENIZER = "model.onnx", "tokenizer.json"
_BATCH_TOKENS = 256  # more is no quicker, since the work no longer fits the processor's cache
_THREADS = min(os.cpu_count() or 1, 8)
_CHARACTERS_PER_TOKEN = 12  # at most, so that a huge text is cut before it is tokenised


@dataclass(frozen=True, slots=True)
class ModelCard:
    name: str
    digest: str  # of its files. Vectors are compared only with those of the same digest
    languages: Sequence[str]  # empty for any
    max_tokens: int
    pools_first_token: bool  # or else the mean of all


class Encoder:
    """A loaded model. Threads may share it."""

    def __init__(self, card: ModelCard, folder: Path) -> None:
        self.card = card
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        options = onnxruntime.SessionOptions()
        # A batch for each core is quicker than all cores on one batch.
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, providers=["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        self.dimensions: int = self._run(self._tokens(["a"])).shape[1]

    def knows(self, language: str) -> bool:
        """Tells whether it was trained on a language. An unknown language, "", is given the benefit of the doubt."""
        return not language or not self.card.languages or language in self.card.languages

    def encode(self, texts: Sequence[str]) -> Vectors:
        tokens = self._tokens(texts)
        batches = list(_batches(tokens))
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        with ThreadPoolExecutor(_THREADS) as pool:
            results = pool.map(lambda batch: self._run([tokens[at] for at in batch]), batches)
            for batch, result in zip(batches, results, strict=True):
                vectors[batch] = result
        return vectors

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        most = self.card.max_tokens
        # A lone surrogate, which a command line can bring, cannot be passed to the tokenizer.
        cut = [text[: most * _CHARACTERS_PER_TOKEN].encode(errors="replace").decode() for text in texts]
        return [each.ids for each in self._tokenizer.encode_batch(cut, padding=None, truncation=Truncation(most))]

    def _run(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        pooled = states if states.ndim == 2 else states[:, 0] if self.card.pools_first_token else states.mean(axis=1)
        return normalised(pooled)


def normalised(vectors: NDArray[np.generic]) -> Vectors:
    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9)
    return floats


def _batches(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Groups the positions of texts of one length, so that no work is spent on padding."""
    by_length = sorted(range(len(tokens)), key=lambda at: len(tokens[at]))
    for length, group in groupby(by_length, lambda at: len(tokens[at])):
        positions, size = list(group), max(1, _BATCH_TOKENS // length)
        yield from (positions[start : start + size] for start in range(0, len(positions), size))
