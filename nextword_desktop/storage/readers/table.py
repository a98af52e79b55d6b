"""The cells of a CSV or TSV file, each as a paragraph of its own."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from nextword_desktop.storage.decoding import UnreadableError, text_blocks
from nextword_desktop.storage.readers.plain import LARGEST

_DELIMITERS = "\t;|,"
_FIRST_LINES = 200
# A spreadsheet's note of its delimiter.
_DECLARATION = re.compile(r'"?sep=(.)"?\n')
_PASSWORD_HEADING = re.compile(r"(\w+[ _-]){0,2}(passw(or[dt])?|kennwort|salasana|пароль)", re.I)


def read(file: IO[bytes]) -> Iterator[str]:
    csv.field_size_limit(LARGEST)
    lines = chain.from_iterable(map(io.StringIO, text_blocks(file)))
    first = list(islice(lines, _FIRST_LINES))
    if declared := first and _DECLARATION.fullmatch(first[0]):
        delimiter, first = declared[1], first[1:]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regular_rows(first, each))
    rows = csv.reader(chain(first, lines), delimiter=delimiter, skipinitialspace=True)
    try:
        headings = next(rows, [])
        # A cell alone does not show that it is a secret.
        if len(headings) > 1 and any(map(_PASSWORD_HEADING.fullmatch, headings)):
            raise UnreadableError("it has a column of passwords")
        for row in chain([headings], rows):
            yield from (cell for cell in row if any(map(str.isalpha, cell)))
    except csv.Error as error:
        raise UnreadableError("a quotation mark in it is never closed") from error


def _regular_rows(lines: list[str], delimiter: str) -> int:
    """How many rows have the commonest number of cells, if that is more than one."""
    widths = Counter(map(len, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)))
    return max((rows for width, rows in widths.items() if width > 1), default=0)
