"""One pass over the sources, which leaves their words as ids, and a sample of their lines."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, groupby

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import Tokenizer, is_word

LINE_END = 0
BREAK = 1
"""Stands for whatever is no word: punctuation, a number, a link. No phrase runs across it."""
FIRST_WORD = 2
MOST_WORDS = 250_000_000

_MOST_CACHED_CHUNKS = 3_000_000
# A text without line breaks is sampled in passages, which end with a sentence if they can.
_LONG_LINE = 2000
_PASSAGE = re.compile(rf".{{1,{_LONG_LINE}}}(?:[.!?] |$)|.{{1,{_LONG_LINE}}} |.{{1,{_LONG_LINE}}}")
# Stands after each line, as a chunk of its own. No decoded text holds a lone surrogate.
_LINE_END_CHUNK = "\ud800"

Ids = NDArray[np.int32]
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Text:
    """What is known of one source. Blank lines are not counted."""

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


class _ChunkIds(dict[str, bytes]):
    """The packed ids of each chunk, so that a chunk is tokenized only when it is first met."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.word_ids: defaultdict[str, int] = defaultdict(count(FIRST_WORD).__next__)

    def __missing__(self, chunk: str) -> bytes:
        if len(self) >= _MOST_CACHED_CHUNKS:
            self.clear()
        ids = array("i")
        if chunk == _LINE_END_CHUNK:
            ids.append(LINE_END)
        else:
            for are_words, tokens in groupby(self._tokenizer.chunk_tokens(chunk), is_word):
                spellings = map(folding.spelling, tokens)
                ids.extend(map(self.word_ids.__getitem__, spellings) if are_words else [BREAK])
        packed = self[chunk] = ids.tobytes()
        return packed


class _LineSample:
    """Every line draws a lot, and the lowest lots stay. Where blocks end makes no difference."""

    def __init__(self, size: int, seed: int) -> None:
        self._size = size
        self._random = np.random.default_rng(abs(seed))
        self._lots = np.empty(0)
        self.lines: list[str] = []

    def add(self, lines: list[str]) -> None:
        if max(map(len, lines)) > _LONG_LINE:
            lines = [passage for line in lines for passage in _passages(line)]
        lots = np.concatenate([self._lots, self._random.random(len(lines))])
        lines = self.lines + lines
        kept = lots.argsort()[: self._size]
        self._lots = lots[kept]
        self.lines = [lines[place] for place in kept.tolist()]


def _passages(line: str) -> list[str]:
    return [line] if len(line) <= _LONG_LINE else list(filter(str.strip, _PASSAGE.findall(line)))


class CorpusReader:
    def __init__(self, tokenizer: Tokenizer, sampled_lines: int, seed: int) -> None:
        self._chunk_ids = _ChunkIds(tokenizer)
        self._sampled_lines, self._seed = sampled_lines, seed
        self._ids = array("i", [LINE_END])
        self._texts: list[Text] = []
        self._words = 0

    def read(self, name: str, size: int, blocks: Iterable[str]) -> None:
        start = len(self._ids)
        sample = _LineSample(self._sampled_lines, self._seed)
        characters = longest = 0
        words_per_line = [np.empty(0, np.int32)]
        for block in blocks:
            if lines := list(filter(str.strip, block.split("\n"))):
                characters += sum(map(len, lines))
                longest = max(longest, max(map(len, lines)))
                sample.add(lines)
                words_per_line.append(self._append(lines))
        words, counts = np.unique(np.frombuffer(self._ids, np.int32)[start:], return_counts=True)
        first = words.searchsorted(FIRST_WORD)
        per_line = np.concatenate(words_per_line)
        self._texts.append(
            Text(
                name,
                size,
                characters,
                longest,
                per_line,
                words[first:],
                counts[first:],
                sample.lines,
            )
        )

    def _append(self, lines: list[str]) -> Ids:
        """Returns the number of words in each line."""
        chunks = f" {_LINE_END_CHUNK} ".join([*lines, ""]).split()
        packed = b"".join(map(self._chunk_ids.__getitem__, chunks))
        self._ids.frombytes(packed)
        ids = np.frombuffer(packed, np.int32)
        words_so_far = np.cumsum(ids >= FIRST_WORD)[ids == LINE_END]
        self._words += int(words_so_far[-1])
        if self._words > MOST_WORDS:
            raise NextwordError(
                f"A report takes at most {MOST_WORDS:,} words. Name fewer files, or sample them."
            )
        return np.array(np.diff(words_so_far, prepend=0), np.int32)

    def finish(self) -> Corpus:
        self._chunk_ids.clear()
        spellings = [""] * FIRST_WORD + list(self._chunk_ids.word_ids)
        self._chunk_ids.word_ids.clear()
        counts = np.zeros(len(spellings), np.int64)
        for text in self._texts:
            counts[text.words] += text.counts
        return Corpus(self._texts, spellings, counts, np.frombuffer(self._ids, np.int32))
