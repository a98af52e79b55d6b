"""Text to token numbers, with the tokenizer run only once for each distinct chunk.

Even a dictionary look-up for every chunk would take most of a build's time. So numpy cuts the
bytes at spaces and finds nearly all chunks in a cache, whose keys are their own bytes.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.text import gate
from nextword_desktop.text.tokenizer import START, UNKNOWN, WITHHELD, Tokenizer, is_word

# Stands before each line, as a chunk of its own. UTF-8 never has this byte.
_NEW_LINE = b"\xff"
_CUE = 1 << 31
_SLICE_BYTES = 1 << 18
_KEY_BYTES = 16
_KEY_MASKS = (np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8) * np.uint8(255)).view(np.uint64)
_SLOT_BITS = 20
_HASH_FACTORS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


class Numbered(NamedTuple):
    known: int
    """How many of the earlier numbers still hold. `new_tokens` get the next ones."""
    new_tokens: list[str]
    stream: NDArray[np.int32]


class Numberer(dict[bytes, int]):
    """Maps a chunk to its run of token numbers.

    A run is its place above 32 bits that hold its length, and whether it announces a secret.
    """

    def __init__(
        self, abbreviations: Iterable[str], most_entries: int, line_start: Sequence[str] = (START,)
    ) -> None:
        self._tokenizer = Tokenizer(abbreviations)
        self._most_entries, self._line_start = most_entries, line_start
        self._forget()

    def _forget(self) -> None:
        self.clear()
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._runs = array("i")
        # A key's two halves and its run. Rows of four are copied faster than rows of three.
        self._cache = np.zeros((1 << _SLOT_BITS, 4), np.uint64)

    def __missing__(self, chunk: bytes) -> int:
        tokens, text = self._line_start, ""
        if chunk != _NEW_LINE:
            text = chunk.decode()
            # Rarer kinds of space and line end are still in it.
            whole = text.isprintable()
            tokens = (
                self._tokenizer.chunk_tokens(text)
                if whole
                else self._tokenizer.tokens(f"{text} ")[1:]
            )
        if gate.could_be_copied(text):
            tokens = [UNKNOWN if is_word(token) else token for token in tokens]
        place = len(self._runs)
        self._runs.extend(map(self._numbers.__getitem__, tokens))
        run = self[chunk] = (
            place << 32 | len(self._runs) - place | _CUE * gate.announces_secret(text)
        )
        return run

    def number(self, lines: bytes) -> Numbered:
        """`lines` are UTF-8, and each ends in a line feed."""
        if len(self) + len(self._numbers) > self._most_entries:
            self._forget()
        known = len(self._numbers)
        chunks = (b"\n" + lines[:-1]).replace(b"\n", b" %b " % _NEW_LINE).replace(b"\t", b" ")
        stream = self._expand(self._screen(np.concatenate(list(map(self._find, _slices(chunks))))))
        new_tokens = list(islice(reversed(self._numbers), len(self._numbers) - known))
        return Numbered(known, new_tokens[::-1], stream)

    def _find(self, piece: bytes) -> NDArray[Any]:
        spaced = b" %b%b" % (piece, b" " * _KEY_BYTES)
        is_space = np.frombuffer(spaced, np.uint8) == ord(" ")
        edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        lengths = ends - starts
        at_every_byte = np.ndarray(len(spaced) - _KEY_BYTES + 1, f"V{_KEY_BYTES}", spaced, 0, (1,))
        keys = at_every_byte[starts].view(np.uint64).reshape(-1, 2)
        keys &= _KEY_MASKS.take(lengths, axis=0, mode="clip")
        hashes = keys[:, 0] * _HASH_FACTORS[0] + keys[:, 1] * _HASH_FACTORS[1]
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)

        rows = self._cache.take(slots, axis=0)
        too_long = lengths > _KEY_BYTES
        missed = np.flatnonzero((rows[:, 0] != keys[:, 0]) | (rows[:, 1] != keys[:, 1]) | too_long)
        places = map(slice, starts[missed].tolist(), ends[missed].tolist(), strict=True)
        chunks = map(spaced.__getitem__, places)
        rows[missed, 2] = np.fromiter(map(self.__getitem__, chunks), np.uint64, len(missed))
        missed = missed[~too_long[missed]]
        rows[missed, :2] = keys[missed]
        self._cache[slots[missed]] = rows[missed]
        return np.array(rows[:, 2], np.int64)

    def _screen(self, runs: NDArray[Any]) -> NDArray[Any]:
        """Unlike the gate, it never lets a line's end lift the doubt, which saves reading lines."""
        if not (runs & _CUE).any():
            return runs
        chunks = np.flatnonzero(runs != self[_NEW_LINE])
        after = np.flatnonzero(runs.take(chunks) & _CUE)[:, None] + np.arange(gate.DOUBTFUL_CHUNKS)
        doubtful = chunks.take(after[after < len(chunks) - 1] + 1)
        blank, last_blank = self[WITHHELD.encode()], self[f"{WITHHELD}.".encode()]
        ends = (runs[doubtful] >> 32) + (runs[doubtful] & _CUE - 1) - 1
        is_last = np.frombuffer(self._runs, np.int32).take(ends) == self._numbers[START]
        runs[doubtful] = np.where(is_last, last_blank, blank)
        return runs

    def _expand(self, runs: NDArray[Any]) -> NDArray[np.int32]:
        lengths = runs & _CUE - 1
        places = np.repeat((runs >> 32) + lengths - lengths.cumsum(), lengths)
        places += np.arange(len(places))
        return np.frombuffer(self._runs, np.int32).take(places)


def _slices(chunks: bytes) -> Iterator[bytes]:
    """Whole chunks, few enough to stay in the processor's cache."""
    start = 0
    while start < len(chunks):
        end = chunks.find(b" ", start + _SLICE_BYTES) + 1 or len(chunks)
        yield chunks[start:end]
        start = end
