"""Tokens and their ids. Words are sorted by key, so that a prefix is a range of ids."""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.container import Arrays
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import START, UNKNOWN, is_word

START_ID = 0
UNKNOWN_ID = 1
MOST_TOKENS = 1 << 21
_SIGNPOST_GAP = 16


def blank_earlier_sentences(rows: NDArray[Any]) -> None:
    """In each row of ids, the oldest first, turn all before the last START into START too."""
    rows[np.logical_or.accumulate(rows[:, ::-1] == START_ID, axis=1)[:, ::-1]] = START_ID


def _is_just_capitalised(token: str) -> bool:
    return token[0].isupper() and not any(map(str.isupper, token[1:]))


class _Strings:
    """Lines of one UTF-8 block: a tenth of the memory of a list, and nothing to build at start."""

    def __init__(self, packed: NDArray[np.uint8]) -> None:
        self._block = b"\n" + zlib.decompress(packed.data)
        self._block.decode()  # Refuses bad UTF-8 now and not in mid-sentence.
        ends = np.flatnonzero(np.frombuffer(self._block, np.uint8) == ord("\n"))
        self._ends = ends.astype(np.int32).data

    @staticmethod
    def pack(strings: Iterable[str]) -> NDArray[np.uint8]:
        block = "\n".join([*strings, ""]).encode()
        return np.frombuffer(zlib.compress(block), np.uint8)

    def text(self) -> str:
        return self._block[1:].decode()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> bytes:
        return self._block[self._ends[index] + 1 : self._ends[index + 1]]


class Vocabulary:
    """START, UNKNOWN, other non-words, then words. One spelling may have several forms."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = {name: arrays[name] for name in ("forms", "keys", "marks", "capitals")}
        self._forms = _Strings(arrays["forms"])
        self._keys = _Strings(arrays["keys"])
        self.marks: NDArray[np.uint32] = arrays["marks"]
        self.capitals: NDArray[np.uint8] = arrays["capitals"]
        if not len(self._forms) == len(self._keys) == len(self.marks) == len(self.capitals):
            raise ValueError("the vocabulary's columns differ in length")
        self._size = len(self._forms)
        self.first_word = bisect_left(self._keys, b"\0")
        # A search begins in this list, where a step costs a tenth of one among the keys.
        self._signposts = [self._keys[index] for index in range(0, self._size, _SIGNPOST_GAP)]
        self._non_words = {self.form(index): index for index in range(self.first_word)}
        if list(self._non_words)[:2] != [START, UNKNOWN]:
            raise ValueError("the vocabulary lacks its first tokens")
        self.prefix_range = lru_cache(maxsize=4096)(self._prefix_range)

    @classmethod
    def of(cls, tokens: Sequence[str]) -> Self:
        """`tokens` come commonest first; among forms with one key, that order is kept."""
        tokens = list(dict.fromkeys([START, UNKNOWN, *tokens]))
        keys = [folding.key(token) if is_word(token) else "" for token in tokens]
        marks = np.fromiter(map(folding.marks, tokens), "<u4")
        capitals = np.array([token[0].isupper() for token in tokens], np.uint8)
        order = sorted(range(len(tokens)), key=keys.__getitem__)
        arrays: dict[str, NDArray[Any]] = {
            "forms": _Strings.pack(map(tokens.__getitem__, order)),
            "keys": _Strings.pack(map(keys.__getitem__, order)),
            "marks": marks[order],
            "capitals": capitals[order],
        }
        return cls(arrays)

    def __len__(self) -> int:
        return self._size

    def form(self, index: int) -> str:
        return self._forms[index].decode()

    def key(self, index: int) -> str:
        return self._keys[index].decode()

    def all_keys(self) -> str:
        """One line for each token."""
        return self._keys.text()

    def forms_with_key(self, key: str) -> dict[str, int]:
        """The forms and their ids, commonest first."""
        encoded = key.encode()
        beyond = bisect_left(self._signposts, encoded) * _SIGNPOST_GAP
        low = max(beyond - _SIGNPOST_GAP, self.first_word)
        first = bisect_left(self._keys, encoded, low, max(min(beyond, self._size), low))
        return {self.form(index): index for index in self._run_of(encoded, first)}

    def twins(self, word: int) -> tuple[int, ...]:
        """The ids of every form with the word's spelling, its own among them."""
        key = self._keys[word]
        first = word
        while self._keys[first - 1] == key:
            first -= 1
        run = self._run_of(key, first)
        if len(run) == 1:
            return (word,)
        return tuple(index for index in run if self.form(index).lower() == self.form(word).lower())

    def _run_of(self, key: bytes, first: int) -> range:
        last = first
        while last < self._size and self._keys[last] == key:
            last += 1
        return range(first, last)

    def find(self, token: str, case_hidden: bool = False) -> int:
        """The id of the form that `token` stands for, or UNKNOWN_ID.

        With `case_hidden`, as at the start of a sentence, a leading capital means nothing.
        """
        if not is_word(token):
            return self._non_words.get(token, UNKNOWN_ID)
        forms = self.forms_with_key(folding.key(token))
        if token in forms and not (case_hidden and _is_just_capitalised(token)):
            return forms[token]
        spelling = token.lower()
        alike = [index for form, index in forms.items() if form.lower() == spelling]
        # Failing that, "dont" is read as "don't".
        alike = alike or [index for form, index in forms.items() if folding.continues(form, token)]
        return alike[0] if alike else UNKNOWN_ID

    def find_all(self, tokens: Sequence[str]) -> NDArray[np.int32]:
        """`find` for a whole corpus: each token's id where case shows, and where it is hidden."""
        forms = self._forms.text().split("\n")[:-1]
        by_form = dict(zip(forms, range(len(forms)), strict=True))
        by_spelling = dict(zip(map(str.lower, forms[::-1]), range(len(forms))[::-1], strict=True))
        keys = cache(lambda: set(self.all_keys().split("\n")))
        shown, hidden = [], []
        for token in tokens:
            exact = found = by_form.get(token)
            if found is None or _is_just_capitalised(token):
                found = by_spelling.get(token.lower()) if is_word(token) else exact
            if found is None:
                found = self.find(token) if folding.key(token) in keys() else UNKNOWN_ID
            shown.append(found if exact is None else exact)
            hidden.append(found)
        return np.array([shown, hidden], np.int32).T

    def _prefix_range(self, key: str) -> tuple[int, int]:
        if not key:
            return self.first_word, self._size
        # While a word is typed, the range of its letters so far is at hand.
        first, last = self.prefix_range(key[:-1])
        encoded = key.encode()
        first = bisect_left(self._keys, encoded, first, last)
        return first, bisect_left(self._keys, encoded + b"\xff", first, last)
