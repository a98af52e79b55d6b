"""How some text uses words and phrases, and how that changes what the model expects."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import Lexicon, with_room
from nextword_desktop.predict.sources.ngram_table import LONGEST_CONTEXT, NgramTable

REPEATED = 1.3
"""Uses fade, so two of them soon count for less than 2."""
_BEST_FIT = 1.7


class CacheParameters(NamedTuple):
    expected_in_tokens: float
    lift_power: float
    """A word's probability is multiplied by (1 + uses / uses expected in so many tokens) ** power.

    That lifts a rare word a lot and "the" hardly at all, and leaves the grammar to the model.
    """
    phrase_doubts: tuple[tuple[float, float], ...]
    """For contexts of one, two and three tokens: the uses that the rest of the mix is worth,
    and how much more for each different word seen there."""
    discount: float = 0.0
    """Taken from each phrase's uses, since one use may be chance."""
    grammar_power: float = 0.0
    """How far a pair of words gives way where the earlier sources find the second one unfit."""
    uses_power: float = 1.0
    """Below 1, since words come in bursts: ten uses are not ten times the evidence of one."""


def total(scores: Vector) -> float:
    # einsum is three times as fast as a sum, once it has got going.
    return float(np.einsum("i->", scores) if len(scores) > 5000 else np.add.reduce(scores))


class CacheModel:
    def __init__(self, lexicon: Lexicon, parameters: CacheParameters) -> None:
        self._lexicon = lexicon
        self._parameters = parameters
        self._uses: Vector = np.zeros(lexicon.known, np.float32)
        self._lifts: Vector = np.ones(lexicon.known, np.float32)
        self._phrases = NgramTable()
        self.uses_as_name: defaultdict[int, float] = defaultdict(float)
        """Of words that the model lacks: with a capital, after a word without one."""

    def uses(self) -> Vector:
        """By id."""
        size = len(self._lexicon)
        self._uses, self._lifts = with_room(self._uses, size), with_room(self._lifts, size, 1)
        return self._uses[:size]

    def lifts(self) -> Vector:
        """By id."""
        size = len(self.uses())
        return self._lifts[:size]

    def followers(self, context: list[int], least_length: int) -> dict[int, float]:
        """The uses of each token after the longest end of `context` that has any."""
        runs = list(self._phrases.followers(self._context_ids(context)))
        if len(runs) < min(least_length, LONGEST_CONTEXT):
            return {}
        return dict(zip(runs[-1][0].tolist(), runs[-1][1].tolist(), strict=True))

    def count(self, phrases: NDArray[Any], weights: Vector) -> None:
        self._count_phrases(phrases, weights)
        self._count_words(phrases[:, -1], weights)

    def fade(self, factor: float) -> None:
        self._phrases.scale(factor)
        self._uses *= factor
        self._lift(self._uses.nonzero()[0])

    def mix_into(self, scores: Vector, context: list[int], out: Vector, spurious: int = 0) -> None:
        """The result is proportional to a distribution. `out` can be `scores`.

        One use of the word `spurious` after the context does not count.
        """
        np.multiply(scores, self.lifts(), out=out)
        mass = 0.0
        parameters = self._parameters
        runs = self._phrases.followers(self._context_ids(context))
        followers = zip(runs, parameters.phrase_doubts, strict=False)
        for length, ((words, uses), (doubt, doubt_per_word)) in enumerate(followers, 1):
            mass = mass or total(out)
            if spurious:
                uses = np.subtract(uses, words == spurious)
                words, uses = words[uses > 0], uses[uses > 0]
            different = float(len(words))
            if parameters.discount:
                once = np.minimum(uses, 1)
                uses, different = np.subtract(uses, parameters.discount * once), total(once)
            shares = uses * (mass / (doubt + doubt_per_word * different))
            if length == 1 and parameters.grammar_power:
                # A name fits "talk to", and the model knows that none fits "have to".
                fits = scores.take(words) / (total(scores) * self._lexicon.unigram.take(words))
                shares *= np.minimum(fits, _BEST_FIT) ** parameters.grammar_power
            np.add.at(out, words, shares)
            mass += total(shares)

    def _context_ids(self, context: list[int]) -> list[int]:
        return list(map(self._lexicon.contexts.item, context[-LONGEST_CONTEXT:]))

    def _count_phrases(self, phrases: NDArray[Any], weights: Vector) -> None:
        self._lexicon.update_columns()
        rows = self._lexicon.contexts.take(phrases).astype(np.int64)
        rows[:, -1] = phrases[:, -1]
        self._phrases.count(rows, weights)
        lexicon, (previous, words) = self._lexicon, phrases[:, -2:].T
        is_name = (words >= lexicon.known) & (previous >= lexicon.vocabulary.first_word)
        is_name &= lexicon.traits.take(words) & 1 > lexicon.traits.take(previous) & 1
        for word, weight in zip(words[is_name].tolist(), weights[is_name].tolist(), strict=True):
            self.uses_as_name[word] += weight

    def _count_words(self, words: NDArray[Any], weights: Vector) -> None:
        np.add.at(self.uses(), words, weights)
        self._lift(words)

    def _lift(self, words: NDArray[Any]) -> None:
        self._lexicon.update_columns()
        words = words[words >= self._lexicon.vocabulary.first_word]
        # Kneser-Ney's unigram counts contexts and not uses, which understates common words.
        frequencies = self._lexicon.unigram.take(words) ** 1.25 * 18
        expected = self._parameters.expected_in_tokens * frequencies
        uses = np.maximum(self._uses.take(words), 0) ** self._parameters.uses_power
        self._lifts[words] = (1 + uses / expected) ** self._parameters.lift_power
