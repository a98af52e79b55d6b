"""The predictor that the window, the command line and the library share."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.neural import installed
from nextword_desktop.predict import phrases
from nextword_desktop.predict.counting import Teacher
from nextword_desktop.predict.ensemble import Ensemble
from nextword_desktop.predict.habit import Habit
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.ngram_counts import NgramCounts
from nextword_desktop.predict.phrases import Phrase
from nextword_desktop.predict.ranking import SLOTS, Ranking, Situation, Suggestion
from nextword_desktop.predict.sources.document import Document
from nextword_desktop.predict.sources.learned import Personal
from nextword_desktop.predict.sources.neural import NeuralSource
from nextword_desktop.storage import paths
from nextword_desktop.text import folding
from nextword_desktop.text.accept import needs_space_before
from nextword_desktop.text.cursor import Spot, chunk_before, last_chunks, locate
from nextword_desktop.text.gate import withheld_text
from nextword_desktop.text.tokenizer import is_word, starts_sentence

LONGEST_TEXT = 20_000_000
_RARE = 2e-5
_LONGEST_CHUNK = 120


class Predictor:
    """Suggests the next word, or the rest of the one being typed. Use it from one thread."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        language: str | Sequence[str] = "en",
        filter_profanity: bool = True,
        allowed_words: Iterable[str] = (),
        repair: bool = True,
        neural: bool = False,
        mixed_with: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        """Open the file `model`, or else the shipped models of one or more languages.

        `mixed_with` names more model files, and `neural` adds the installed neural model.
        """
        files = _shipped_models(language) if model is None else [Path(model)]
        self.languages = [Language(file) for file in (*files, *map(Path, mixed_with))]
        self.english = next((each for each in self.languages if each.code == "en"), None)
        """The one that the neural model can join."""
        self.neural_size = 0
        if neural and self.english:
            self._load_neural(self.english)
        self.above = ""
        """Text before `before`, which only the neural model reads."""
        self.repair = repair
        """Whether to offer the words that a typo may have been meant for."""
        self.snippets: Mapping[str, str] = {}
        """Expansions, by abbreviations in small letters."""
        self.document = self.new_document()
        """Editors add the lines here that they do not pass as `before` and `after`."""
        self.set_filter(filter_profanity, allowed_words)
        self._place: tuple[Document, str, str, str] | None = None
        self._situation: Situation | None = None
        self._ensemble = Ensemble(self.languages)
        self._habit = Habit()
        self._tokenizer = self.languages[0].model.tokenizer
        self.leading = self.languages[0]
        """The language that the last text seemed to end in."""

    def set_filter(
        self, filter_profanity: bool, allowed_words: Iterable[str] = (), never: Iterable[str] = ()
    ) -> None:
        profanity = ProfanityFilter(allowed_words) if filter_profanity else None
        banned = self._banned = {
            folding.spelling(word) + end for word in never for end in ("", "'s")
        }

        @lru_cache(maxsize=10_000)
        def blocks(spelling: str) -> bool:
            return spelling in banned or (profanity is not None and profanity.blocks(spelling))

        self._blocks = blocks

    def use_neural(self, source: NeuralSource | None) -> None:
        """For a program that runs the neural model on a thread of its own."""
        if self.english and self.english.neural is not source:
            self.english.neural, self._situation = source, None

    @property
    def was_neural(self) -> bool:
        """Whether the neural model had a part in the last answer."""
        return self._situation is not None and self._situation.is_neural()

    def new_document(self) -> Document:
        """For an editor with several texts, which sets `document` to the one being typed in."""
        return Document((language.lexicon, language.reader) for language in self.languages)

    def predict(self, before: str, after: str = "", *, count: int = SLOTS) -> list[str]:
        """The best words to put at the cursor, given the text on either side of it."""
        return [suggestion.word for suggestion in self.rank(before, after, count=count)]

    def rank(self, before: str, after: str = "", *, count: int = SLOTS) -> list[Suggestion]:
        """As `predict`, with probabilities."""
        _check_length(len(before) + len(after))
        spot = locate(before, after)
        typed = spot.prefix
        situation = self._situation_at(before, after, spot)
        ranking = Ranking(situation, typed, count, self._blocks)
        ranking.add_completions(typed)
        if self.repair:
            ranking.add_repairs()
        found = ranking.suggestions()
        if len(found) < count and typed:
            self._fill(found, situation, before, typed, count)
        suggestions = list(found.values())
        expansion = self.snippets and self.snippets.get(folding.spelling(typed))
        if expansion and folding.spelling(expansion) not in self._banned:
            others = (each for each in suggestions if each.word != expansion)
            suggestions = [Suggestion(expansion, 1.0), *others]
        self._habit.note(typed, (each.word for each in suggestions[:SLOTS]))
        return suggestions[:count]

    def phrase(self, before: str, after: str = "", *, confidence: float | None = None) -> Phrase:
        """The next two to six words, if the chance that all are right is `confidence` or more."""
        return [Phrase(), *self.phrases(before, after, confidence=confidence)][-1]

    def phrases(
        self, before: str, after: str = "", *, confidence: float | None = None
    ) -> Iterator[Phrase]:
        """As `phrase`, from the shortest to the longest."""
        _check_length(len(before) + len(after))
        spot = locate(before, after)
        head = before[: len(before) - len(spot.prefix)]
        if not spot.prefix and needs_space_before(head, ""):
            return  # Whether a space comes next, or more of a number, is not known.
        yield from phrases.grow(
            self._situation_at(before, after, spot),
            lambda words, trust: self._size_up(head + words, trust),
            spot.prefix,
            self._blocks,
            self._habit,
            confidence,
        )

    def learn(self, text: str) -> None:
        """Learn the words and phrases of `text`, in memory, as if the user had just typed it."""
        _check_length(len(text))
        for _ in self.absorb(self._teacher.lesson(withheld_text(text), typed=True)):
            pass

    def absorb(self, lesson: NgramCounts) -> Iterator[bool]:
        """Take in a lesson step by step. Predictions can be asked for in between."""
        for language in self.languages:
            language.personal = language.personal or Personal(language.lexicon)
            for step in language.personal.absorb(lesson):
                self._situation = None
                yield step

    def forget_learned(self) -> None:
        self._situation = None
        for language in self.languages:
            language.personal = None

    def wants_capital(self, before: str) -> bool:
        """Whether a letter typed next would begin a sentence."""
        begins_word = not chunk_before(before).strip("\"'“„‘«([")
        return begins_word and starts_sentence(self.leading.context(last_chunks(before)))

    def is_one_word(self, before: str, after: str) -> bool:
        """Whether the letters around the cursor are one word, or two that touch."""
        prefix, tail, _ = locate(before, after)

        def frequency(word: str) -> float:
            return max(language.frequency(folding.normalise(word)) for language in self.languages)

        return bool(tail) and (
            len(tail) < 2 or frequency(prefix + tail) > 0 or frequency(tail) < _RARE
        )

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(language.code for language in self.languages)

    def _load_neural(self, english: Language) -> None:
        folder = installed.find(paths.user_folder())
        if folder is None:
            raise NextwordError(
                "The neural model is not installed. Run: nextword-cli neural install"
            )
        from nextword_desktop.neural.model import NeuralModel  # Its libraries are large.

        model = NeuralModel(folder)
        english.neural = NeuralSource(model.tokens, model.forecast, english.model.vocabulary)
        self.neural_size = model.installed.size()

    def _situation_at(self, before: str, after: str, spot: Spot) -> Situation:
        head = before[: len(before) - len(spot.prefix)] + after[: spot.overhang]
        rest = after[len(spot.tail) + spot.overhang :]
        place = self.document, head, rest, self.above
        if place != self._place:
            self._observe(head)
            self._place, self._situation = place, None
            # The word being typed is no evidence for itself.
            self.document.focus_on(head + rest)
        known = None if self.document.catch_up() else self._situation
        if known is None or known.lacks_words() or known.lacks_neural():
            known = self._situation = self._size_up(head)
            self.leading = known.leading.language
        return known

    def _observe(self, head: str) -> None:
        """If the text has grown by a word, note how well it had been predicted."""
        word = ""
        if self._place and head.startswith(old := self._place[1]):
            chunks = head[len(old) : len(old) + _LONGEST_CHUNK].split()
            tokens = self._tokenizer.recent_chunk_tokens(chunks[0]) if chunks else ()
            word = tokens[0] if tokens and is_word(tokens[0]) else ""
        self._habit.end_word(word)
        if word and self._situation and (self.leading.personal or len(self.languages) > 1):
            self._ensemble.observe(self._situation, word)

    def _size_up(self, head: str, trust: float | None = None) -> Situation:
        return self._ensemble.size_up(head, self.above, self.document.usages, trust)

    def _fill(
        self,
        found: dict[str, Suggestion],
        situation: Situation,
        before: str,
        typed: str,
        count: int,
    ) -> None:
        """Fill the empty slots with the words that share most of what was typed."""
        if typed[-1] in folding.APOSTROPHES:
            # "the dogs'" is finished.
            situation, typed = self._size_up(before + " "), " "
            self._situation = None
        for length in reversed(range(len(typed))):
            ranking = Ranking(situation, typed.strip(), count, self._blocks)
            ranking.add_completions(typed[:length])
            for spelling, suggestion in ranking.suggestions().items():
                found.setdefault(spelling, Suggestion(suggestion.word, 0.0))
            if len(found) >= count:
                return


def _shipped_models(language: str | Sequence[str]) -> list[Path]:
    codes = language.lower().replace(",", " ").split() if isinstance(language, str) else language
    shipped = paths.shipped_languages()
    for code in codes or [""]:
        if code not in shipped:
            raise NextwordError(
                f"There is no model for {code!r}. The languages are: {', '.join(shipped)}."
            )
    return [paths.shipped_model(code) for code in dict.fromkeys(codes)]


def _check_length(characters: int) -> None:
    if characters > LONGEST_TEXT:
        raise NextwordError(f"The text is longer than {LONGEST_TEXT:,} characters.")
