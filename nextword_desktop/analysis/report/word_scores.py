"""Reading a list of words and their scores, such as AFINN."""

import csv
import re
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.training.sources import find_sources

_MOST_CHARACTERS = 50_000_000
_SEPARATORS = "\t;|,"
_NUMBER = re.compile(r"[-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+)(?:e\+?0*\d|e-\d+)?", re.I)
_HEADINGS = frozenset({"word", "term", "score", "value", "wort", "sana", "слово"})


def read_word_scores(path: Path) -> dict[str, float]:
    """A word or phrase, then its score. Titles and headings above the first entry are skipped."""
    lines = {
        number: line
        for number, line in enumerate(_text(path).split("\n"), 1)
        if line.strip(f'{_SEPARATORS} "') and not line.startswith("# ")
    }
    # Whichever separator makes sense of the most lines. With a tie, a comma is a decimal comma.
    readings = (
        {number: _cells(line, separator) for number, line in lines.items()}
        for separator in f"{_SEPARATORS[:-1]} ,"
    )
    rows = max(readings, key=lambda reading: sum(map(bool, map(_entry, reading.values()))))
    scores: dict[str, float] = {}
    under_headings = False
    for number, cells in rows.items():
        if entry := _entry(cells):
            scores[entry[0]] = entry[1]
        elif not scores and len(cells) > 1 and _HEADINGS.intersection(map(str.lower, cells)):
            under_headings = True
        elif scores or under_headings:
            raise NextwordError(
                f"Line {number} of {path} is not a word and a score: “{lines[number][:60]}”."
            )
    if not scores:
        raise NextwordError(f"{path} has no line with a word and then a score, as in “good,3”.")
    return scores


def _text(path: Path) -> str:
    sources = find_sources([path])
    if len(sources) > 1:
        raise NextwordError(f"{path} holds several files. Name the one with the scores.")
    text = ""
    for block in sources[0].raw_blocks():
        text += block
        if len(text) > _MOST_CHARACTERS:
            raise NextwordError(f"{path} is too large for a list of scores: the limit is 50 MB.")
    return text


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        cells = line.rsplit(maxsplit=1)
        # "good, 3" is left to the comma.
        return [] if cells[0].endswith(",") else cells
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
    return list(filter(None, map(str.strip, cells)))


def _entry(cells: list[str]) -> tuple[str, float] | None:
    """The first cell that is no number, and the number after it, or else the one before it."""
    numbers = list(map(_number, cells))
    word = numbers.index(None) if None in numbers else 0
    beside = numbers[word + 1 : word + 2] or numbers[word - 1 : word]
    return (cells[word], beside[0]) if beside and beside[0] is not None else None


def _number(cell: str) -> float | None:
    cell = cell.replace("−", "-").replace("–", "-").replace(",", ".")
    return float(cell) if _NUMBER.fullmatch(cell) else None
