"""The text that the neural model reads before a word. It depends on nothing but that text."""

from typing import NamedTuple

from nextword_desktop.text.accept import needs_space_before
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS, screen_prompt

_LEAST_CHARACTERS = 2400
# The start moves in long steps, since the model has to read everything again when it does.
_STEP = 1200
STRAIGHT = str.maketrans("’‘“”", "''\"\"")

Branch = tuple[int, ...]
"""Some tokens that may come after a prompt."""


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
    plain = f"{head[start:]}.".translate(STRAIGHT).splitlines()
    plain[-1] = plain[-1].removesuffix(".")
    # The word "password" may be just before the cut.
    _, *lines = screen_prompt(["password" if start else "", *plain])
    if start:
        del lines[0][: DOUBTFUL_CHUNKS + 1]
    spaced = bool(lines[-1]) and (head[-1].isspace() or needs_space_before(head))
    return Prompt("\n".join(map(" ".join, lines)), spaced)


def _start(cursor: int) -> int:
    return max(cursor - _LEAST_CHARACTERS, 0) // _STEP * _STEP
