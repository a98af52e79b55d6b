"""The n-gram tables of a model file, and the distribution that they give after a context.

Probabilities are stored in interpolated form:

    P(word | context) = share(context, word) + backoff(context) * P(word | shorter context)

Contexts form a tree that grows towards the past: the children of "very" are "you very",
"is very" and so on. Each entry packs a token id and a quantised logarithm into 32 bits.
"""

import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import container, embeddings
from nextword_desktop.model.vocabulary import Vocabulary
from nextword_desktop.text.tokenizer import Tokenizer

KNESER_NEY = "kneser-ney"
STUPID_BACKOFF = "stupid-backoff"
HIGHEST_ORDER = 5
_OCTAVES = 32

Vector = NDArray[np.float32]


@dataclass(frozen=True)
class Level:
    """The contexts of one length, sorted by parent and oldest token, and what follows them."""

    parents: NDArray[Any]
    oldest_tokens: NDArray[Any]
    backoffs: NDArray[Any]
    follower_contexts: NDArray[Any]
    followers: NDArray[Any]
    shares: NDArray[Any]


class _Packing:
    """A token id in the high bits, and in the bits that it leaves, minus log2 of a value."""

    def __init__(self, tokens: int) -> None:
        self.bits = min(16, 32 - tokens.bit_length())
        self.mask = (1 << self.bits) - 1
        self._steps_per_octave = self.mask / _OCTAVES
        codes = np.arange(self.mask + 1)
        self.values: Vector = np.exp2(-codes / self._steps_per_octave).astype(np.float32)

    def pack(self, tokens: NDArray[Any], values: NDArray[Any]) -> NDArray[np.uint32]:
        octaves = -np.log2(np.clip(values, 2.0**-_OCTAVES, 1))
        codes = np.rint(octaves * self._steps_per_octave).astype("<u4")
        packed: NDArray[np.uint32] = tokens.astype("<u4") << self.bits | codes
        return packed


def to_arrays(
    vocabulary: Vocabulary, unigram: NDArray[Any], levels: Sequence[Level]
) -> container.Arrays:
    packing = _Packing(len(vocabulary))
    arrays = {**vocabulary.arrays, "unigram": unigram.astype("<f4")}
    parents = 1
    for length, level in enumerate(levels, 1):
        contexts = len(level.parents)
        arrays[f"context_starts{length}"] = _starts(level.parents, parents)
        arrays[f"contexts{length}"] = packing.pack(level.oldest_tokens, level.backoffs)
        arrays[f"follower_starts{length}"] = _starts(level.follower_contexts, contexts)
        arrays[f"followers{length}"] = packing.pack(level.followers, level.shares)
        parents = contexts
    return arrays


def _starts(owners: NDArray[Any], count: int) -> NDArray[np.uint32]:
    return np.concatenate([[0], np.bincount(owners, minlength=count).cumsum()]).astype("<u4")


class NgramModel:
    """A mapped model file. Opening it raises `ModelError` unless all of it is sound."""

    def __init__(self, path: Path) -> None:
        self.metadata, arrays = container.read(path)
        if self.metadata.get("smoothing") != KNESER_NEY:
            raise container.ModelError(
                f"The model {path} uses a smoothing that this program does not know."
                " Update Nextword."
            )
        # Stupid Backoff and top-k pruning give scores, which are only scaled to sum to 1.
        self.has_perplexity = self.metadata[
            "smoothing"
        ] != STUPID_BACKOFF and not self.metadata.get("top_k")
        try:
            self.order = int(self.metadata["order"])
            self.tokenizer = Tokenizer(self.metadata["abbreviations"])
            self.vocabulary = Vocabulary(arrays)
            self.unigram: Vector = arrays["unigram"]
            self._packing = _Packing(len(self.vocabulary))
            self._levels = self._checked_levels(arrays)
            has_network = "network_rows" in arrays
            self._embeddings = embeddings.Embeddings(arrays, self.unigram) if has_network else None
        except (LookupError, ValueError, TypeError, AttributeError, zlib.error) as error:
            raise container.damaged(path, "its tables do not fit together") from error

    def _checked_levels(
        self, arrays: Mapping[str, NDArray[Any]]
    ) -> list[tuple[memoryview, memoryview, memoryview, NDArray[np.uint32]]]:
        tokens = len(self.vocabulary)
        sound = self.unigram.dtype == "<f4" and len(self.unigram) == tokens
        sound = sound and self.unigram.min() >= 0 and abs(self.unigram.sum() - 1) < 0.01
        levels = []
        parents = 1
        for length in range(1, self.order):
            names = ("context_starts", "contexts", "follower_starts", "followers")
            tables = [arrays[f"{name}{length}"] for name in names]
            for starts, entries in (tables[:2], tables[2:]):
                sound = (
                    sound
                    and starts.dtype == entries.dtype == "<u4"
                    and len(starts) == parents + 1
                    and starts.max() == len(entries)
                    and entries.max(initial=0) >> self._packing.bits < tokens
                )
                parents = len(tables[1])
            # Single items come faster from a memoryview than from numpy.
            levels.append((tables[0].data, tables[1].data, tables[2].data, tables[3]))
        if not sound:
            raise ValueError("a table points outside another")
        return levels

    def distribution(self, context: Sequence[int], out: Vector | None = None) -> Vector:
        """P(token | context) for every token. It sums to 1 but for the quantisation's error."""
        packing = self._packing
        matches = []
        node = 0
        for token, (context_starts, contexts, follower_starts, followers) in zip(
            reversed(context), self._levels, strict=False
        ):
            end = context_starts[node + 1]
            node = bisect_left(contexts, token << packing.bits, context_starts[node], end)
            if node >= end or contexts[node] >> packing.bits != token:
                break
            backoff = packing.values.item(contexts[node] & packing.mask)
            matches.append((backoff, followers[follower_starts[node] : follower_starts[node + 1]]))

        weighted = []
        weight = 1 - embeddings.SHARE if self._embeddings else 1.0
        for backoff, entries in reversed(matches):
            weighted.append((weight, entries))
            weight *= backoff
        if self._embeddings:
            probabilities = self._embeddings.blend(context, weight, out)
        else:
            probabilities = np.multiply(self.unigram, np.float32(weight), out=out)
        for weight, entries in weighted:
            shares = packing.values.take(entries & packing.mask)
            shares *= weight
            np.add.at(probabilities, entries >> packing.bits, shares)
        return probabilities
