"""Plain text: as a whole, and as paragraphs."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from nextword_desktop.storage.decoding import UnreadableError, text_blocks

LARGEST = 128 * 2**20
"""For what has to be in memory at once: a web page, a Markdown file, a message."""
TOO_LARGE = f"it is larger than {LARGEST >> 20} MB"

_LINE_BREAK = re.compile(r"(?<=\S)[ \t]*+\n[ \t]*+(?=[^\W\d_])")


def whole_text(file: IO[bytes]) -> str:
    blocks, size = [], 0
    for block in text_blocks(file):
        blocks.append(block)
        if (size := size + len(block)) > LARGEST:
            raise UnreadableError(TOO_LARGE)
    return "".join(blocks)


def unwrapped(text: str) -> str:
    """A line that begins with a small letter goes on from the one before."""
    return _LINE_BREAK.sub(lambda gap: " " if text[gap.end()].islower() else "\n", text)


def paragraphs(texts: Iterable[str]) -> Iterator[str]:
    """The lines that are not blank, without the space around them."""
    for text in texts:
        yield from filter(None, map(str.strip, text.splitlines()))
