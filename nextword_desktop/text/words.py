"""What a word is for counting, selecting and deleting. The tokenizer decides."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse

import regex

from nextword_desktop.text.buffer import Change
from nextword_desktop.text.tokenizer import EMOJI, LONGEST_CHUNK, Piece, pieces

_CHUNK = re.compile(r"\S+")
_CHUNK_BEFORE = regex.compile(r"(?r)\S*+\s*+")


def count_words(text: str) -> int:
    chunks = text.split()
    others = list(filterfalse(str.isalpha, chunks))
    return len(chunks) - len(others) + sum(map(_count_in_chunk, others))


def words_added(change: Change, old_lines: list[str]) -> int:
    """Negative if there are fewer now. Only the surroundings of the change are read."""
    start, end = change.start.column, change.removed.end_from(change.start).column
    # A chunk that reaches further is one word, however much of it is seen.
    reach = LONGEST_CHUNK + 1
    head = re.split(r"\s", old_lines[0][max(start - reach, 0) : start])[-1]
    tail = re.split(r"\s", old_lines[-1][end : end + reach], maxsplit=1)[0]
    old, new = (count_words(head + span.text() + tail) for span in change[1:])
    return new - old


def word_at(line: str, column: int) -> tuple[int, int]:
    """The word that touches `column`; failing that a mark, or else the white space."""
    start, end, touching = column, len(line), []
    for piece in _pieces_around(line, column):
        if piece.end < column:
            start = piece.end
        elif piece.start <= column:
            is_word = _is_word(piece.token, line[piece.start : piece.end])
            touching.append((is_word, piece.start, piece.end))
        else:
            end = piece.start
            break
    return max(touching)[1:] if touching else (start * (start < column), end)


def previous_start(line: str, column: int) -> int:
    """Where the word or mark before `column` begins."""
    start = 0
    for piece in _pieces_around(line, column):
        if piece.start >= column:
            break
        start = piece.start
    return start


def next_start(line: str, column: int) -> int:
    starts = (piece.start for piece in _pieces_around(line, column) if piece.start > column)
    return next(starts, len(line))


def _pieces_around(line: str, column: int) -> Iterator[Piece]:
    """From the last chunk that begins before `column` on, with their places in the line."""
    before = _CHUNK_BEFORE.match(line, 0, column)
    for chunk in _CHUNK.finditer(line, before.start() if before else 0):
        # What is invisible goes with the piece after it, so no chunk is without a start.
        found = list(pieces(chunk[0])) or [Piece("", 0, len(chunk[0]))]
        for index, (token, start, end) in enumerate(found):
            yield Piece(token, chunk.start() + start * bool(index), chunk.start() + end)


def _count_in_chunk(chunk: str) -> int:
    if len(chunk) > LONGEST_CHUNK or chunk.rstrip(".,").isalnum():
        return 1
    return _count_pieces(chunk)


@lru_cache(maxsize=2000)
def _count_pieces(chunk: str) -> int:
    return sum(_is_word(token, chunk[start:end]) for token, start, end in pieces(chunk))


def _is_word(token: str, text: str) -> bool:
    """Numbers and addresses are words to a reader, though they are never suggested."""
    return token != EMOJI and any(map(str.isalnum, text))
