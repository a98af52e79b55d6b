"""A few lines of a source as they were written, as they were cleaned, and as they were counted."""

import unicodedata
from collections.abc import Container
from typing import NamedTuple

import regex

from nextword_desktop.model import shipped
from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.text import folding, gate
from nextword_desktop.text.tokenizer import WITHHELD, Tokenizer, is_word
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource

_SHOWN = 3
_CANDIDATES = 40
_LONGEST = 200
_WORD = regex.compile(r"[\p{L}\d][\p{L}\p{M}\d]*(?:['’]\p{L}+)*")
_BREAKS = regex.compile(r"·(?: ·)+")


class ExampleRow(NamedTuple):
    source: str
    written: str
    cleaned: str
    counted: str


def examples(
    source: TextSource,
    selection: Selection,
    tokenizer: Tokenizer,
    shown: Container[str],
    *,
    show_profanity: bool,
) -> list[ExampleRow]:
    """`shown` are the spellings that the report may show. Any other could be a password."""
    is_profane = ProfanityFilter(selection.cleaning.language).blocks
    known = list(shipped.vocabularies([selection.cleaning.language]))

    def masked(written: str, cleaned: str) -> list[str]:
        counted = set(map(folding.spelling, _WORD.findall(cleaned)))

        def mask(match: regex.Match[str]) -> str:
            word = folding.spelling(match[0])
            was_cleaned_away = word not in counted and not shipped.unknown_words([word], known)
            is_safe = word in shown or word.isdigit() or was_cleaned_away
            is_shown = is_safe and (show_profanity or not is_profane(word))
            return match[0] if is_shown else "▒" * len(word)

        lines = [_withheld(written), _withheld(cleaned), _as_counted(cleaned, tokenizer)]
        return [_shortened(_WORD.sub(mask, line)) for line in lines]

    def awkwardness(lines: list[str]) -> tuple[bool, ...]:
        return lines[0] == lines[1], "▒" in lines[1], not 40 <= len(lines[0]) <= _LONGEST

    candidates = [
        masked(*(unicodedata.normalize("NFC", line.strip()[: 2 * _LONGEST]) for line in pair))
        for pair in selection.examples(source, _CANDIDATES)
    ]
    return [ExampleRow(source.name, *each) for each in sorted(candidates, key=awkwardness)[:_SHOWN]]


def _withheld(line: str) -> str:
    """Only what a cue announces: links and markup look like secrets too."""
    if not any(map(gate.announces_secret, line.split())):
        return line
    return next(gate.screen([line])).replace(WITHHELD, "▒▒▒")


def _as_counted(line: str, tokenizer: Tokenizer) -> str:
    tokens = (
        folding.spelling(each) if is_word(each) else "·"
        for each in tokenizer.tokens(_withheld(line))
    )
    return _BREAKS.sub("·", " ".join(tokens)).strip("· ")


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST else line[:_LONGEST].rsplit(" ", 1)[0] + " …"
