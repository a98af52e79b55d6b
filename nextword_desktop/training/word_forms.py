"""Word forms from wordfreq, for languages whose corpus lacks most of their inflections.

wordfreq folds case, ß included, and counts misspellings too. The dictionary says which of its
entries are words, and how they are written.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model import dictionary
from nextword_desktop.model.dictionary import COMMON, Entry
from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import Vocabulary
from nextword_desktop.text.tokenizer import LONGEST_WORD

_FOREIGN_RATIO = 5


def listed_frequencies(language: str) -> dict[str, float]:
    """wordfreq's words, commonest first, without the English ones that stray into every list."""
    try:
        import wordfreq
    except ModuleNotFoundError as error:
        raise NextwordError("listed_words needs wordfreq: pip install wordfreq") from error
    try:
        listed = wordfreq.get_frequency_dict(language)
    except LookupError as error:
        raise NextwordError(f"wordfreq has no list for {language!r}.") from error
    english = wordfreq.get_frequency_dict("en")
    return {
        word: frequency
        for word, frequency in listed.items()
        if word.isalpha()
        and len(word) <= LONGEST_WORD
        and (frequency > 1e-5 or english.get(word, 0) < _FOREIGN_RATIO * frequency)
    }


def missing_forms(listed: Iterable[str], forms: Iterable[str], language: str) -> Iterator[str]:
    """The listed words that `forms` lack, as the dictionary writes them."""
    words, known = dictionary.shipped(language), set(map(str.casefold, forms))
    if not words:
        raise NextwordError(f"listed_words needs a dictionary, and {language} has none.")
    for word in listed:
        if word not in known:
            spelling = max(dictionary.with_sharp_s(word), key=lambda each: words.listed(each) > 0)
            if entry := words.listed(spelling):
                is_small = entry & (Entry.SMALL if entry & COMMON else Entry.RARE_SMALL)
                capital = spelling.upper() if entry & Entry.ACRONYM else spelling.capitalize()
                yield spelling if is_small else capital


def blend_unigram(
    unigram: Vector, vocabulary: Vocabulary, listed: Mapping[str, float], share: float
) -> Vector:
    """Give `share` of the words' probability out by their listed frequencies."""
    first = vocabulary.first_word
    spellings: dict[str, int] = {}
    groups = [
        spellings.setdefault(vocabulary.form(word).casefold(), len(spellings))
        for word in range(first, len(vocabulary))
    ]
    words = unigram[first:].astype(np.float64)
    frequencies = np.array([listed.get(spelling, 0.0) for spelling in spellings])
    # The forms of one spelling divide its frequency as they divide its use in the corpus.
    added = (frequencies / np.bincount(groups, words))[groups] * words
    blended = unigram.copy()
    blended[first:] = (1 - share) * words + share * words.sum() * added / added.sum()
    return blended
