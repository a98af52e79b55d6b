"""Which lines of a source are used: sampling, then the split, then cleaning."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.training.cleaning import Cleaning, identity, without_duplicates
from nextword_desktop.training.sources import TextSource

Part = Literal["train", "test", "all"]


@dataclass(frozen=True)
class Selection:
    """The default keeps everything. Any other leaves out blank lines, and does not count them."""

    rate: float = 1.0
    every: int = 1
    max_lines: int | None = None
    """For each source, drawn from all over it."""
    split: float | None = None
    """The share of the sampled lines that is for training."""
    part: Part = "all"
    seed: int = 0
    cleaning: Cleaning = Cleaning()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        if not 0 < self.rate <= 1:
            raise NextwordError(f"--sample must be above 0 and at most 1, not {self.rate:g}.")
        if self.every < 1:
            raise NextwordError(f"--every must be 1 or more, not {self.every}.")
        if self.max_lines is not None and self.max_lines < 1:
            raise NextwordError(f"--max-lines must be 1 or more, not {self.max_lines}.")
        if self.split is not None and not 0 < self.split < 1:
            raise NextwordError(f"--split must be between 0 and 1, as 0.8 is, not {self.split:g}.")
        if self.seed < 0:
            raise NextwordError(f"--seed must be 0 or more, not {self.seed}.")

    @property
    def keeps_everything(self) -> bool:
        return self.rate == self.every == 1 and not (
            self.max_lines or self._splits or self.cleaning.steps
        )

    def blocks(self, source: TextSource) -> Iterator[str]:
        """As `TextSource.blocks`. There are none if no line is chosen."""
        if self.keeps_everything:
            return source.blocks()
        batches: Iterator[list[str]] = map(self.cleaning.lines, self._chosen(source))
        if "duplicates" in self.cleaning.steps:
            batches = without_duplicates(batches)
        return ("\n".join(lines) + "\n" for lines in batches if lines)

    def examples(self, source: TextSource, count: int = 3) -> list[tuple[str, str]]:
        """Early lines before and after cleaning, those that it changes first."""
        lines = next(filter(None, self._chosen(source)), [])[:2000]
        pairs = [(line, self.cleaning.line(line)) for line in lines]
        return sorted(pairs, key=lambda pair: pair[0] == pair[1])[:count]

    @property
    def _splits(self) -> bool:
        return self.split is not None and self.part != "all"

    def _chosen(self, source: TextSource) -> Iterator[list[str]]:
        batches = self._thinned(source)
        if self.max_lines:
            batches = self._capped(batches, sum(map(len, self._thinned(source))), self.max_lines)
        return map(self._own_part, batches) if self._splits else batches

    def _thinned(self, source: TextSource) -> Iterator[list[str]]:
        # One draw a line, so the result does not depend on where the blocks end.
        random = np.random.default_rng([self.seed, 0])
        seen = 0
        for block in source.blocks():
            lines = list(filter(str.strip, block.split("\n")))
            kept = lines[-seen % self.every :: self.every]
            seen += len(lines)
            yield _where(kept, random.random(len(kept)) < self.rate) if self.rate < 1 else kept

    def _capped(self, batches: Iterable[list[str]], total: int, cap: int) -> Iterator[list[str]]:
        kept = np.arange(total) < min(cap, total)
        np.random.default_rng([self.seed, 1]).shuffle(kept)
        for lines in batches:
            yield _where(lines, kept[: len(lines)])
            kept = kept[len(lines) :]

    def _own_part(self, lines: list[str]) -> list[str]:
        """A line's text decides, so no copy of a test line is trained on, from whichever source."""
        codes = np.fromiter((zlib.crc32(identity(line).encode()) for line in lines), np.uint64)
        # A checksum is linear, and similar lines would go together without this scrambling.
        for factor in np.random.SeedSequence(self.seed).generate_state(3, np.uint64):
            codes = (codes + factor) * (factor | np.uint64(1))
            codes ^= codes >> np.uint64(32)
        return _where(lines, (codes / 2.0**64 < (self.split or 1)) == (self.part == "train"))


def _where(lines: list[str], kept: NDArray[np.bool_]) -> list[str]:
    return list(compress(lines, kept.tolist()))
