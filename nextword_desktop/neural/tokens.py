"""The neural model's own tokens, which are whole words, parts of words, or punctuation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

_WORDS_AT_ONCE = 2000
_LONGEST = 24
_LETTERS = regex.compile(r"[ ']?\p{L}+")
# Part of a character decodes as U+FFFD, and may be part of a letter.
_JOINS = regex.compile(r"[\w\ufffd]|'\p{L}")

TokenIds = NDArray[np.intp]


class Tokens:
    def __init__(self, file: Path, count: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(file)).compile()
        (self.end,) = self.encode("\n")
        """It stands for the end of a word."""
        self.ends_word = np.zeros(count, np.float32)
        """1 if the word before such a token is whole."""
        spellings = np.zeros(count, f"S{_LONGEST}")
        for token in range(count):
            text = self.text([token])
            self.ends_word[token] = not _JOINS.match(text)
            if _LETTERS.fullmatch(text):
                # A mark sets the tokens without a space apart in the order.
                spellings[token] = _marked(text.lower().lstrip(), text.startswith(" "))
        self.is_letters = spellings != b""
        self._by_spelling = spellings.argsort(kind="stable")
        self._spellings = spellings.take(self._by_spelling)

    def __len__(self) -> int:
        return len(self.ends_word)

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return tokens

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def of_words(self, words: Sequence[str], depth: int) -> NDArray[np.uint16]:
        """A row of first tokens, one of second tokens and so on, with `end` after the last."""
        found = np.empty((depth, len(words)), np.uint16)
        for start in range(0, len(words), _WORDS_AT_ONCE):
            part = slice(start, start + _WORDS_AT_ONCE)
            tokens = np.array(self.encode("\n".join(["", *words[part], ""])))
            ends = np.flatnonzero(tokens == self.end)
            found[:, part] = tokens[np.minimum(ends[:-1] + 1 + np.arange(depth)[:, None], ends[1:])]
        return found

    def fitting(self, letters: str, spaced: bool) -> tuple[TokenIds, TokenIds]:
        """The tokens of letters that begin with `letters`, and those that are a beginning of it."""
        whole = _marked(letters, spaced)
        bounds = [(whole, whole + b"\xff")]
        bounds += [(whole[:size], whole[:size] + b"\1") for size in range(2, len(whole))]
        places = self._spellings.searchsorted(np.array(bounds, self._spellings.dtype))
        covering, *shorter = (
            self._by_spelling[first:last] for first, last in places.reshape(-1, 2)
        )
        return covering, np.concatenate([covering[:0], *shorter])


def _marked(letters: str, spaced: bool) -> bytes:
    return (b" " if spaced else b"+") + letters.encode(errors="replace")[: _LONGEST - 2]
