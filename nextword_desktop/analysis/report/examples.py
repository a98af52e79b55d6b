"""A few lines of a source as they were written, as they were cleaned, and as they were counted."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import regex

from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import Tokenizer, is_word
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource

_SHOWN = 3
_CANDIDATES = 40
_LONGEST = 200
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)*")
_BREAKS = regex.compile(r"·(?: ·)+")


class ExampleRow(NamedTuple):
    source: str
    written: str
    cleaned: str
    counted: str


def examples(
    source: TextSource, selection: Selection, tokenizer: Tokenizer, *, show_profanity: bool
) -> list[ExampleRow]:
    shown: Callable[[str], str] = str if show_profanity else _masked

    def awkwardness(pair: tuple[str, str]) -> tuple[bool, ...]:
        start = pair[0].strip()[: 2 * _LONGEST]
        return pair[0] == pair[1], shown(start) != start, not 40 <= len(start) <= _LONGEST

    rows = []
    for pair in sorted(selection.examples(source, _CANDIDATES), key=awkwardness)[:_SHOWN]:
        written, cleaned = (
            unicodedata.normalize("NFC", line.strip()[: 2 * _LONGEST]) for line in pair
        )
        lines = (written, cleaned, _as_counted(cleaned, tokenizer))
        rows.append(ExampleRow(source.name, *(_shortened(shown(line)) for line in lines)))
    return rows


def _as_counted(line: str, tokenizer: Tokenizer) -> str:
    tokens = (folding.spelling(each) if is_word(each) else "·" for each in tokenizer.tokens(line))
    return _BREAKS.sub("·", " ".join(tokens)).strip("· ")


def _masked(line: str) -> str:
    blocks = ProfanityFilter().blocks
    return _LETTERS.sub(lambda word: "▒" * len(word[0]) if blocks(word[0]) else word[0], line)


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST else line[:_LONGEST].rsplit(" ", 1)[0] + " …"
