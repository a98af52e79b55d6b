"""What stands around the cursor: the word being typed, and what came before it."""

from typing import NamedTuple, Self

import regex

from nextword_desktop.text.folding import APOSTROPHES
from nextword_desktop.text.tokenizer import (
    CLOSE_QUOTE,
    LONGEST_CHUNK,
    OPEN_QUOTE,
    SYMBOL,
    is_word,
    pieces,
)

LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_CONTEXT_CHUNKS = 8
_COME_IN_PAIRS = (OPEN_QUOTE, CLOSE_QUOTE, SYMBOL)
_CHUNK_AT_END = regex.compile(r"(?r)\S*")
_CHUNK_AT_START = regex.compile(r"\S*")


class Cursor(NamedTuple):
    """The text on both sides of the cursor, and the word being typed in it."""

    before: str
    after: str
    head: str
    """All that comes before the word."""
    prefix: str
    """The word's letters before the cursor. A number or an address is never completed."""
    tail: str
    """Its letters after the cursor; empty unless there is a prefix."""
    rest: str
    """All that comes after the word."""

    @classmethod
    def at(cls, before: str, after: str = "") -> Self:
        prefix, tail, overhang = _locate(before, after)
        head = before[: len(before) - len(prefix)] + after[:overhang]
        return cls(before, after, head, prefix, tail, after[len(tail) + overhang :])


def chunk_before(before: str) -> str:
    match = _CHUNK_AT_END.match(before, max(0, len(before) - LONGEST_CHUNK - 1))
    return match[0] if match else ""


def chunk_after(after: str, longest: int | None = None) -> str:
    match = _CHUNK_AT_START.match(after, 0, longest)
    return match[0] if match else ""


def _locate(before: str, after: str) -> tuple[str, str, int]:
    """The prefix, the tail, and how much is left of a number or address that the cursor is in."""
    left = chunk_before(before)
    if not left:
        return "", "", 0
    right = chunk_after(after, LONGEST_CHUNK + 1) if after else ""
    chunk, cursor = left + right, len(left)
    if len(chunk) > LONGEST_CHUNK:
        return "", "", len(chunk_after(after))
    if not right and left.isalpha() and len(left) < 20:
        return left, "", 0
    for token, start, end in pieces(chunk):
        if start < cursor <= end and not is_word(token):
            return "", "", 0 if token in _COME_IN_PAIRS else end - cursor
        # "we'" is on its way to "we're", unless the apostrophe closes a quotation.
        apostrophe = cursor == end + 1 and left[-1] in APOSTROPHES and is_word(token)
        if start < cursor <= end or (apostrophe and not in_single_quotes(before[:-1])):
            return left[start:], chunk[cursor:end], 0
    return "", "", 0


def first_word(text: str, start: int) -> str:
    """The word that comes first from `start` on; empty if something else does."""
    chunk = "".join(text[start : start + LONGEST_CHUNK].split(maxsplit=1)[:1])
    token = chunk if chunk.isascii() and chunk.isalpha() else next(pieces(chunk), (SYMBOL,))[0]
    return token if is_word(token) else ""


def last_chunks(head: str) -> list[str]:
    """The last few chunks of the last line of `head`: all that an n-gram can see of it."""
    window = head[-LONGEST_CHUNK:]
    if not window or window[-1] in LINE_ENDS:
        return []
    return window.splitlines()[-1].split()[-_CONTEXT_CHUNKS:]


def first_chunks(rest: str, count: int) -> str:
    """So many from the first line of `rest`."""
    return " ".join("".join(rest[:LONGEST_CHUNK].splitlines()[:1]).split()[:count])


_SINGLE_QUOTE = regex.compile(r"(?r)(?P<opens>(?<!\w)['‘](?=\w))|(?<=\S)['’](?!\w)|\n")


def in_single_quotes(before: str) -> bool:
    match = _SINGLE_QUOTE.search(before[-2000:])
    return bool(match and match["opens"])
