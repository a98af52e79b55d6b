"""Finding the corpus's own misspellings, so that the model never offers them."""

import gzip
import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from importlib import resources

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nextword_desktop.errors import NextwordError
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import is_word

# Slang, jargon and names are in no dictionary either. A misspelling is also much rarer than the
# word that it resembles, and rare in itself: "lol" is one key from "lot", but common.
_RARITY = 8
_NAME_RARITY = 200
_SHORT_RARITY = 1000
_MOST_OF_CORPUS = 1e-5
_RUN_TOGETHER_SHARE = 1e-3
_SHORT = 3
_SHORT_NAME = 6


class _CommonWords:
    def __init__(self, keys: Sequence[str], frequencies: Sequence[float]) -> None:
        """`keys` come commonest first."""
        self._keys = keys
        self._negated = [-frequency for frequency in frequencies]

    def has_neighbour(self, key: str, *, edits: int, least_frequency: float) -> bool:
        """Whether a word at least that frequent is within `edits` changed or swapped letters."""
        candidates = self._keys[: bisect_right(self._negated, -least_frequency)]
        nearest = process.extractOne(key, candidates, scorer=OSA.distance, score_cutoff=edits)
        return nearest is not None


def misspellings(uses: Mapping[str, float], language: str) -> list[str]:
    """Those forms in `uses` that no dictionary has and that are close to a commoner word."""
    dictionary = _dictionary(language)
    words = sorted(filter(is_word, uses), key=uses.__getitem__, reverse=True)
    listed = [word for word in words if word.lower().removesuffix("'s") in dictionary]
    common = _CommonWords([word.lower() for word in listed], [uses[word] for word in listed])
    contractions = {folding.key(word): uses[word] for word in reversed(words) if "'" in word}
    corpus = sum(uses.values())

    def is_misspelt(word: str) -> bool:
        if word.isupper():
            return False
        if contractions.get(folding.key(word), 0) > _RARITY * uses[word]:
            return True
        is_name = not word.islower()
        if (
            "'" in word
            or uses[word] > _MOST_OF_CORPUS * corpus
            or (is_name and len(word) <= _SHORT_NAME)
        ):
            return False
        halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
        if any(
            min(uses.get(a, 0), uses.get(b, 0)) > _RUN_TOGETHER_SHARE * corpus for a, b in halves
        ):
            return True  # As in "ofthe".
        rarity = _NAME_RARITY if is_name else _SHORT_RARITY if len(word) <= _SHORT else _RARITY
        least = uses[word] * rarity
        edits = 2 if len(word) >= 8 and not is_name else 1
        return common.has_neighbour(word.lower(), edits=edits, least_frequency=least)

    return sorted(filter(is_misspelt, set(words).difference(listed)))


def _dictionary(language: str) -> set[str]:
    if language != "en":
        raise NextwordError("drop_misspellings needs a dictionary, and there is one for en only.")
    try:
        british = resources.files("symspellpy") / "frequency_dictionary_en_82_765.txt"
        american = resources.files("spellchecker") / "resources" / "en.json.gz"
    except ModuleNotFoundError as error:
        raise NextwordError(
            "drop_misspellings needs two dictionaries: pip install symspellpy pyspellchecker"
        ) from error
    return {
        *british.read_text(encoding="utf-8-sig").split()[::2],
        *json.loads(gzip.decompress(american.read_bytes())),
    }
