"""The text that the neural model reads before a word. It depends on nothing but that text."""

import re
from functools import lru_cache
from typing import NamedTuple

from nextword_desktop.text.accept import needs_space_before
from nextword_desktop.text.gate import (
    DOUBTFUL_CHUNKS,
    WITHHELD,
    announces_secret,
    looks_secret,
    screen,
)

_LEAST_CHARACTERS = 2400
# The start moves in long steps, since the model has to read everything again when it does.
_STEP = 1200
_SHORTEST_SECRET = 6
_QUANTITY = re.compile(r"\W?\d[\d.,:]*(?:[a-zA-Z]{1,2}|(?:-[a-z]+)+)\W*")
_STRAIGHT = str.maketrans("’‘“”", "''\"\"")


class Prompt(NamedTuple):
    text: str
    spaced: bool
    """Whether a space comes before the word. It is part of the word's first token."""


def safe_cut(cursor: int) -> int:
    """Leaving out the text before this changes no prompt from `cursor` on."""
    return _start(cursor - _STEP)


def prompt_before(head: str) -> Prompt:
    """The model copies from what it reads, so whatever may be a secret is blanked."""
    start = _start(len(head))
    # The stop keeps an empty last line.
    plain = f"{head[start:]}.".translate(_STRAIGHT).splitlines()
    plain[-1] = plain[-1].removesuffix(".")
    # The word "password" may be just before the cut.
    _, *lines = map(str.split, screen(["password" if start else "", *plain]))
    if len(lines[-1]) < DOUBTFUL_CHUNKS:
        lines[-1] = plain[-1].split()
    for number, chunks in enumerate(lines):
        doubtful = 0
        for place, chunk in enumerate(chunks):
            stand_in, announces = _screen(chunk)
            # The words just typed have to be read, and nothing can copy them yet.
            is_fresh = number == len(lines) - 1 and place + doubtful > len(chunks)
            chunks[place] = "***" if doubtful > 0 and not is_fresh else stand_in
            doubtful = DOUBTFUL_CHUNKS if announces else doubtful - 1
    if start:
        del lines[0][: DOUBTFUL_CHUNKS + 1]
    spaced = bool(lines[-1]) and (head[-1].isspace() or needs_space_before(head, ""))
    return Prompt("\n".join(map(" ".join, lines)), spaced)


def _start(cursor: int) -> int:
    return max(cursor - _LEAST_CHARACTERS, 0) // _STEP * _STEP


@lru_cache(maxsize=4000)
def _screen(chunk: str) -> tuple[str, bool]:
    if chunk.startswith(WITHHELD):
        return "***", announces_secret(chunk)
    if len(chunk) < _SHORTEST_SECRET or not looks_secret(chunk) or _QUANTITY.fullmatch(chunk):
        return chunk, announces_secret(chunk)
    return "@you" if chunk[0] == "@" else "***", announces_secret(chunk)
