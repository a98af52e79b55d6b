"""The model's vocabulary, extended by the words that other sources bring."""

from bisect import bisect_left, insort
from functools import cached_property, lru_cache

import numpy as np

from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.text import folding
from nextword_desktop.text.slips import CommonWords
from nextword_desktop.text.tokenizer import CASE_HIDING, START, is_word

ID_BITS = 22
EXTRA_WORD_RARITY = 1e-6
"""The probability that a word is taken to have if the model does not know it."""
# How common the word next to a slip has to be. Names resemble one another more than words do.
_COMMON_WORD = 2e-6
_COMMON_NAME = 2e-5
_VERY_COMMON = 1e-3
_LETTERS_FOR_TWO_SLIPS = 8


class Lexicon:
    """Ids from `known` up are extra words: a short list beside the model's sorted one."""

    def __init__(self, model: NgramModel) -> None:
        self.vocabulary = model.vocabulary
        self.known = len(self.vocabulary)
        self.unigram = model.unigram
        self._forms: list[str] = []
        self._model_ids: list[int] = []
        self._extra_ids: dict[str, dict[str, int]] = {}  # By spelling, then by form.
        self._by_key: list[tuple[str, int]] = []
        self.id_of = lru_cache(maxsize=4000)(self._id_of)
        self.is_likely_slip = lru_cache(maxsize=5000)(self._is_likely_slip)

    def __len__(self) -> int:
        return self.known + len(self._forms)

    def form(self, word: int) -> str:
        return self.vocabulary.form(word) if word < self.known else self._forms[word - self.known]

    def model_id(self, word: int) -> int:
        """What the model takes the word for."""
        return word if word < self.known else self._model_ids[word - self.known]

    def ids(self, tokens: list[str] | tuple[str, ...], previous: str = START) -> list[int]:
        found = []
        for token in tokens:
            found.append(self.id_of(token, previous in CASE_HIDING))
            previous = token
        return found

    def extras_with_prefix(self, key: str) -> list[int]:
        first = bisect_left(self._by_key, (key,))
        last = bisect_left(self._by_key, (key + "\U0010ffff",), first)
        return [word for _, word in self._by_key[first:last]]

    def twins(self, word: int, form: str) -> list[int]:
        """Every id with the same spelling as `word`, whose form is `form`."""
        known = self.model_id(word)
        twins = () if known == UNKNOWN_ID else self.vocabulary.twins(known)
        return [*twins, *self._extra_ids.get(form.lower(), {}).values()]

    def is_rare(self, word: str) -> bool:
        return self._frequency(word) < _COMMON_NAME

    def _id_of(self, token: str, case_hidden: bool) -> int:
        found = self.vocabulary.find(token, case_hidden=case_hidden)
        if not is_word(token) or len(self) >= 1 << ID_BITS:
            return found
        if found != UNKNOWN_ID:
            # "Mr Frost" makes a name of a word that the model knows in small letters only.
            is_name = not case_hidden and token.istitle() and len(token) > 1
            if not (is_name and self.vocabulary.form(found) == token.lower()):
                return found
        forms = self._extra_ids.setdefault(token.lower(), {})
        if token not in forms:
            forms[token] = len(self)
            insort(self._by_key, (folding.key(token), len(self)))
            self._forms.append(token)
            self._model_ids.append(found)
        return forms[token]

    def _is_likely_slip(self, word: int) -> bool:
        if self.model_id(word) != UNKNOWN_ID:
            return False
        form = self.form(word)
        key = folding.key(form)
        if not form.islower():
            return self._common.has_neighbour(key, edits=1, least_frequency=_COMMON_NAME)
        first, last = self.vocabulary.prefix_range(key)
        unfinished = self.unigram[first:last].max(initial=0) >= _COMMON_WORD
        run_together = any(
            min(self._frequency(key[:cut]), self._frequency(key[cut:])) >= _VERY_COMMON
            for cut in range(2, len(key) - 1)
        )
        edits = 2 if len(key) >= _LETTERS_FOR_TWO_SLIPS else 1
        return (
            bool(unfinished)
            or run_together
            or self._common.has_neighbour(key, edits=edits, least_frequency=_COMMON_WORD)
        )

    def _frequency(self, word: str) -> float:
        found = self.vocabulary.find(word)
        return 0.0 if found == UNKNOWN_ID else self.unigram.item(found)

    @cached_property
    def _common(self) -> CommonWords:
        words = np.flatnonzero(self.unigram >= _COMMON_WORD)
        words = words[words >= self.vocabulary.first_word]
        words = words[np.argsort(-self.unigram[words])]
        keys = [self.vocabulary.key(word) for word in words.tolist()]
        return CommonWords(keys, self.unigram[words].tolist())
