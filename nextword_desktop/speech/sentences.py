"""Where the sentences of a line are. A line's end is always that of a sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from nextword_desktop.storage import paths
from nextword_desktop.text.tokenizer import START, Tokenizer

LONGEST_UTTERANCE = 200
"""In characters. A voice is given no more at once, so that it can begin soon."""

_CHUNK = re.compile(rf"\S{{1,{LONGEST_UTTERANCE}}}")
# No sentence is looked for further from the cursor, since a line may be very long.
_REACH = 2000


class Extent(NamedTuple):
    """A part of one line."""

    line: int
    start: int
    end: int


class Utterance(NamedTuple):
    text: str
    extent: Extent
    is_cut: bool
    """Its sentence goes on."""


def ends_sentence(chunk: str, language: str) -> bool:
    return not chunk[-1].isalnum() and START in _tokenizer(language).chunk_tokens(chunk)[-1:]


def sentence_at(line: str, column: int, language: str) -> tuple[int, int]:
    """The one that `column` is in, or else the one before it."""
    start, end, has_ended = column, column, True
    for chunk in _CHUNK.finditer(line, max(column - _REACH, 0), column + _REACH):
        if has_ended:
            if chunk.start() > column and start < end:
                break
            start = chunk.start()
        end, has_ended = chunk.end(), ends_sentence(chunk[0], language)
    return start, end


def utterances(lines: Sequence[str], language: str) -> Iterator[Utterance]:
    """The sentences, found as they are asked for. A long one is cut, at a comma if it has one."""
    for number, line in enumerate(lines):
        at = 0
        while first := _CHUNK.search(line, at):
            at, is_cut = _end_of_utterance(line, first.start(), language)
            yield Utterance(line[first.start() : at], Extent(number, first.start(), at), is_cut)


def _end_of_utterance(line: str, start: int, language: str) -> tuple[int, bool]:
    end = comma = 0
    for chunk in _CHUNK.finditer(line, start):
        if chunk.end() - start > LONGEST_UTTERANCE:
            return comma or end, True
        end = chunk.end()
        if ends_sentence(chunk[0], language):
            break
        if chunk[0][-1] in ",;:—":
            comma = end
    return end, False


@cache
def _tokenizer(language: str) -> Tokenizer:
    return Tokenizer(paths.profile(language.partition("-")[0]).abbreviations)
