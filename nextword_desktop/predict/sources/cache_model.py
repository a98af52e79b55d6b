"""How some text uses words and phrases, and how that changes what the model expects."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import Lexicon, with_room
from nextword_desktop.predict.sources.ngram_table import LONGEST_CONTEXT, NgramTable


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

    def uses(self) -> Vector:
        """By id."""
        size = len(self._lexicon)
        self._uses, self._lifts = with_room(self._uses, size), with_room(self._lifts, size, 1)
        return self._uses[:size]

    def lifts(self) -> Vector:
        """By id."""
        size = len(self.uses())
        return self._lifts[:size]

    def count(self, phrases: NDArray[Any], weights: Vector) -> None:
        self._count_phrases(phrases, weights)
        self._count_words(phrases[:, -1], weights)

    def fade(self, factor: float) -> None:
        self._phrases.scale(factor)
        self._uses *= factor
        self._lift(self._uses.nonzero()[0])

    def mix_into(self, scores: Vector, context: list[int], out: Vector) -> None:
        """The result is proportional to a distribution. `out` can be `scores`."""
        np.multiply(scores, self.lifts(), out=out)
        mass = 0.0
        parameters = self._parameters
        context = list(map(self._lexicon.contexts.item, context[-LONGEST_CONTEXT:]))
        followers = zip(self._phrases.followers(context), parameters.phrase_doubts, strict=False)
        for length, ((words, uses), (doubt, doubt_per_word)) in enumerate(followers, 1):
            mass = mass or total(out)
            different = float(len(words))
            if parameters.discount:
                once = np.minimum(uses, 1)
                uses, different = np.subtract(uses, parameters.discount * once), total(once)
            shares = uses * (mass / (doubt + doubt_per_word * different))
            if length == 1 and parameters.grammar_power:
                # A name fits "talk to", and the model knows that none fits "have to".
                fits = scores.take(words) / (total(scores) * self._lexicon.unigram.take(words))
                shares *= np.minimum(fits, 1) ** parameters.grammar_power
            np.add.at(out, words, shares)
            mass += total(shares)

    def _count_phrases(self, phrases: NDArray[Any], weights: Vector) -> None:
        self._lexicon.update_columns()
        rows = self._lexicon.contexts.take(phrases).astype(np.int64)
        rows[:, -1] = phrases[:, -1]
        self._phrases.count(rows, weights)

    def _count_words(self, words: NDArray[Any], weights: Vector) -> None:
        np.add.at(self.uses(), words, weights)
        self._lift(words)

    def _lift(self, words: NDArray[Any]) -> None:
        self._lexicon.update_columns()
        words = words[words >= self._lexicon.vocabulary.first_word]
        # Kneser-Ney's unigram counts contexts and not uses, which understates common words.
        frequencies = self._lexicon.unigram.take(words) ** 1.25 * 18
        expected = self._parameters.expected_in_tokens * frequencies
        uses = np.maximum(self._uses.take(words), 0)
        self._lifts[words] = (1 + uses / expected) ** self._parameters.lift_power
