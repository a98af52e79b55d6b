"""What `sound_costs` does, for a language that has only rules of spelling to go by."""

from collections.abc import Iterator

import numpy as np

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import Ids, Lexicon
from nextword_desktop.predict.typos.edit_costs import NEVER, Costs
from nextword_desktop.storage import paths
from nextword_desktop.text.pronunciation import Pronunciation

_MOST_WORDS = 30_000
_LETTERS = 14
_THE_SAME, _LIKE_ITS_START = np.float32(5), np.float32(11)


class SoundRules:
    finds_slips = False

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._pronunciation = Pronunciation(paths.profile(language).sounds)
        commonest = lexicon.commonest(_MOST_WORDS)
        keys = map(lexicon.vocabulary.key, commonest.tolist())
        sounds = np.array(self._pronunciation.of_all(keys), f"U{_LETTERS}")
        order = sounds.argsort()
        self._sounds, self._words = sounds[order], commonest[order]
        # The last item stands for every extra word.
        self._places = np.full(lexicon.known + 1, -1, np.int16)
        self._places[self._words] = range(len(order))

    def prepare(self) -> Iterator[bool]:
        return iter(())

    def costs(self, typed: str, words: Ids) -> Costs:
        first, longer, last = self._places_of(typed)
        places = self._places.take(words, mode="clip")
        return Costs(
            np.where((first <= places) & (places < last), _LIKE_ITS_START, NEVER),
            np.where((first <= places) & (places < longer), _THE_SAME, NEVER),
        )

    def search(self, typed: str, priors: Vector, _among: int, most: int, *, is_whole: bool) -> Ids:
        first, longer, last = self._places_of(typed)
        begun = self._words[longer : longer if is_whole else last]
        if len(begun) > most:
            begun = begun.take(priors.take(begun).argpartition(-most)[-most:])
        return np.concatenate([self._words[first:longer], begun])

    def _places_of(self, typed: str) -> list[int]:
        """Where the words with that sound begin, where those that go on from it do, and end."""
        sound = self._pronunciation.of(typed)[: _LETTERS - 1]
        places: list[int] = self._sounds.searchsorted(
            [sound, sound + "\1", sound + "\uffff"]
        ).tolist()
        return places
