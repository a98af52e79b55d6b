"""Finding the corpus's own misspellings and fragments, so that the model never offers them."""

from bisect import bisect_right
from collections.abc import Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nextword_desktop.errors import NextwordError
from nextword_desktop.model import dictionary
from nextword_desktop.model.dictionary import Entry
from nextword_desktop.storage import paths
from nextword_desktop.text import folding
from nextword_desktop.text.pronunciation import Pronunciation
from nextword_desktop.text.tokenizer import is_word

# Jargon and names are in no dictionary either. A misspelling is also rarer than the word that it
# resembles: by this much, if it is listed as a rare word or written as a name.
_RARITY_OF_A_RARE_WORD, _RARITY_OF_A_NAME = 15, 30
_LEAST_USES = 8
_SHORT, _LONG = 3, 7


class _ListedWords:
    def __init__(self, uses: Mapping[str, float], language: str) -> None:
        """`uses` has keys, the commonest first."""
        self._uses, self._keys = uses, list(uses)
        self._negated = [-each for each in uses.values()]
        self._pronunciation = Pronunciation(paths.profile(language).sounds)
        sounds = self._pronunciation.of_all(iter(self._keys))
        self._by_sound = dict(zip(sounds[::-1], reversed(list(uses.values())), strict=True))
        self._stop_words = set(paths.profile(language).stop_words).intersection(uses)

    def has_neighbour(self, key: str, edits: int, least_uses: float) -> bool:
        candidates = self._keys[: bisect_right(self._negated, -least_uses)]
        nearest = process.extractOne(key, candidates, scorer=OSA.distance, score_cutoff=edits)
        return nearest is not None

    def has_homophone(self, key: str, least_uses: float) -> bool:
        return self._by_sound.get(self._pronunciation.of(key), 0) >= least_uses

    def is_two_words(self, key: str, stop_words: int) -> bool:
        """As in "alot" and "eachother"."""
        halves = ({key[:cut], key[cut:]} for cut in range(1, len(key)))
        words = (two for two in halves if two <= self._uses.keys())
        return any(len(two & self._stop_words) >= stop_words for two in words)


def misspellings(uses: Mapping[str, float], language: str) -> list[str]:
    """Those forms in `uses` that the dictionary lacks, and that are no name or term of a field."""
    entry, profile = dictionary.shipped(language).entry, paths.profile(language)
    if not dictionary.shipped(language):
        raise NextwordError(f"drop_misspellings needs a dictionary, and {language} has none.")
    words = sorted(filter(is_word, uses), key=uses.__getitem__, reverse=True)
    stems = {word: word.removesuffix(profile.possessive) for word in words}
    entries = {word: entry(word) | entry(stem) for word, stem in stems.items()}
    listed_uses: dict[str, float] = {}
    for word in words:
        if entries[word] & dictionary.COMMON:
            listed_uses.setdefault(folding.key(word), uses[word])
    listed = _ListedWords(listed_uses, language)

    def is_misspelt(word: str) -> bool:
        stem, count = stems[word], uses.get(stems[word], uses[word])
        key, is_name = folding.key(stem), not stem.islower()
        wanted = dictionary.COMMON if is_name else Entry.SMALL
        if entry(word) & wanted or word in profile.suffixes:
            return False
        if (
            listed_uses.get(folding.key(word), 0) > uses[word] * _RARITY_OF_A_NAME
            and not word.isupper()
        ):
            return True  # Its apostrophe or accent is missing or astray.
        if entries[word] & wanted:
            return False
        if is_name:
            # A name is used often, and mostly with its capital.
            is_doubtful = count < _LEAST_USES or uses.get(word.lower(), 0) > count
            least = count * _RARITY_OF_A_NAME
            return stem.istitle() and is_doubtful and listed.has_neighbour(key, 1, least)
        if key in listed_uses:
            return not folding.marks(stem) or count < _LEAST_USES
        if len(key) <= _SHORT or not set(key) <= set(profile.alphabet):
            return True
        if entries[word] & Entry.RARE_SMALL:
            least = count * _RARITY_OF_A_RARE_WORD
            return (
                listed.has_neighbour(key, 1, least)
                or listed.has_homophone(key, least)
                or listed.is_two_words(key, stop_words=2)
            )
        return (
            count < _LEAST_USES
            or listed.is_two_words(key, stop_words=1)
            or listed.has_homophone(key, count)
            or listed.has_neighbour(key, 1 + (len(key) >= _LONG), count)
        )

    return sorted(filter(is_misspelt, words))
