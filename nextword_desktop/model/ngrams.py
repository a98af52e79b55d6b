"""The n-gram tables of a model file, and the distribution that they give after a context.

A context has a back-off weight, and a value for each word that follows it. The smoothing says
how they give P(word | context):

    Kneser-Ney             value + backoff * P(word | shorter context)
    Katz, Stupid Backoff   value, or where there is none, backoff * P(word | shorter context)
    add-one                value + backoff / tokens, in the longest context that has followers

Contexts form a tree that grows towards the past: the children of "very" are "you very",
"is very" and so on. Each entry packs a token id and a quantised logarithm into 32 bits.
"""

import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import container, embeddings
from nextword_desktop.model.vocabulary import UNKNOWN_ID, Vocabulary
from nextword_desktop.text.tokenizer import Tokenizer

KNESER_NEY = "kneser-ney"
STUPID_BACKOFF = "stupid-backoff"
KATZ = "katz"
ADD_ONE = "add-one"
SMOOTHINGS = (KNESER_NEY, STUPID_BACKOFF, KATZ, ADD_ONE)
HIGHEST_ORDER = 5
_OCTAVES = 32
_RAREST = 1e-25
# Add-one gives all unseen words one probability. Commoner ones get up to this part more, so that
# they come first. It is less than the quantisation's error.
_TIE_BREAK = 1e-4

Vector = NDArray[np.float32]
_Matches = list[tuple[float, NDArray[np.uint32]]]


@dataclass(frozen=True)
class Level:
    """The contexts of one length, sorted by parent and oldest token, and what follows them."""

    parents: NDArray[Any]
    oldest_tokens: NDArray[Any]
    backoffs: NDArray[Any]
    follower_contexts: NDArray[Any]
    followers: NDArray[Any]
    values: NDArray[Any]


class _Packing:
    """A token id in the high bits, and in the bits that it leaves, the logarithm of a value."""

    def __init__(self, tokens: int, octaves_above_one: int = 0) -> None:
        self.bits = min(16, 32 - tokens.bit_length())
        self.mask = (1 << self.bits) - 1
        self._top = octaves_above_one
        self._steps_per_octave = self.mask / (_OCTAVES + self._top)
        codes = np.arange(self.mask + 1)
        self.values: Vector = np.exp2(self._top - codes / self._steps_per_octave).astype(np.float32)

    def pack(self, tokens: NDArray[Any], values: NDArray[Any]) -> NDArray[np.uint32]:
        octaves = self._top - np.log2(np.clip(values, 2.0**-_OCTAVES, 2.0**self._top))
        codes = np.rint(octaves * self._steps_per_octave).astype("<u4")
        packed: NDArray[np.uint32] = tokens.astype("<u4") << self.bits | codes
        return packed


def _packings(tokens: int, smoothing: str) -> tuple[_Packing, _Packing]:
    """For followers and for contexts. Only Katz has back-off weights above 1."""
    packing = _Packing(tokens)
    return packing, _Packing(tokens, _OCTAVES) if smoothing == KATZ else packing


def level_arrays(
    branches: Iterable[Sequence[Level]], tokens: int, smoothing: str
) -> container.Arrays:
    """Join the branches of the tree, which come in order of their contexts' newest tokens."""
    packing, backoff_packing = _packings(tokens, smoothing)
    pieces: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    for levels in branches:
        parents = 1
        for length, level in enumerate(levels, 1):
            contexts = len(level.parents)
            for name, piece in (
                ("context_starts", _sizes(level.parents, parents)),
                ("contexts", backoff_packing.pack(level.oldest_tokens, level.backoffs)),
                ("follower_starts", _sizes(level.follower_contexts, contexts)),
                ("followers", packing.pack(level.followers, level.values)),
            ):
                pieces[f"{name}{length}"].append(piece)
            parents = contexts

    arrays = {}
    for name in list(pieces):
        joined = np.concatenate(pieces.pop(name))
        if "starts" in name:
            joined = np.insert(joined.cumsum(dtype="<u4"), 0, 0)
        # The branches share one root.
        arrays[name] = joined[[0, -1]] if name == "context_starts1" else joined
    return arrays


def _sizes(owners: NDArray[Any], count: int) -> NDArray[np.uint32]:
    return np.bincount(owners, minlength=count).astype("<u4")


class NgramModel:
    """A mapped model file. Opening it raises `ModelError` unless all of it is sound."""

    def __init__(self, path: Path) -> None:
        self.metadata, arrays = container.read(path)
        self.smoothing = str(self.metadata.get("smoothing"))
        if self.smoothing not in SMOOTHINGS:
            raise container.ModelError(
                f"The model {path} uses a smoothing that this program does not know."
                " Update Nextword."
            )
        # Stupid Backoff and top-k pruning give scores, which are only scaled to sum to 1.
        self.has_perplexity = self.smoothing != STUPID_BACKOFF and not self.metadata.get("top_k")
        try:
            self.order = int(self.metadata["order"])
            self.tokenizer = Tokenizer(self.metadata["abbreviations"])
            self.vocabulary = Vocabulary(arrays)
            self.unigram: Vector = arrays["unigram"]
            self._packing, self._backoffs = _packings(len(self.vocabulary), self.smoothing)
            self._levels = self._checked_levels(arrays)
            self.is_clean = "varieties" in arrays
            """Whether it was built without misspellings, and with both spellings of a word."""
            self.varieties = arrays.get("varieties", np.empty(0, np.uint32)).reshape(-1, 3)
            if self.varieties.dtype != "<u4" or self.varieties.max(initial=0) >= len(self.unigram):
                raise ValueError("a variety's word is not in the vocabulary")
            has_network = "network_rows" in arrays
            self._embeddings = embeddings.Embeddings(arrays, self.unigram) if has_network else None
        except (LookupError, ValueError, TypeError, AttributeError, zlib.error) as error:
            raise container.damaged(path, "its tables do not fit together") from error

    def _checked_levels(
        self, arrays: Mapping[str, NDArray[Any]]
    ) -> list[tuple[memoryview, memoryview, memoryview, NDArray[np.uint32]]]:
        tokens = len(self.vocabulary)
        sound: object = self.unigram.dtype == "<f4" and len(self.unigram) == tokens
        sound = sound and self.unigram.min() >= 0 and abs(self.unigram.sum() - 1) < 0.01
        # Other sources divide by these.
        divisors = self.unigram[UNKNOWN_ID], self.unigram[self.vocabulary.first_word :].min()
        sound = sound and min(divisors) > _RAREST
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
        matches = self._matches(context)
        if self.smoothing == ADD_ONE:
            matches = [match for match in matches if len(match[1])][-1:]
        weighted = []
        weight = 1 - embeddings.SHARE if self._embeddings else 1.0
        for backoff, entries in reversed(matches):
            weighted.append((weight, entries))
            weight *= backoff
        if self.smoothing in (KATZ, STUPID_BACKOFF):
            return self._backed_off(context, weight, weighted, out)

        lowest = self._even if self.smoothing == ADD_ONE and matches else self.unigram
        if not self._embeddings:
            probabilities = np.multiply(lowest, np.float32(weight), out=out)
        elif lowest is self.unigram:
            probabilities = self._embeddings.blend(context, weight, out)
        else:
            probabilities = self._embeddings.blend(context, 0.0, out)
            probabilities += lowest * np.float32(weight)
        for weight, entries in weighted:
            np.add.at(probabilities, *self._unpacked(entries, weight))
        return probabilities

    def probabilities(
        self, contexts: Sequence[Sequence[int]], words: Sequence[Sequence[int]]
    ) -> list[list[float]]:
        """For each context, what `distribution` gives its words, without the work for the rest."""
        if self.smoothing != KNESER_NEY or not contexts:
            pairs = zip(contexts, words, strict=True)
            return [self.distribution(context).take(some).tolist() for context, some in pairs]
        vectors = iter(self._embeddings.shares(contexts, words) if self._embeddings else ())
        share, packing = 1 - embeddings.SHARE if self._embeddings else 1.0, self._packing
        found = []
        for context, some in zip(contexts, words, strict=True):
            chances = list(map(self.unigram.item, some))
            for backoff, entries in self._matches(context):
                followers = entries.data
                for number, word in enumerate(some):
                    chances[number] *= backoff
                    place = bisect_left(followers, word << packing.bits)
                    if place < len(followers) and followers[place] >> packing.bits == word:
                        chances[number] += packing.values.item(followers[place] & packing.mask)
            found.append([share * chance + next(vectors, 0.0) for chance in chances])
        return found

    def lifts_before(self, token: int) -> Vector:
        """For each id, how much likelier than usual a stored pair makes `token` after it."""
        lifts, packing = np.zeros(len(self.unigram), np.float32), self._packing
        for _, contexts, starts, followers in self._levels[:1]:
            places = (followers - np.uint32(token << packing.bits) <= packing.mask).nonzero()[0]
            owners = np.asarray(starts).searchsorted(places.astype(np.uint32), "right") - 1
            _, values = self._unpacked(followers.take(places), 1)
            lifts[np.asarray(contexts).take(owners) >> packing.bits] = values
        lifts /= self.unigram.item(token) + _RAREST
        return lifts

    def has_ngram(self, tokens: Sequence[int]) -> bool:
        """Whether this n-gram, of two tokens or more, is stored itself."""
        matches = self._matches(tokens[:-1])
        return (
            len(matches) == len(tokens) - 1 and tokens[-1] in matches[-1][1] >> self._packing.bits
        )

    def _matches(self, context: Sequence[int]) -> _Matches:
        """The back-off weight and followers of each stored end of `context`, shortest first."""
        packing = self._backoffs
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
        return matches

    def _backed_off(
        self, context: Sequence[int], weight: float, weighted: _Matches, out: Vector | None
    ) -> Vector:
        scores: Vector = np.multiply(self.unigram, np.float32(weight), out=out)
        for weight, entries in reversed(weighted):
            scores.put(*self._unpacked(entries, weight))
        scores *= (1 - embeddings.SHARE if self._embeddings else 1) / scores.sum()
        if self._embeddings:
            scores += self._embeddings.blend(context, 0.0)
        return scores

    def _unpacked(self, entries: NDArray[np.uint32], weight: float) -> tuple[NDArray[Any], Vector]:
        values = self._packing.values.take(entries & self._packing.mask)
        values *= weight
        return entries >> self._packing.bits, values

    @cached_property
    def _even(self) -> Vector:
        commonness = np.log2(self.unigram.clip(min=2.0**-_OCTAVES), dtype=np.float64) / _OCTAVES
        even = (1 + _TIE_BREAK * commonness) * (self.unigram > 0)
        normalised: Vector = (even / even.sum()).astype(np.float32)
        return normalised
