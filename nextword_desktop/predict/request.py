"""What a predictor is asked, and what it answers. This needs no numpy, so a window can use it."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple, Self

from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.storage.settings import Settings, Snippet
from nextword_desktop.text import folding
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.profile import Profile

SLOTS = 3


@dataclass(frozen=True)
class Options:
    """What stays the same from one request to the next."""

    filter_profanity: bool = True
    allowed_words: tuple[str, ...] = ()
    never_words: tuple[str, ...] = ()
    repair: bool = True
    snippets: tuple[Snippet, ...] = ()
    skip_passed_over: bool = False
    confidence: float | None = None
    """The least chance that all the words of a phrase are right."""
    variety: str = ""
    """Of English: US or GB. With neither, both are right, and suggestions follow the document."""
    ignored_words: frozenset[str] = frozenset()
    """Stems that the spelling check leaves alone."""
    spelling_languages: tuple[str, ...] | None = None
    """Those whose mistakes are marked, if not all."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        names = (each.name for each in fields(cls) if hasattr(settings, each.name))
        return cls(**{name: getattr(settings, name) for name in names})

    @cached_property
    def blocks(self) -> Callable[[str, str], bool]:
        """Whether a spelling is never to be offered in a language."""
        banned, is_on = self._banned, self.filter_profanity
        filter_for = cache(partial(ProfanityFilter, allowed=self.allowed_words))
        return lru_cache(maxsize=10_000)(
            lambda word, code: word in banned or (is_on and filter_for(code).blocks(word))
        )

    @cached_property
    def expansions(self) -> dict[str, str]:
        wanted = (each for each in self.snippets if folding.spelling(each.text) not in self._banned)
        return {each.abbreviation: each.text for each in wanted}

    @cached_property
    def _banned(self) -> set[str]:
        return {folding.spelling(word) + end for word in self.never_words for end in ("", "'s")}


class Request(NamedTuple):
    cursor: Cursor
    options: Options
    slots: int = SLOTS
    wants_phrase: bool = False
    wants_hints: bool = False
    """For the answer's `letters`, `wants_capital` and `one_word`."""
    above: str = ""
    """The text before the cursor's, which only the neural model reads."""
    passed_over: frozenset[str] = frozenset()
    """The spellings that were offered for fewer letters of this word."""
    types_past: float = 1.0
    """How often this writer types on although the word is on offer."""
    may_fill_gap: bool = True
    """Not once the writer has put a word in front of the text after the cursor, and gone on."""


class Suggestion(NamedTuple):
    word: str
    probability: float
    """Among the words that fit what was typed; 0 for a word that only fills an empty slot."""


class Phrase(NamedTuple):
    words: tuple[str, ...] = ()
    """The first one is the word being typed, if one is begun."""
    probability: float = 0.0


class Answer(NamedTuple):
    request: Request
    suggestions: list[Suggestion]
    phrase: Phrase = Phrase()
    language: str = ""
    profile: Profile = Profile()
    is_neural: bool = False
    is_provisional: bool = False
    """The neural model ran out of time, so the same request may get another answer."""
    letters: str = ""
    """The likeliest to be typed next."""
    wants_capital: bool = False
    """Whether a letter typed next would begin a sentence."""
    one_word: bool = False
    """Whether the letters around the cursor are one word, and not two that touch."""

    @property
    def words(self) -> list[str]:
        return [suggestion.word for suggestion in self.suggestions]
