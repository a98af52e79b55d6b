"""Ranking, case, typo repair and filtering: all that happens once, after the sources are mixed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict import matching, repair
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.matching import Initial, Matches
from nextword_desktop.predict.usage import Usage, total
from nextword_desktop.text import case, folding

SLOTS = 3
# Letters that begin words at least this likely here are taken to be meant.
_PLAUSIBLE = 5e-05
_WELL_KNOWN = 1e-6
_DOUBT_OF_CONTEXT = 0.15
# Accepting a word that is typed in full saves nothing, so it only comes before the far-fetched.
_WORTH_OF_A_FINISHED_WORD = 1e-4


class Suggestion(NamedTuple):
    word: str
    probability: float
    """Among the words that fit what was typed; 0 for a word that only fills an empty slot."""


class Outlook(NamedTuple):
    """What one language expects."""

    language: Language
    document: Usage
    scores: Vector
    weight: float
    """Turns a score into a probability among all languages."""


@dataclass(frozen=True)
class Situation:
    """Everything that stays the same while one word is typed."""

    outlooks: list[Outlook]
    sentence_start: bool
    case_hidden: bool
    shouting: bool


class Ranking:
    """Gathers the words for one state of the word being typed."""

    def __init__(
        self, situation: Situation, typed: str, count: int, blocks: Callable[[str], bool]
    ) -> None:
        self._situation, self._typed, self._blocks = situation, typed, blocks
        self._count = max(count, SLOTS)
        self._scores: dict[str, float] = {}
        self._written: dict[str, tuple[float, str]] = {}
        self._total = 0.0
        if not typed or situation.case_hidden or situation.shouting:
            self._initial = Initial.SAYS_NOTHING
        else:
            self._initial = Initial.CAPITAL if typed[0].isupper() else Initial.SMALL

    def add_completions(self, prefix: str) -> None:
        for outlook in self._situation.outlooks:
            lexicon = outlook.language.lexicon
            self._add(outlook, matching.completions(lexicon, outlook.scores, prefix, self._initial))

    def add_repairs(self) -> None:
        typed, outlooks = self._typed, self._situation.outlooks
        if len(typed) < repair.SHORTEST or typed[-1] in folding.APOSTROPHES:
            return
        best = sorted(self._scores.values(), reverse=True)
        if self._total > _PLAUSIBLE and len(best) >= SLOTS:
            return
        to_beat = best[SLOTS] if len(best) > SLOTS else 0.0
        # A word of one language is no typo in another.
        native = [
            each
            for each in outlooks
            if len(outlooks) > 1 and each.language.frequency(typed) > _WELL_KNOWN
        ]
        for outlook in native or outlooks:
            language, _, scores, weight = outlook
            lexicon = language.lexicon
            words, chances = language.repairer.repairs(scores, typed, to_beat / weight)
            # Where the letters are in doubt, so is the context: it may hold slips as well.
            priors = scores.take(words)
            priors += _DOUBT_OF_CONTEXT * total(scores) * lexicon.unigram.take(words) * (priors > 0)
            self._add(outlook, matching.listed(lexicon, words, priors * chances, self._initial))

    def suggestions(self) -> dict[str, Suggestion]:
        """By spelling, best first."""
        worths = self._scores.copy()
        finished = folding.spelling(self._typed)
        if finished in worths and self._written[finished][1] == self._typed:
            worths[finished] *= _WORTH_OF_A_FINISHED_WORD
        return {
            spelling: Suggestion(self._written[spelling][1], self._scores[spelling] / self._total)
            for spelling in sorted(worths, key=worths.__getitem__, reverse=True)
        }

    def _add(self, outlook: Outlook, matches: Matches) -> None:
        language, document, _, weight = outlook
        situation, typed = self._situation, self._typed
        self._total += weight * matches.total
        taken = 0
        for word, form, score in matches.best_first():
            if self._blocks(form) or language.is_unconfirmed_slip(word, form, document):
                continue
            written = case.written(form, typed, sentence_start=situation.sentence_start)
            if situation.shouting and typed == typed.upper():
                written = written.upper()
            spelling, score = form.lower(), weight * score
            self._scores[spelling] = self._scores.get(spelling, 0.0) + score
            self._written[spelling] = max(self._written.get(spelling, (0.0, "")), (score, written))
            # One more than asked for, since a word's forms add up and may lift it a place.
            taken += written != typed
            if taken > self._count:
                return
