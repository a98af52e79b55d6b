"""The edit that accepts a suggestion, and what the next key does to the space that it adds."""

from enum import Enum, auto
from typing import NamedTuple

from nextword_desktop.text.cursor import LINE_ENDS, Cursor, chunk_before, in_double_quotes
from nextword_desktop.text.folding import APOSTROPHES, continues, key
from nextword_desktop.text.tokenizer import DASH, OPEN_QUOTE, SYMBOL, pieces

_HUGS_WORD = ".,;:!?)]}…'’”»-/"
_GAPS = " \u00a0\u202f"


class Space(Enum):
    """Where the space before the cursor came from, just after a suggestion was accepted."""

    NONE = auto()
    ADDED = auto()
    STEPPED_OVER = auto()


class Edit(NamedTuple):
    """Replace text around the cursor. Offsets count characters from the cursor."""

    start: int
    end: int
    text: str
    step: int = 0
    """How far beyond the new text the cursor ends up."""
    space: Space = Space.NONE


def accept(cursor: Cursor, word: str, *, auto_space: bool = True, one_word: bool = False) -> Edit:
    """The edit that puts `word` at the cursor.

    `one_word` says that the letters on both sides of the cursor are known to be a single word.
    Otherwise those after it go only if `word` accounts for them.
    """
    before, after, head, prefix, tail, _ = cursor
    if prefix.endswith(tuple(APOSTROPHES)) and not continues(word, prefix):
        head, prefix, tail = before, "", ""  # "the dogs'" was finished, and `word` is the next one.
    start = len(head) - len(before)
    end = max(start, len(tail) if one_word or _covers(word, prefix, tail) else 0)
    if not auto_space:
        return Edit(start, end, word)

    text = " " + word if needs_space_before(head, prefix) else word
    rest = after[end:]
    if rest and rest[0] in _GAPS:
        return Edit(start, end, text, 1, Space.STEPPED_OVER)
    if _hugs(rest, head):
        return Edit(start, end, text)
    return Edit(start, end, text + " ", 0, Space.ADDED)


def follow_up(before: str, typed: str, space: Space) -> Edit | None:
    """What `typed` does right after an accepted word, or None if it is an ordinary key."""
    if space is Space.NONE or not typed:
        return None
    if typed == " ":
        return Edit(0, 0, "")
    hugs = typed in _HUGS_WORD or (typed == '"' and in_double_quotes(before))
    if space is Space.ADDED and (hugs or typed in LINE_ENDS or typed == "\t"):
        return Edit(-1, 0, typed)
    if space is Space.STEPPED_OVER and hugs:
        return Edit(-1, -1, typed)
    return None


def _covers(word: str, prefix: str, tail: str) -> bool:
    whole, tail = key(word), key(tail)
    rest = whole[len(key(prefix)) :]
    return rest.startswith(tail) or rest.endswith(tail)


def needs_space_before(head: str, prefix: str) -> bool:
    chunk = chunk_before(head)
    last = [piece.token for piece in pieces(chunk)][-1:]
    if not last:
        return False
    if prefix:
        # The writer chose to begin the word there, but none follows these without a space.
        return last[0] in (",", ".", ";", "!", "?") and len(chunk) > 1
    if last[0] == SYMBOL:
        # An opening "*" or "<" hugs the word, a closing one does not.
        return any(map(str.isalnum, chunk))
    if last[0] == DASH:
        return not chunk[0].isalnum()
    return last[0] not in (OPEN_QUOTE, "(", "-", "/")


def _hugs(rest: str, head: str) -> bool:
    """Whether the text after the word is punctuation that belongs right against it."""
    if not rest or (rest[0].isspace() and rest[0] != "\t"):
        return False
    if rest[0] in "\"'":
        opens_quotation = rest[1:2].isalnum() and not in_double_quotes(head)
        return not opens_quotation
    if rest[0] in "*_`":
        return not rest.lstrip("*_`")[:1].isalnum()
    return rest[0] in _HUGS_WORD + "\t—–>"
