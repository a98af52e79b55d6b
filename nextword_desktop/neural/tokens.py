"""The neural model's own tokens, which are whole words, parts of words, or punctuation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

_WORDS_AT_ONCE = 2000


class Tokens:
    def __init__(self, file: Path, count: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(file)).compile()
        (self._line_end,) = self.encode("\n")
        kinds = np.array([_kind(self.text([token])) for token in range(count)], np.uint8)
        self.spaced: NDArray[np.bool] = kinds & 1 > 0
        self.letters: NDArray[np.bool] = kinds & 2 > 0
        """Nothing but letters, after a space or not."""
        self.ends_word: NDArray[np.bool] = kinds & 4 > 0
        """The word before such a token is whole."""

    def __len__(self) -> int:
        return len(self.spaced)

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return tokens

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def firsts(self, words: Sequence[str]) -> NDArray[np.uint16]:
        """The token that each word begins with."""
        found = np.empty(len(words), np.uint16)
        for start in range(0, len(words), _WORDS_AT_ONCE):
            part = slice(start, start + _WORDS_AT_ONCE)
            tokens = np.array(self.encode("\n" + "\n".join(words[part])))
            found[part] = tokens[1:][tokens[:-1] == self._line_end]
        return found


def _kind(text: str) -> int:
    # Part of a character decodes as U+FFFD, and may be part of a letter.
    joins = text[:1].isalnum() or text.startswith(("_", "\ufffd"))
    return text.startswith(" ") + 2 * text.removeprefix(" ").isalpha() + 4 * (not joins)
