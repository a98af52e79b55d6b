"""The model's vocabulary, extended by the words that other sources bring."""

from array import array
from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import NgramModel, Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.typos.letters import LetterTable
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import is_word

ID_BITS = 22
EXTRA_WORD_RARITY = 1e-6
"""The probability that a word is taken to have if the model does not know it."""

_MOST_DESCRIBED = 10_000

Ids = NDArray[np.int64]
NO_IDS: Ids = np.empty(0, np.int64)


class Described(NamedTuple):
    word: int
    form: str
    spelling: str
    twins: tuple[int, ...]
    """The other ids with this spelling."""


def with_room(column: NDArray[Any], size: int, fill: float = 0) -> NDArray[Any]:
    """`column`, or a longer copy of it with space for some more than `size` items."""
    if size <= len(column):
        return column
    return np.pad(column, (0, size - len(column) + 1000 + size // 32), constant_values=fill)


def _traits(marks: NDArray[np.uint32], capitals: NDArray[Any]) -> NDArray[np.uint8]:
    """Twice the number of letters before a word's first mark, plus 1 if it has a capital."""
    traits: NDArray[np.uint8] = np.bitwise_count(~marks & (marks - np.uint32(1))) * 2 + (
        capitals > 0
    )
    return traits


class Lexicon:
    """Ids from `known` up are extra words: a short list beside the model's sorted one.

    The columns have an item for each id once `update_columns` has been called, and may have more.
    """

    def __init__(self, model: NgramModel) -> None:
        self.vocabulary = model.vocabulary
        self.known = self._in_columns = len(self.vocabulary)
        self.unigram: Vector = model.unigram
        self.marks: NDArray[np.uint32] = self.vocabulary.marks
        self.traits = _traits(self.marks, self.vocabulary.capitals)
        self.contexts = np.arange(self.known, dtype=np.int32)
        """What stands for each id before another word. An extra word's forms share the first."""
        self.spellings = LetterTable(self.vocabulary.all_keys())
        self._forms: list[str] = []
        self._model_ids: list[int] = []
        self._extra_ids: dict[str, int] = {}
        self._by_spelling: dict[str, tuple[int, ...]] = {}
        self._described: dict[int, Described] = {}
        self._sorted_keys: list[str] = []
        self.extras_by_first_letter: Counter[str] = Counter()
        self._sorted_ids = array("q")
        self._look_up = lru_cache(maxsize=4000)(self._in_model)

    def __len__(self) -> int:
        return self.known + len(self._forms)

    def form(self, word: int) -> str:
        return self.vocabulary.form(word) if word < self.known else self._forms[word - self.known]

    def model_id(self, word: int) -> int:
        """What the model takes the word for."""
        return word if word < self.known else self._model_ids[word - self.known]

    def commonest(self, count: int) -> Ids:
        """So many of the model's words, the commonest first."""
        first = self.vocabulary.first_word
        rarities = -self.unigram[first : self.known]
        best = rarities.argpartition(min(count, len(rarities)) - 1)[:count]
        return best.take(rarities.take(best).argsort()) + first

    def level(self, scores: Vector) -> float:
        """By what a context multiplies the frequency of a word that nothing is known about."""
        return scores.item(UNKNOWN_ID) / self.unigram.item(UNKNOWN_ID)

    def find(self, token: str, case_hidden: bool) -> int:
        """A word that has not been added gets the id of another form, or else the model's."""
        found, is_extra = self._look_up(token, case_hidden)
        if not is_extra:
            return found
        return self._extra_ids.get(token) or self._by_spelling.get(token.lower(), (found,))[0]

    def extras_with_prefix(self, key: str) -> Ids:
        first = bisect_left(self._sorted_keys, key)
        last = bisect_left(self._sorted_keys, key + "\U0010ffff", first)
        return np.frombuffer(self._sorted_ids[first:last], np.int64) if first < last else NO_IDS

    def _describe(self, word: int) -> Described:
        form, known = self.form(word), self.model_id(word)
        twins = () if known == UNKNOWN_ID else self.vocabulary.twins(known)
        twins += self._by_spelling.get(form.lower(), ())
        return Described(word, form, form.lower(), tuple(twin for twin in twins if twin != word))

    def describe(self, word: int) -> Described:
        if (described := self._described.get(word)) is None:
            if len(self._described) > _MOST_DESCRIBED:
                self._described.clear()
            described = self._described[word] = self._describe(word)
        return described

    def update_columns(self) -> None:
        new = slice(self._in_columns, len(self))
        if forms := self._forms[new.start - self.known :]:
            self.unigram = with_room(self.unigram, new.stop, EXTRA_WORD_RARITY)
            self.marks = with_room(self.marks, new.stop)
            self.traits = with_room(self.traits, new.stop)
            self.contexts = with_room(self.contexts, new.stop)
            self.contexts[new] = [self._by_spelling[form.lower()][0] for form in forms]
            self.marks[new] = [folding.marks(form) for form in forms]
            self.traits[new] = _traits(
                self.marks[new], np.array([form[0].isupper() for form in forms])
            )
            self.spellings.extend(map(folding.key, forms))
            self._in_columns = new.stop

    def _in_model(self, token: str, case_hidden: bool) -> tuple[int, bool]:
        """What the model takes the token for, and whether it needs an id of its own."""
        found = self.vocabulary.find(token, case_hidden=case_hidden)
        if found == UNKNOWN_ID:
            return found, is_word(token)
        # "Mr Frost" makes a name of a word that the model knows in small letters only.
        is_name = not case_hidden and token.istitle() and len(token) > 1
        return found, is_name and self.vocabulary.form(found) == token.lower()

    def add(self, token: str, case_hidden: bool) -> int:
        """As `find`, for a word that the user has written."""
        found, is_extra = self._look_up(token, case_hidden)
        if not is_extra or len(self) >= 1 << ID_BITS:
            return found
        if token not in self._extra_ids:
            word = self._extra_ids[token] = len(self)
            self._by_spelling[token.lower()] = (*self._by_spelling.get(token.lower(), ()), word)
            key = folding.key(token)
            place = bisect_left(self._sorted_keys, key)
            self._sorted_keys.insert(place, key)
            self.extras_by_first_letter[key[:1]] += 1
            self._sorted_ids.insert(place, word)
            self._forms.append(token)
            self._model_ids.append(found)
            for twin in self._describe(word).twins:
                self._described.pop(twin, None)
        return self._extra_ids[token]
