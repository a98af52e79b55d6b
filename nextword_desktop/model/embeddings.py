"""Word vectors and one hidden layer: what may follow a context that the n-grams never saw.

N-grams know nothing of "a lovely walnut" unless the corpus has it. This knows that a noun is due,
which is most of what it takes to complete a word early. Common tokens have a vector each; rare
words share one with others of their shape, and divide its probability by their frequency.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.container import Arrays
from nextword_desktop.model.vocabulary import START_ID

Matrix = NDArray[np.float32]
SHARE = 0.5
"""Of the model's probability. The n-grams have the rest."""
# Rows multiplied at a time. BLAS would spread a larger product over threads, and then take
# milliseconds whenever a core is busy.
_BLOCK = 1024
_LARGEST_SCALE = 10
_EXACT_ROWS, _RUN = 400, 48


class Activations(NamedTuple):
    inputs: Matrix
    gates: Matrix
    values: Matrix
    hidden: Matrix
    query: Matrix
    """Its product with a row of `Network.outputs` is that row's logit."""


@dataclass(frozen=True)
class Network:
    inputs: NDArray[Any]
    to_hidden: Matrix
    to_query: Matrix
    outputs: NDArray[Any]
    """The last column is each row's bias."""

    @property
    def reach(self) -> int:
        """How many tokens back it sees."""
        return len(self.to_hidden) // int(self.inputs.shape[1])

    def forward(self, contexts: NDArray[Any]) -> Activations:
        """`contexts` holds one line of row numbers for each example, the newest token last."""
        inputs = self.inputs[contexts].reshape(len(contexts), -1)
        both = inputs @ self.to_hidden
        gates = np.maximum(both[:, : len(self.to_query)], 0)
        values = both[:, len(self.to_query) :] + 1
        hidden = gates * values
        query = np.ones((len(contexts), self.outputs.shape[1]), np.float32)
        query[:, :-1] = hidden @ self.to_query
        return Activations(inputs, gates, values, hidden, query)

    def to_arrays(self) -> Arrays:
        """Eight bits a weight, with a scale for each column."""
        arrays: dict[str, NDArray[Any]] = {}
        for field in fields(self):
            matrix = getattr(self, field.name)
            scales = np.abs(matrix).max(axis=0).clip(min=1e-9) / 127
            arrays[f"network_{field.name}"] = np.rint(matrix / scales).astype(np.int8).ravel()
            arrays[f"network_{field.name}_scales"] = scales.astype("<f4")
        return arrays


class Embeddings:
    """A stored network. It raises ValueError or LookupError if the arrays do not fit together."""

    def __init__(self, arrays: Arrays, unigram: Matrix) -> None:
        names = [f"network_{field.name}" for field in fields(Network)]
        input_scales, hidden_scales, query_scales, output_scales = all_scales = [
            arrays[f"{name}_scales"] for name in names
        ]
        if not all(0 <= scales.min() <= scales.max() < _LARGEST_SCALE for scales in all_scales):
            raise ValueError("the network's scales are out of range")
        inputs, to_hidden, to_query, outputs = (
            arrays[name].reshape(-1, len(scales))
            for name, scales in zip(names, all_scales, strict=True)
        )
        # The two large tables stay as they are stored, and the small layers take on their scales.
        self._network = Network(
            inputs,
            to_hidden * hidden_scales * np.resize(input_scales, (len(to_hidden), 1)),
            to_query * query_scales * output_scales[:-1],
            outputs,
        )
        padded = np.pad(outputs, ((0, -len(outputs) % _BLOCK), (0, 0)))
        blocks = padded[:, :-1].reshape(-1, _BLOCK, outputs.shape[1] - 1).transpose(0, 2, 1)
        self._blocks = np.ascontiguousarray(blocks, np.float32)

        self._rows = arrays["network_rows"].astype(np.intp)
        self._row_totals = np.bincount(self._rows, unigram, len(padded)).astype(np.float32)
        self._within_row = unigram / self._row_totals.clip(min=1e-30)[self._rows]
        self._biases = np.where(self._row_totals > 0, padded[:, -1] * output_scales[-1], -np.inf)
        fits = self._network.reach and self._rows.max() < len(inputs)
        if not fits or not np.isfinite(self.blend([], 0.0)).all():
            raise ValueError("the network's tables do not fit together")

    def blend(
        self, context: Sequence[int], unigram_weight: float, out: Matrix | None = None
    ) -> Matrix:
        """SHARE of the network's distribution, plus the unigram's, at no extra cost here."""
        logits = (self._queries([context])[0] @ self._blocks).ravel()
        logits += self._biases
        logits -= logits.max()
        by_row = np.exp(logits, out=logits)
        by_row *= SHARE / by_row.sum()
        by_row += unigram_weight * self._row_totals
        # The rows are in range. "wrap" only selects numpy's fastest loop.
        by_token: Matrix = by_row.take(self._rows, out=out, mode="wrap")
        by_token *= self._within_row
        return by_token

    def shares(
        self, contexts: Sequence[Sequence[int]], words: Sequence[Sequence[int]]
    ) -> list[float]:
        """What `blend` gives each context's words in turn, to within about a fifth."""
        queries, (outputs, biases) = self._queries(contexts), self._sample
        logits = queries @ outputs + biases
        highest = logits.max(axis=1)
        totals = np.log(np.exp(logits - highest[:, None]).sum(axis=1)) + highest
        owners = np.repeat(np.arange(len(words)), list(map(len, words)))
        ids = np.fromiter(chain.from_iterable(words), np.intp)
        rows = self._rows.take(ids)
        own = np.einsum(
            "ij,ij->i", queries[owners], self._network.outputs[rows, :-1].astype(np.float32)
        )
        by_row = np.exp(np.minimum(own + self._biases.take(rows) - totals.take(owners), 0))
        shares: list[float] = (SHARE * by_row * self._within_row.take(ids)).tolist()
        return shares

    def _queries(self, contexts: Sequence[Sequence[int]]) -> Matrix:
        reach = self._network.reach
        rows = self._rows[[([START_ID] * reach + list(context))[-reach:] for context in contexts]]
        return self._network.forward(rows).query[:, :-1]

    @cached_property
    def _sample(self) -> tuple[Matrix, Matrix]:
        """The commonest rows, and some that each stand for a run of rarer ones."""
        order = np.argsort(-self._row_totals)[: np.count_nonzero(self._row_totals)]
        rows = np.concatenate([order[:_EXACT_ROWS], order[_EXACT_ROWS + _RUN // 2 :: _RUN]])
        biases = self._biases.take(rows).astype(np.float32)
        biases[_EXACT_ROWS:] += np.log(_RUN)
        return self._network.outputs[rows, :-1].T.astype(np.float32), biases
