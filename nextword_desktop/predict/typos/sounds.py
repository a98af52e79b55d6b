"""Finding the words that sound like what was typed, by a language's rules of spelling."""

import numpy as np

from nextword_desktop.predict.lexicon import Ids, Lexicon
from nextword_desktop.storage import paths
from nextword_desktop.text.pronunciation import Pronunciation

_MOST_WORDS = 30_000
_LETTERS = 14


class Sounds:
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._pronunciation = Pronunciation(paths.profile(language).sounds)
        first = lexicon.vocabulary.first_word
        commonest = np.argsort(-lexicon.unigram[first : lexicon.known])[:_MOST_WORDS] + first
        keys = map(lexicon.vocabulary.key, commonest.tolist())
        sounds = np.array(self._pronunciation.of_all(keys), f"U{_LETTERS}")
        order = sounds.argsort()
        self._sounds, self._words = sounds[order], commonest[order]

    def like(self, key: str) -> tuple[Ids, int]:
        """The words whose sound begins with that of `key`. So many come first and have no more."""
        sound = self._pronunciation.of(key)[: _LETTERS - 1]
        first, longer, last = self._sounds.searchsorted([sound, sound + "\1", sound + "\uffff"])
        return self._words[first:last], int(longer - first)
