"""Reading a list of words and their scores, such as AFINN."""

import csv
import re
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.training.sources import find_sources

_MOST_CHARACTERS = 50_000_000
_SEPARATORS = "\t;|,"
_NUMBER = re.compile(r"[-+]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d)?|0?\d\.\d+e-\d+", re.I)


def read_word_scores(path: Path) -> dict[str, float]:
    """A word or phrase, then its score. Titles and headings above the first entry are skipped."""
    lines = {
        number: line
        for number, line in enumerate(_text(path).split("\n"), 1)
        if line.strip(f'{_SEPARATORS} "') and not line.startswith("# ")
    }
    # Whichever separator makes sense of the most lines. With a tie, a comma is a decimal comma.
    readings = (
        {number: _entry(line, separator) for number, line in lines.items()}
        for separator in f"{_SEPARATORS[:-1]} ,"
    )
    entries = max(readings, key=lambda reading: sum(map(bool, reading.values())))
    scores: dict[str, float] = {}
    for number, entry in entries.items():
        if entry:
            scores[entry[0]] = entry[1]
        elif scores:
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
    for block in sources[0].blocks():
        text += block
        if len(text) > _MOST_CHARACTERS:
            raise NextwordError(f"{path} is too large for a list of scores: the limit is 50 MB.")
    return text


def _entry(line: str, separator: str) -> tuple[str, float] | None:
    if separator == " ":
        cells = line.rsplit(maxsplit=1)
        # "good, 3" is left to the comma.
        cells = [] if cells[0].endswith(",") else cells
    else:
        cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
    word, score, *_ = [*filter(None, map(str.strip, cells)), "", ""]
    score = score.replace("−", "-").replace("–", "-")
    return (word, float(score.replace(",", "."))) if _NUMBER.fullmatch(score) else None
