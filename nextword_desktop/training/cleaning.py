"""Optional cleaning of a corpus. Links, addresses and handles are left as they are."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import regex

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.storage import paths
from nextword_desktop.text import case, folding
from nextword_desktop.text.tokenizer import is_word, pieces
from nextword_desktop.training.foreign import is_foreign

STEPS = ("duplicates", "retweets", "profanity", "foreign", "contractions", "accents")
GAP = "*"
"""Stands for a removed word, so that its neighbours do not become a phrase that nobody wrote."""

# The course's tweets have lost their handles, which leaves "RT :".
_RETWEET = re.compile(
    r"(?<![\w#@/'’-])(?:RT\b(?![-/'’]|\.\w)|(?i:rt|mt)(?= ?@\w| :))(?: *@\w+)*(?: *:(?![()DPp]))? *"
)
_LATIN_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_TO_ASCII = str.maketrans(
    dict(zip("øØłŁđĐðÐı‘’‚“”„«»–", 'oOlLdDdDi\'\'\'"""""-', strict=True))
    | {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
    | {"—": "--", "…": "..."}
)


@dataclass(frozen=True)
class Cleaning:
    steps: frozenset[str] = frozenset()
    language: str = "en"

    def __post_init__(self) -> None:
        if unknown := sorted(self.steps.difference(STEPS)):
            raise NextwordError(
                f"There is no cleaning step “{unknown[0]}”. Choose from {', '.join(STEPS)}, or all."
            )

    def line(self, line: str) -> str:
        """Empty if nothing is left."""
        return "".join(self.lines([line]))

    def lines(self, lines: list[str]) -> list[str]:
        """All steps but "duplicates". Lines with nothing left are dropped."""
        if "retweets" in self.steps:
            lines = [_without_retweet_marks(line) for line in lines]
        if self.steps - {"duplicates", "retweets"}:
            # Distinct chunks are few, and those that change are fewer.
            clean = _chunk_cleaner(self)
            chunks = set(" ".join(lines).split())
            changes = {chunk: new for chunk in chunks if (new := clean(chunk)) != chunk}
            lines = [_changed(line, changes) for line in lines]
        return list(filter(str.strip, lines))


def identity(line: str) -> str:
    """The same for lines that differ only in how their spaces and accents are coded."""
    return unicodedata.normalize("NFKC", line).strip()


def without_duplicates(batches: Iterable[list[str]]) -> Iterator[list[str]]:
    """Keeps the first of each line, and remembers 8 bytes of it."""
    seen = np.zeros(1, np.int64)
    for lines in batches:
        codes = np.fromiter(map(hash, map(identity, lines)), np.int64, len(lines))
        codes, firsts = np.unique(codes, return_index=True)
        places = seen.searchsorted(codes)
        new = seen.take(places, mode="clip") != codes
        seen = np.insert(seen, places[new], codes[new])
        yield [lines[index] for index in np.sort(firsts[new]).tolist()]


def _without_retweet_marks(line: str) -> str:
    return _RETWEET.sub("", line) if "rt" in (small := line.lower()) or "mt" in small else line


def _changed(line: str, changes: dict[str, str]) -> str:
    chunks = line.split()
    return (
        line
        if changes.keys().isdisjoint(chunks)
        else " ".join(map(changes.get, chunks, chunks, strict=True))
    )


@lru_cache(maxsize=1)
def _chunk_cleaner(cleaning: Cleaning) -> Callable[[str], str]:
    steps, language = cleaning.steps, cleaning.language
    profanity = ProfanityFilter(language)

    def clean_word(word: str) -> str:
        if "profanity" in steps and profanity.blocks(word):
            return GAP
        if "foreign" in steps and is_foreign(word, language):
            return GAP
        return _expanded(word, language) if "contractions" in steps else word

    @lru_cache(maxsize=300_000)
    def clean(chunk: str) -> str:
        for token, start, end in reversed(list(pieces(chunk))):
            if is_word(token):
                chunk = chunk[:start] + clean_word(chunk[start:end]) + chunk[end:]
        return _without_accents(chunk) if "accents" in steps and not chunk.isascii() else chunk

    return clean


def _without_accents(text: str) -> str:
    """Other scripts have no ASCII form, and keep their marks: й is not и."""
    bare = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_TO_ASCII)


@cache
def _contractions(language: str) -> dict[str, str]:
    entries = (entry.split("=") for entry in paths.profile(language).contractions)
    return {short: full.replace("+", " ") for short, full in entries}


def _expanded(word: str, language: str) -> str:
    spelling = folding.spelling(word)
    if "'" not in spelling:
        return word
    contractions = _contractions(language)
    if full := contractions.get(spelling):
        return full.upper() if word.isupper() else case.written(full, word[0], sentence_start=False)
    for short, full in contractions.items():
        ending = short.removeprefix("*")
        if ending != short and spelling.endswith(ending) and spelling != ending:
            stem = _expanded(word[: -len(ending)], language)
            return f"{stem} {full.upper() if word.isupper() else full}"
    return word
