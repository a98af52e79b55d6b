"""The readings that a passage's words may have, and which of them are likely enough to mark."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from nextword_desktop.spelling.request import Mark

MOST_SUGGESTIONS = 5
# These weights and costs were tuned together, on pupils' and adults' writing and on clean text.
_COST_WEIGHT = 1.3
_NEURAL_SHARE = 0.5
_IN_DOCUMENT = 1.0
_DOUBT, _DOUBT_IF_NEURAL = 1.0, -1.5
_DOUBT_OF_A_JOIN, _DOUBT_OF_A_NAME, _DOUBT_OF_A_RARE_WORD = 2.8, 2.5, -3.0
_TRUST_IN_THE_RATE, _POOR_RATE = 0.6, 0.03
_FAR_FETCHED = 13.0


class Kind(Enum):
    """What the dictionary makes of a word as it is written."""

    WORD = auto()
    RARE = auto()
    NAME = auto()
    """Unknown, but with a capital."""
    WRONG = auto()


@dataclass
class Reading:
    """What may have been meant. Its scores are logarithms of probabilities."""

    text: str
    ids: tuple[int, ...]
    cost: float = 0.0
    """Of writing what is there for it."""
    rarity: float = 0.0
    """For a word that the compact model lacks: the cost of its being this one of all such."""
    is_in_document: bool = False
    fit: float = 0.0
    """Of its own tokens and the next few, by the compact model."""
    neural_fit: float | None = None

    def score(self, *, with_neural: bool = False) -> float:
        fit = self.fit - self.rarity + _IN_DOCUMENT * self.is_in_document
        if with_neural and self.neural_fit is not None:
            fit += _NEURAL_SHARE * (self.neural_fit - fit)
        return fit - _COST_WEIGHT * self.cost


@dataclass
class Place:
    """One word, or two that may be one."""

    start: int
    end: int
    tokens: range
    kind: Kind
    written: Reading
    """For two words, this is what they are taken for one by one."""
    may_be_name: bool = False
    others: list[Reading] = field(default_factory=list)

    @property
    def readings(self) -> list[Reading]:
        return [self.written, *self.others]

    @property
    def is_no_word(self) -> bool:
        """Then it is marked, however poor the other readings are."""
        return self.kind is Kind.WRONG and len(self.tokens) == 1

    def ranked(self) -> list[Reading]:
        """Those that the neural model has read come first: the rest were too far behind."""
        return sorted(
            self.others,
            key=lambda each: (each.neural_fit is not None, each.score(with_neural=True)),
            reverse=True,
        )


@dataclass
class Review:
    language: str
    text: str
    """With each character of a possible secret blanked."""
    places: list[Place]
    error_rate: float
    """The share of its words that are none. Those who make many such mistakes make others too."""

    def gain(self, place: Place, reading: Reading) -> float:
        """How much likelier the reading is than what is written, as a logarithm."""
        both = reading.neural_fit is not None and place.written.neural_fit is not None
        gain = reading.score(with_neural=both) - place.written.score(with_neural=both)
        gain += _TRUST_IN_THE_RATE * math.log(self.error_rate / _POOR_RATE)
        if len(place.tokens) > 1:
            return gain - _DOUBT_OF_A_JOIN
        gain -= _DOUBT_IF_NEURAL if both else _DOUBT
        gain -= _DOUBT_OF_A_NAME * (place.may_be_name and place.kind is not Kind.NAME)
        return gain - _DOUBT_OF_A_RARE_WORD * (place.kind is Kind.RARE)

    def marks(self) -> list[Mark]:
        """Of two that touch, each may only look wrong beside the other. The likelier one stays."""
        taken: dict[int, Place] = {}
        marks = []
        for _, place, ranked in sorted(self._suspects(), key=lambda each: -each[0]):
            first, last = place.tokens[0], place.tokens[-1]
            touches = any(
                each in taken and taken[each].kind is Kind.WORD for each in (first - 1, last + 1)
            )
            if not (first in taken or last in taken or (touches and place.kind is Kind.WORD)):
                taken[first] = taken[last] = place
                by_spelling: dict[str, str] = {}
                for each in ranked:
                    if each.score() > ranked[0].score() - _FAR_FETCHED:
                        by_spelling.setdefault(each.text.lower(), each.text)
                texts = tuple(by_spelling.values())[:MOST_SUGGESTIONS]
                marks.append(Mark(place.start, place.end, texts, place.kind in _REAL))
        return sorted(marks)

    def corrected(self, start: int, end: int) -> str:
        """That part of the text, with the first suggestion for each word that is none."""
        parts, plain = [], self._plain_mistakes
        for mark in plain[bisect_left(plain, (start,)) : bisect_left(plain, (end,))]:
            parts += [self.text[start : mark.start], mark.suggestions[0]]
            start = mark.end
        return "".join([*parts, self.text[start:end]])

    @cached_property
    def _plain_mistakes(self) -> list[Mark]:
        return [
            mark
            for mark in self.marks()
            if mark.suggestions and not mark.is_word and " " not in self.text[mark.start : mark.end]
        ]

    def _suspects(self) -> Iterator[tuple[float, Place, list[Reading]]]:
        for place in self.places:
            ranked = place.ranked()
            gain = self.gain(place, ranked[0]) if ranked else -math.inf
            if place.is_no_word:
                yield 0, place, ranked
            elif gain > 0:
                yield gain, place, ranked


_REAL = (Kind.WORD, Kind.RARE)
