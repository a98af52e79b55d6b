"""Ranking, case, typo repair and filtering: all that happens once, after the sources are mixed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from nextword_desktop.predict.language import Language, Mix
from nextword_desktop.predict.matching import Initial, Matches
from nextword_desktop.predict.sources.cache_model import CacheModel
from nextword_desktop.predict.typos import repair
from nextword_desktop.text import case, folding

SLOTS = 3
# Letters that begin words at least this likely here are taken to be meant.
_PLAUSIBLE = 3e-5
_PLAUSIBLE_IF_SHORT = 4e-6
_LONG = 5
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
    document: CacheModel
    mix: Mix
    weight: float
    """Turns a score into a probability among all languages."""


@dataclass(frozen=True)
class Situation:
    """Everything that stays the same while one word is typed."""

    outlooks: list[Outlook]
    leading: Outlook
    sentence_start: bool
    case_hidden: bool
    shouting: bool

    def lacks_words(self) -> bool:
        """Reading another document, or more of this one, can bring words that have no score yet."""
        return any(len(each.mix.scores) != len(each.language.lexicon) for each in self.outlooks)

    def id_of(self, word: str) -> int:
        return self.leading.language.lexicon.id_of(word, self.case_hidden)

    def is_neural(self) -> bool:
        return any(each.mix.is_neural for each in self.outlooks)

    def lacks_neural(self) -> bool:
        return any(each.mix.lacks_neural for each in self.outlooks)


class Ranking:
    """Gathers the words for one state of the word being typed."""

    def __init__(
        self, situation: Situation, typed: str, count: int, blocks: Callable[[str], bool]
    ) -> None:
        self._situation, self._typed, self._blocks = situation, typed, blocks
        self._count = max(count, SLOTS)
        self._scores: dict[str, float] = {}
        self._forms: dict[str, str] = {}
        self._finished = folding.spelling(typed)
        self.total = 0.0
        """The probability of all the words that fit."""
        if not typed or situation.case_hidden or situation.shouting:
            self._initial = Initial.SAYS_NOTHING
        else:
            self._initial = Initial.CAPITAL if typed[0].isupper() else Initial.SMALL

    def add_completions(self, prefix: str) -> None:
        for outlook in self._situation.outlooks:
            matcher = outlook.language.matcher
            self._add(outlook, matcher.completions(outlook.mix.scores, prefix, self._initial))

    def add_repairs(self) -> None:
        typed, outlooks = self._typed, self._situation.outlooks
        if len(typed) < repair.SHORTEST or typed[-1] in folding.APOSTROPHES:
            return
        if self.total > (_PLAUSIBLE if len(typed) >= _LONG else _PLAUSIBLE_IF_SHORT):
            return
        best = sorted(
            (score for key, score in self._scores.items() if key != self._finished), reverse=True
        )
        to_beat = best[SLOTS - 1] if len(best) >= SLOTS else 0.0
        # A word of one language is no typo in another.
        if len(outlooks) > 1:
            native = max(outlooks, key=lambda each: each.language.frequency(typed))
            outlooks = [native] if native.language.frequency(typed) > _WELL_KNOWN else outlooks
        for outlook in outlooks:
            language, _, mix, weight = outlook
            lexicon, scores = language.lexicon, mix.scores
            words, chances = language.repairer.repairs(scores, typed, to_beat / weight)
            # Where the letters are in doubt, so is the context: it may hold slips as well.
            priors = scores.take(words)
            priors += (
                _DOUBT_OF_CONTEXT
                * language.level(scores)
                * lexicon.unigram.take(words)
                * (priors > 0)
            )
            self._add(outlook, language.matcher.listed(words, priors * chances, self._initial))

    def suggestions(self) -> dict[str, Suggestion]:
        """By spelling, best first."""
        worths = scores = self._scores
        if self._finished in scores and self._written(self._finished) == self._typed:
            worths = {**scores, self._finished: scores[self._finished] * _WORTH_OF_A_FINISHED_WORD}
        return {
            spelling: Suggestion(self._written(spelling), scores[spelling] / self.total)
            for spelling in sorted(worths, key=worths.__getitem__, reverse=True)
        }

    def _add(self, outlook: Outlook, matches: Matches) -> None:
        language, document, _, weight = outlook
        known, scores = language.lexicon.known, self._scores
        self.total += weight * matches.total
        wanted = self._count
        for described, score in matches.best_first():
            word, form, spelling, _ = described
            if self._blocks(spelling) or (
                word >= known and language.is_unconfirmed_slip(described, document)
            ):
                continue
            score *= weight
            before = scores.get(spelling, 0.0)
            scores[spelling] = before + score
            if score > before:
                self._forms[spelling] = form
            # The word that is typed in full may not count.
            wanted -= spelling != self._finished
            if not wanted:
                return

    def _written(self, spelling: str) -> str:
        situation, typed = self._situation, self._typed
        if situation.shouting and typed == typed.upper():
            return case.written(self._forms[spelling], typed, sentence_start=False).upper()
        return case.written(self._forms[spelling], typed, sentence_start=situation.sentence_start)
