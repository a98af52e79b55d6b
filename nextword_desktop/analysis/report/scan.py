"""One pass over the sources, which leaves their words as ids, and a sample of their lines."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import START, Tokenizer, is_word
from nextword_desktop.training.resources import Resources
from nextword_desktop.training.tokenizing import TokenizerPool

LINE_END = 0
BREAK = 1
"""Stands for whatever is no word: punctuation, a number, a link. No phrase runs across it."""
FIRST_WORD = 2
MOST_WORDS = 250_000_000

# A text without line breaks is sampled in passages, which end with a sentence if they can.
_LONG_LINE = 2000
_PASSAGE = re.compile(rf".{{1,{_LONG_LINE}}}(?:[.!?] |$)|.{{1,{_LONG_LINE}}} |.{{1,{_LONG_LINE}}}")
# START alone does not tell a new line from a new sentence.
_NEW_LINE = "<line>"

Ids = NDArray[np.int32]
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Text:
    """What is known of one source. Blank lines, and the space around a line, are not counted."""

    name: str
    size: int
    characters: int
    longest_line: int
    words_per_line: Ids
    words: Ids
    """Each id once, beside its entry in `counts`."""
    counts: Counts
    sample: list[str]
    """Lines, or passages of long ones, in random order."""

    @property
    def total(self) -> int:
        return int(self.counts.sum())


@dataclass(frozen=True)
class Corpus:
    texts: list[Text]
    spellings: list[str]
    """For each id, the word in small letters."""
    counts: Counts
    ids: Ids
    """All of the text. It begins and ends with LINE_END."""


class Input(NamedTuple):
    name: str
    size: int
    blocks: Iterable[str]


class _Lines:
    """A source's lines. Each draws a lot, and the lowest lots stay in the sample."""

    def __init__(self, sample_size: int, seed: int) -> None:
        self.characters = self.longest = 0
        self.sample: list[str] = []
        self._sample_size = sample_size
        self._random = np.random.default_rng(seed)
        self._lots = np.empty(0)

    def add(self, lines: list[str]) -> None:
        self.characters += sum(map(len, lines))
        longest = max(map(len, lines))
        self.longest = max(self.longest, longest)
        if longest > _LONG_LINE:
            lines = [passage for line in lines for passage in _passages(line)]
        lots = np.concatenate([self._lots, self._random.random(len(lines))])
        lines = self.sample + lines
        kept = lots.argsort()[: self._sample_size]
        self._lots = lots[kept]
        self.sample = [lines[place] for place in kept.tolist()]


def _passages(line: str) -> list[str]:
    return [line] if len(line) <= _LONG_LINE else list(filter(str.strip, _PASSAGE.findall(line)))


class _Words:
    """Gathers the text, with one id for all forms of a word that differ in their capitals."""

    def __init__(self, tokens: dict[str, int]) -> None:
        self.ids = array("i", [LINE_END])
        self.spellings: defaultdict[str, int] = defaultdict(count(FIRST_WORD).__next__)
        self._tokens = tokens
        self._token_ids = array("i")
        self._total = 0

    def add(self, tokens: Ids) -> Ids:
        """Returns the number of words in each line. The first line's mark ends the last one."""
        new = list(islice(reversed(self._tokens), len(self._tokens) - len(self._token_ids)))
        self._token_ids.extend(map(self._id, reversed(new)))
        ids = np.frombuffer(self._token_ids, np.int32).take(np.roll(tokens, -1))
        are_words, are_ends = ids >= FIRST_WORD, ids == LINE_END
        self.ids.frombytes(ids[are_words | are_ends | np.roll(are_words, 1)].tobytes())
        words_so_far = are_words.cumsum()[are_ends]
        self._total += int(words_so_far[-1])
        if self._total > MOST_WORDS:
            raise NextwordError(
                f"A report takes at most {MOST_WORDS:,} words. Name fewer files, or sample them."
            )
        return np.array(np.diff(words_so_far, prepend=0), np.int32)

    def _id(self, token: str) -> int:
        if token == _NEW_LINE:
            return LINE_END
        return self.spellings[folding.spelling(token)] if is_word(token) else BREAK


def read(
    inputs: Sequence[Input], tokenizer: Tokenizer, sample_size: int, seed: int, *, parallel: bool
) -> Corpus:
    lines = [_Lines(sample_size, seed) for _ in inputs]

    def blocks() -> Iterator[tuple[int, str]]:
        for number, each in enumerate(inputs):
            for block in each.blocks:
                composed = unicodedata.normalize("NFC", block)
                if filled := list(filter(None, map(str.strip, composed.split("\n")))):
                    lines[number].add(filled)
                    yield number, "\n".join([*filled, ""])

    readers = TokenizerPool(tokenizer, Resources(), (_NEW_LINE, START), parallel=parallel)
    words = _Words(readers.numbers)
    words_per_line = [[np.empty(0, np.int32)] for _ in inputs]
    ends = np.full(len(inputs), len(words.ids))
    with closing(readers.read(blocks())) as streams:
        for number, tokens in streams:
            words_per_line[number].append(words.add(tokens))
            ends[number:] = len(words.ids)

    ids = np.frombuffer(words.ids, np.int32)
    texts, totals = [], np.zeros(FIRST_WORD + len(words.spellings), np.int64)
    for number, own_ids in enumerate(np.split(ids, ends[:-1])):
        used, counts = np.unique(own_ids[own_ids >= FIRST_WORD], return_counts=True)
        totals[used] += counts
        (name, size, _), own = inputs[number], lines[number]
        per_line = np.concatenate(words_per_line[number])
        texts.append(
            Text(name, size, own.characters, own.longest, per_line, used, counts, own.sample)
        )
    return Corpus(texts, [*[""] * FIRST_WORD, *words.spellings], totals, ids)
