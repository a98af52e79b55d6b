"""How often the word that was meant is among the three, for real misspellings and seeded slips."""

import random
import re
import string
from collections.abc import Iterator
from pathlib import Path

from nextword_desktop import Predictor

Case = tuple[str, str]
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_LONG_WORD = re.compile(r"(?<![^\s(\"“])[A-Za-z]{7,9}(?![\w'’@])")
_TYPED = 6


def misspellings(path: Path) -> list[Case]:
    """Each line of the file is a misspelling, a tab and the word."""
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [(typo, word) for typo, word in rows]


def slips_in_text(paths: list[Path], seed: int = 1) -> Iterator[Case]:
    """For every word of 7 to 9 letters: its line up to its sixth letter, with one slip."""
    rng = random.Random(seed)
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            for match in _LONG_WORD.finditer(line):
                yield line[: match.start()] + _with_slip(match[0], rng)[:_TYPED], match[0]


def _with_slip(word: str, rng: random.Random) -> str:
    while True:
        at = rng.randrange(_TYPED)
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        row = next(row for row in _ROWS if letter.lower() in row)
        place = row.index(letter.lower())
        neighbour = rng.choice(row[max(place - 1, 0) : place] + row[place + 1 : place + 2])
        swapped, doubled, missing = tail[0] + letter + tail[1:], 2 * letter + tail, tail
        any_letter = rng.choice(string.ascii_lowercase)
        slipped = head + rng.choice(
            [swapped, doubled, missing, neighbour + tail, any_letter + tail]
        )
        if slipped[:_TYPED].lower() != word[:_TYPED].lower():
            return slipped


def misses(predictor: Predictor, cases: list[Case]) -> list[Case]:
    return [
        (text, word)
        for text, word in cases
        if word.lower() not in map(str.lower, predictor.predict(text))
    ]


def typos(texts: Path) -> None:
    predictor = Predictor()
    files = sorted(texts.glob("dev/en/*.txt"))
    slipped = list(slips_in_text(files))
    for name, cases in (
        ("misspellings typed whole", misspellings(texts / "dev" / "typos.tsv")),
        ("one slip in six letters", slipped),
        (
            "  words that the model has",
            [case for case in slipped if predictor.languages[0].frequency(case[1])],
        ),
        (
            "  all words, with no slip",
            [(text[:-_TYPED] + word[:_TYPED], word) for text, word in slipped],
        ),
    ):
        print(f"{name:<27}{1 - len(misses(predictor, cases)) / len(cases):8.1%} of {len(cases):,}")
