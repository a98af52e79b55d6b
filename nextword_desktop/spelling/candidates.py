"""What a word of one language is, and what else it may have been meant for."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from nextword_desktop.model.dictionary import COMMON, FOREIGN_TO, Entry
from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.language import Language
from nextword_desktop.spelling.review import Kind
from nextword_desktop.text import folding

_MOST_CORRECTIONS, _MOST_NEIGHBOURS = 10, 6
# Costs, which are minus the logarithms of probabilities.
_WRONG_CASE, _WRONG_MARKS, _CONFUSED, _ENDING_LEFT_OUT = 2.0, 1.0, 2.0, 6.0
_SPACE_LEFT_OUT, _SPACE_ADDED = 5.0, 1.5
_HOPELESS, _FAR_BEHIND = 13.0, 8.0
_LONGEST_CONFUSED = 7
_SHORTEST_STEM = 3
_RAREST_HALF, _RAREST_LETTER = 1e-6, 12
_REMEMBERED = 5000


class Candidate(NamedTuple):
    ids: tuple[int, ...]
    cost: float
    """Minus the logarithm of the chance that it is written so, if it is written wrongly."""


class Candidates:
    def __init__(self, language: Language) -> None:
        self.language, self._lexicon = language, language.lexicon
        self._vocabulary, self._unigram = language.model.vocabulary, language.model.unigram
        self.kind = lru_cache(maxsize=2 * _REMEMBERED)(self._kind)
        self.neighbours = lru_cache(maxsize=_REMEMBERED)(self._neighbours)

    def corrections(self, word: str, scores: Vector) -> list[Candidate]:
        """For a word that is none. `scores` are what the context expects."""
        found = [*self._near(word, scores, _MOST_CORRECTIONS, widely=True), *self._splits(word)]
        found = [each for each in found if self._spelling(each) != folding.spelling(word)]
        found += self._forms(word, _WRONG_CASE, _WRONG_MARKS)
        found += self._forms(self._counterparts.get(folding.spelling(word), ""), 0, _WRONG_MARKS)
        return _cheapest(found)

    def joined(self, one: str, other: str) -> list[Candidate]:
        """For two words that may be one."""
        found = self._forms(one + other, _SPACE_ADDED, _SPACE_ADDED + _WRONG_MARKS)
        return [each for each in found if self._lexicon.form(each.ids[0])[1:].islower()]

    def _kind(self, word: str, variety: str) -> Kind:
        entry, is_small = self.language.entry(word), word[0].islower()
        if variety and entry & FOREIGN_TO[variety] and not entry & Entry.OXFORD:
            # "Labour" and "Centre" can be parts of a name.
            return Kind.WRONG if is_small else Kind.NAME
        if entry & (Entry.SMALL if is_small else COMMON):
            return Kind.WORD
        if not is_small:
            return Kind.RARE if entry else Kind.NAME
        return Kind.RARE if entry & Entry.RARE_SMALL and not entry & Entry.CAPITAL else Kind.WRONG

    def _neighbours(self, spelling: str) -> list[Candidate]:
        """For a real word, whatever its context."""
        found = self._forms(spelling, 0, _WRONG_MARKS)
        if len(spelling) <= _LONGEST_CONFUSED:
            found += self._near(spelling, self._unigram, _MOST_NEIGHBOURS + 1, widely=False)
        for other in self._confused.get(spelling, ()):
            found += self._forms(other, _CONFUSED, _CONFUSED + _ENDING_LEFT_OUT)
        for ending in (
            self.language.profile.dropped_endings if len(spelling) >= _SHORTEST_STEM else ()
        ):
            found += self._forms(
                spelling + ending, _ENDING_LEFT_OUT, _ENDING_LEFT_OUT + _WRONG_MARKS
            )
        without_accents = spelling if "'" in spelling else folding.key(spelling)
        least = self.language.frequency(spelling) * np.exp(-_HOPELESS)
        return [
            each
            for each in _cheapest(found)
            # An accent takes effort to type, so it is meant.
            if self._spelling(each) not in (spelling, without_accents)
            and self._unigram.item(each.ids[0]) * np.exp(-each.cost) > least
        ]

    def _spelling(self, candidate: Candidate) -> str:
        return " ".join(map(self._lexicon.form, candidate.ids)).lower()

    def _near(self, word: str, scores: Vector, most: int, *, widely: bool) -> list[Candidate]:
        words, costs = self.language.repairer.corrections(scores, word, widely=widely)
        totals = costs - np.log(scores.take(words) + np.float32(1e-20))
        best = totals.argsort()[:most]
        best = (
            best[totals.take(best) < totals.min(initial=np.inf) + _FAR_BEHIND] if widely else best
        )
        return [Candidate((words.item(place),), costs.item(place)) for place in best.tolist()]

    def _forms(self, word: str, cost: float, with_other_marks: float) -> list[Candidate]:
        """Those that differ from the word in case, apostrophes and accents alone."""
        spelling = folding.spelling(word)
        return [
            Candidate((number,), cost if form.lower() == spelling else with_other_marks)
            for form, number in self._vocabulary.forms_with_key(folding.key(word)).items()
        ]

    def _splits(self, word: str) -> Iterator[Candidate]:
        def common(half: str) -> int | None:
            """A short half is a word by chance, unless it is a very common one."""
            found = self._vocabulary.find(half.lower())
            least = _RAREST_HALF * _RAREST_LETTER ** max(_SHORTEST_STEM + 1 - len(half), 0)
            return found if found != UNKNOWN_ID and self._unigram.item(found) > least else None

        for cut in range(1, len(word)):
            if (first := common(word[:cut])) and (second := common(word[cut:])):
                yield Candidate((first, second), _SPACE_LEFT_OUT)

    @cached_property
    def _counterparts(self) -> dict[str, str]:
        pairs = self.language.dictionary.pairs()
        return dict(pairs) | {british: american for american, british in pairs}

    @cached_property
    def _confused(self) -> dict[str, list[str]]:
        confused: dict[str, list[str]] = {}
        for group in self.language.profile.confused:
            for word in group:
                confused.setdefault(word, []).extend(group)
        return confused


def _cheapest(found: Iterable[Candidate]) -> list[Candidate]:
    return list({each.ids: each for each in sorted(found, key=lambda each: -each.cost)}.values())
