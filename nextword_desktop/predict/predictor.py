"""The predictor that the window, the command line and the library share."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.ngrams import NgramModel, Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.document import Document
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.matching import Initial, Matcher
from nextword_desktop.predict.profanity import ProfanityFilter
from nextword_desktop.predict.reader import Reader
from nextword_desktop.storage import paths
from nextword_desktop.text import case, folding
from nextword_desktop.text.cursor import Spot, chunk_before, last_chunks, locate
from nextword_desktop.text.tokenizer import CASE_HIDING, is_word, starts_sentence

SLOTS = 3
LONGEST_TEXT = 20_000_000


class Suggestion(NamedTuple):
    word: str
    probability: float
    """Among the words that fit what was typed; 0 for a word that only fills an empty slot."""


@dataclass(frozen=True)
class _Situation:
    """Everything that stays the same while one word is typed."""

    place: tuple[Document, str, str]
    """The document, and its text before and after the word."""
    scores: Vector
    sentence_start: bool
    case_hidden: bool
    shouting: bool


class Predictor:
    """Suggests the next word, or the rest of the one being typed. Use it from one thread."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        language: str = "en",
        filter_profanity: bool = True,
        allowed_words: Iterable[str] = (),
    ) -> None:
        """Open the file `model`, or else the shipped model of `language`."""
        if model is None and language not in paths.shipped_languages():
            shipped = ", ".join(paths.shipped_languages())
            raise NextwordError(
                f"There is no model for {language!r}. The languages are: {shipped}."
            )
        self.model = NgramModel(paths.shipped_model(language) if model is None else Path(model))
        self.set_filter(filter_profanity, allowed_words)
        self._lexicon = Lexicon(self.model)
        self._reader = Reader(self.model.tokenizer, self._lexicon)
        self._matcher = Matcher(self._lexicon)
        self._situation: _Situation | None = None
        self.document = self.new_document()
        """Editors add the lines here that they do not pass as `before` and `after`."""

    def set_filter(self, filter_profanity: bool, allowed_words: Iterable[str] = ()) -> None:
        self._profanity = ProfanityFilter(allowed_words) if filter_profanity else None

    def new_document(self) -> Document:
        """For an editor with several texts, which sets `document` to the one being typed in."""
        return Document(self._lexicon, self._reader)

    def predict(self, before: str, after: str = "", *, count: int = SLOTS) -> list[str]:
        """The best words to put at the cursor, given the text on either side of it."""
        return [suggestion.word for suggestion in self.rank(before, after, count=count)]

    def rank(self, before: str, after: str = "", *, count: int = SLOTS) -> list[Suggestion]:
        """As `predict`, with probabilities."""
        if len(before) + len(after) > LONGEST_TEXT:
            raise NextwordError(f"The text is longer than {LONGEST_TEXT:,} characters.")
        spot = locate(before, after)
        situation = self._situation_at(before, after, spot)
        found = self._completions(situation, spot.prefix, spot.prefix, count)
        if len(found) < count and spot.prefix:
            self._fill(found, situation, spot.prefix, count)
        return list(found.values())[:count]

    def wants_capital(self, before: str) -> bool:
        """Whether a letter typed next would begin a sentence."""
        begins_word = not chunk_before(before).strip("\"'“„‘«([")
        return begins_word and starts_sentence(self.model.tokenizer.context(last_chunks(before)))

    def is_one_word(self, before: str, after: str) -> bool:
        """Whether the letters around the cursor are one word, or two that touch."""
        prefix, tail, _ = locate(before, after)
        find = self.model.vocabulary.find
        if not tail or find(folding.normalise(prefix + tail)) != UNKNOWN_ID:
            return bool(tail)
        return len(tail) < 2 or self._lexicon.is_rare(folding.normalise(tail))

    def _situation_at(self, before: str, after: str, spot: Spot) -> _Situation:
        head = before[: len(before) - len(spot.prefix)] + after[: spot.overhang]
        rest = after[len(spot.tail) + spot.overhang :]
        situation = self._situation
        moved = situation is None or situation.place != (self.document, head, rest)
        if moved:
            # The word being typed is no evidence for itself.
            self.document.focus_on(head + rest)
        if self.document.catch_up() or moved or situation is None:
            situation = self._situation = self._size_up(head, rest)
        return situation

    def _size_up(self, head: str, rest: str) -> _Situation:
        tokens = self.model.tokenizer.context(last_chunks(head))
        context = self._lexicon.ids(tokens)
        scores = np.empty(len(self._lexicon), np.float32)
        model_context = [self._lexicon.model_id(word) for word in context]
        self.model.distribution(model_context, out=scores[: self._lexicon.known])
        self.document.mix_into(scores, context)
        shouting = len(tokens) > 2 and all(
            is_word(token) and case.is_shouted(token) for token in tokens[-2:]
        )
        return _Situation(
            (self.document, head, rest),
            scores,
            starts_sentence(tokens),
            tokens[-1] in CASE_HIDING,
            shouting,
        )

    def _completions(
        self, situation: _Situation, typed: str, prefix: str, count: int
    ) -> dict[str, Suggestion]:
        """The best words that begin with `prefix`, by spelling, written to suit `typed`."""
        if not typed or situation.case_hidden or situation.shouting:
            initial = Initial.SAYS_NOTHING
        else:
            initial = Initial.CAPITAL if typed[0].isupper() else Initial.SMALL
        matches = self._matcher.matches(situation.scores, prefix, initial)
        total = matches.total()
        found: list[Suggestion] = []
        finished: list[Suggestion] = []
        for word, form, score in matches.best_first():
            if not self._may_offer(word, form):
                continue
            written = case.written(form, typed, sentence_start=situation.sentence_start)
            if situation.shouting and typed == typed.upper():
                written = written.upper()
            # A word that is typed in full saves nothing, so it only takes a slot that is left.
            (finished if written == typed else found).append(Suggestion(written, score / total))
            # One more than asked for, since a word's forms add up and may lift it a place.
            if len(found) > count:
                break
        found.sort(key=lambda suggestion: -suggestion.probability)
        return {folding.spelling(each.word): each for each in found + finished}

    def _may_offer(self, word: int, form: str) -> bool:
        if self._profanity and self._profanity.blocks(form):
            return False
        if word < self._lexicon.known or not self._lexicon.is_likely_slip(word):
            return True
        return self.document.uses(self._lexicon.twins(word, form)) > 1

    def _fill(
        self, found: dict[str, Suggestion], situation: _Situation, typed: str, count: int
    ) -> None:
        """Fill the empty slots with the words that share most of what was typed."""
        if typed[-1] in folding.APOSTROPHES:
            # "the dogs'" is finished.
            _, head, rest = situation.place
            situation, typed = self._size_up(head + typed + " ", rest), " "
        for length in reversed(range(len(typed))):
            more = self._completions(situation, typed.strip(), typed[:length], count)
            for spelling, suggestion in more.items():
                found.setdefault(spelling, Suggestion(suggestion.word, 0.0))
            if len(found) >= count:
                return
