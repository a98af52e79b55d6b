"""The edit that accepts a suggestion, and the spaces that come and go by themselves."""

import re
from enum import Enum, auto
from typing import NamedTuple

from nextword_desktop.text.cursor import LINE_ENDS, Cursor, chunk_after, chunk_before
from nextword_desktop.text.folding import APOSTROPHES, continues, key
from nextword_desktop.text.pairs import QUOTES, closes
from nextword_desktop.text.profile import Profile
from nextword_desktop.text.tokenizer import DASH, OPEN_QUOTE, SYMBOL, pieces

_HUGS_WORD = ".,;:!?)]}…-/"
# Signs of an address, a file name or a path, and the marks that carry one on.
_IN_NAME = re.compile(r"[@/\\]|[^\W\d][._]\w")
_CONTINUES_NAME = "@_\\"
_GAPS = " \u00a0\u202f"


class Space(Enum):
    """Where the space before the cursor came from, just after a suggestion was accepted."""

    NONE = auto()
    ADDED = auto()
    STEPPED_OVER = auto()


class Gap(Enum):
    """What comes free between a punctuation mark and a letter, on the on-screen keyboard."""

    NONE = auto()
    SPACE = auto()
    SENTENCE = auto()
    """A space and a capital."""


class Edit(NamedTuple):
    """Replace text around the cursor. Offsets count characters from the cursor."""

    start: int
    end: int
    text: str
    step: int = 0
    """How far beyond the new text the cursor ends up."""
    space: Space = Space.NONE


def accept(
    cursor: Cursor, word: str, profile: Profile, *, auto_space: bool = True, one_word: bool = False
) -> Edit:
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

    rest = after[end:]
    is_suffix = word in profile.suffixes and head.endswith(profile.suffix_mark)
    text = " " + word if needs_space_before(head, prefix, rest) and not is_suffix else word
    if rest and rest[0] in _GAPS:
        return Edit(start, end, text, 1, Space.STEPPED_OVER)
    if _hugs(rest, head + text, profile):
        return Edit(start, end, text)
    return Edit(start, end, text + " ", 0, Space.ADDED)


def follow_up(before: str, typed: str, space: Space, profile: Profile) -> Edit | None:
    """What `typed` does right after an accepted word, or None if it is an ordinary key."""
    if space is Space.NONE or not typed:
        return None
    if typed == " ":
        return Edit(0, 0, "")
    hugs = typed in _HUGS_WORD or closes(before, typed, profile)
    hugs = hugs or (typed in _CONTINUES_NAME and bool(_IN_NAME.search(chunk_before(before[:-1]))))
    if space is Space.ADDED and (hugs or typed in LINE_ENDS or typed == "\t"):
        return Edit(-1, 0, typed)
    if space is Space.STEPPED_OVER and hugs:
        return Edit(-1, -1, typed)
    return None


def gap_after(before: str, profile: Profile) -> Gap:
    """Nothing comes free in a number, an address or initials."""
    chunk = chunk_before(before)
    word = chunk.rstrip(".?!,;")
    if word in ("", chunk) or _IN_NAME.search(word):
        return Gap.NONE
    if chunk[-1] in ",;":
        return Gap.SPACE
    if chunk[len(word) :] == ".":
        name = word.lstrip(QUOTES + "([").lower()
        if word[-1].isdigit() or name == "www" or (len(name) == 1 and word != "I"):
            return Gap.NONE
        if name in profile.abbreviations:
            return Gap.SPACE
    return Gap.SENTENCE


def _covers(word: str, prefix: str, tail: str) -> bool:
    whole, tail = key(word), key(tail)
    rest = whole[len(key(prefix)) :]
    return rest.startswith(tail) or rest.endswith(tail)


def needs_space_before(head: str, prefix: str = "", rest: str = "") -> bool:
    chunk = chunk_before(head)
    last = [piece.token for piece in pieces(chunk)][-1:]
    if not last:
        return False
    if prefix:
        # The writer chose to begin the word there, but no word follows these without a space.
        # After a stop, small letters go on with a name such as report.txt.
        is_name = prefix.islower() or _IN_NAME.search(chunk + "-" + prefix + chunk_after(rest, 99))
        return len(chunk) > 1 and (last[0] in ",;!?" or (last[0] == "." and not is_name))
    if chunk[-1] in QUOTES and not any(map(str.isalnum, chunk)):
        return False
    if last[0] == SYMBOL:
        # An opening "*" or "<" hugs the word, a closing one does not.
        return any(map(str.isalnum, chunk)) and chunk[-1] != "\\"
    if last[0] == DASH:
        return not chunk[0].isalnum()
    return last[0] not in (OPEN_QUOTE, "(", "-", "/")


def _hugs(rest: str, before: str, profile: Profile) -> bool:
    """Whether the text after the word is punctuation that belongs right against it."""
    if not rest or (rest[0].isspace() and rest[0] != "\t"):
        return False
    if rest[0] in QUOTES + "*_`~":
        return not rest.lstrip(rest[0])[:1].isalnum() or (
            rest[0] != "'" and closes(before, rest[0], profile)
        )
    return rest[0] in _HUGS_WORD + "\t—–>@\\"
