"""What a spelling check is asked, and what it answers. This needs no numpy."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nextword_desktop.text.buffer import Place
from nextword_desktop.text.gate import screen

_FENCES = ("```", "~~~")
# Up to 400 chunks, and if the line has more, to the end of a sentence where there is one.
_PASSAGE = re.compile(r"(?:\s*+\S++){1,400}+$|(?:\s*+\S++){200,400}(?<=[.!?])|(?:\s*+\S++){400}")


class Passage(NamedTuple):
    """A line or a part of a long one. Its marks do not depend on where it is."""

    text: str
    screened: str
    """Its chunks as they left the gate, which has also seen the lines above."""


class Mark(NamedTuple):
    start: int
    end: int
    """In characters, within its passage."""
    suggestions: tuple[str, ...]
    """The best first, in the case of what they replace. There may be none."""
    is_word: bool
    """What is written is made of real words, but is likely not what was meant."""


def passages(lines: Iterable[str]) -> Iterator[tuple[Place, Passage]]:
    """All that are worth checking, each with where it begins. Blocks of code are not."""
    lines, in_code = list(lines), False
    for number, (line, screened) in enumerate(zip(lines, screen(lines), strict=True)):
        if line.lstrip().startswith(_FENCES):
            # Only an opening fence names a language, which helps when the lines begin in a block.
            in_code = not in_code or bool(line.strip("`~ \t"))
        elif screened and not in_code:
            chunks = screened.split()
            for part in _PASSAGE.finditer(line.rstrip()):
                count = len(part[0].split())
                yield Place(number, part.start()), Passage(part[0], " ".join(chunks[:count]))
                del chunks[:count]
