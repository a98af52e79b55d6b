"""The prose of Markdown: no code, quotations or front matter."""

import re
from collections.abc import Iterator
from typing import IO

from nextword_desktop.storage.readers import html
from nextword_desktop.storage.readers.plain import whole_text

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(?=\s*[\w-]+ ?[:=]).*?\n\1[ \t]*\n", re.S)


def read(file: IO[bytes]) -> Iterator[str]:
    from markdown_it import MarkdownIt  # Slow to import.

    body = _FRONT_MATTER.sub("", whole_text(file))
    yield html.prose(MarkdownIt().enable("table").render(body))
