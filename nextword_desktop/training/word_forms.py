"""Word forms from wordfreq, for languages whose corpus lacks most of their inflections.

wordfreq folds case, ß included, and counts misspellings too. The corpus teaches how to write the
words that it lacks, and a word that is one letter from a far commoner one is left out.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import Vocabulary
from nextword_desktop.storage import paths
from nextword_desktop.text import folding
from nextword_desktop.text.changes import common_ends
from nextword_desktop.text.pronunciation import Pronunciation
from nextword_desktop.text.tokenizer import LONGEST_WORD

# How many times commoner its neighbour has to be, for a listed word to count as a slip.
_SLIP_RARITY = 25
_LONG = 9  # A shorter word is more often a letter from another by chance.
_MISHEARD_RARITY = 5
_ENDING_RARITY = 300
# Inflections differ by a letter here, so it takes more to call one a slip.
_ENDING = 2
_SHORTEST_STEM = 4
_VOWELS = "aeiouyäöüаеёиоуыэюяь"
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


def missing_forms(
    listed: Mapping[str, float], corpus_forms: Mapping[str, float], language: str, most: int
) -> list[str]:
    """The commonest listed words that the corpus lacks, as they are likely to be written."""
    by_weight = sorted(corpus_forms, key=corpus_forms.__getitem__)
    known = {form.casefold(): form for form in by_weight if form.isalpha()}
    is_slip = _slip_test(listed, language)
    listed = _without_homophones(listed, known, language)
    letters = Counter("".join(known))
    alphabet = {letter for letter, uses in letters.items() if uses * 2000 > letters.total()}
    new = [w for w in listed if w not in known and alphabet.issuperset(w) and not is_slip(w)][:most]
    # A German compound is a noun if its last part is. Elsewhere a name shows in its stem.
    has_capital = _capital_test(known, from_end=paths.profile(language).capital_nouns)
    sharp = _sharp_s_restorer(known)
    return [sharp(word).capitalize() if has_capital(word) else sharp(word) for word in new]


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


def _slip_test(listed: Mapping[str, float], language: str) -> Callable[[str], bool]:
    def shortened(word: str) -> Iterator[str]:
        return (word[:at] + word[at + 1 :] for at in range(len(word) - _ENDING))

    alike: defaultdict[str, str] = defaultdict(str)
    for group in paths.profile(language).alike:
        for letter in group:
            alike[letter] += group.replace(letter, "")
    least = _SLIP_RARITY * min(listed.values())
    near: dict[str, float] = {}
    one_longer: dict[str, float] = {}
    by_key: dict[str, float] = {}
    for word, frequency in listed.items():
        by_key.setdefault(folding.key(word), frequency)
        if frequency > least:
            one_longer.setdefault(word[:-1], frequency)
            for variant in (word, *shortened(word)):
                near.setdefault(variant, frequency)

    def is_slip(word: str) -> bool:
        stem = range(len(word) - _ENDING) if len(word) > _SHORTEST_STEM + 1 else ()
        by_ear = (word[:at] + other + word[at + 1 :] for at in stem for other in alike[word[at]])
        any_letter = max(near.get(variant, 0) for variant in (word, *shortened(word)))
        last_letter = max(one_longer.get(word, 0), listed.get(word[:-1], 0)) * bool(stem)
        misheard = max(by_key[folding.key(word)], *(listed.get(other, 0) for other in by_ear), 0)
        return listed[word] < max(
            any_letter / (_SLIP_RARITY * 3 ** max(_LONG - len(word), 0)),
            last_letter / _ENDING_RARITY,
            misheard / _MISHEARD_RARITY,
        )

    return is_slip


def _without_homophones(
    listed: Mapping[str, float], known: Mapping[str, str], language: str
) -> dict[str, float]:
    """The commonest misspellings are not rare, but they sound like a word that the corpus has."""
    sounds = Pronunciation(paths.profile(language).sounds).of_all(map(folding.key, listed))
    commonest: dict[tuple[str, str], float] = {}
    kept = {}
    for (word, frequency), sound in zip(listed.items(), sounds, strict=True):
        # Endings that sound the same are still different inflections.
        heard = sound, "".join(letter for letter in word[-_ENDING:] if letter in _VOWELS)
        if word in known:
            commonest.setdefault(heard, frequency)
        if len(word) <= _SHORTEST_STEM + 2 or commonest.get(heard, 0) < 2 * frequency:
            kept[word] = frequency
    return kept


def _capital_test(known: Mapping[str, str], *, from_end: bool) -> Callable[[str], bool]:
    step = -1 if from_end else 1
    entries = sorted((word[::step], form.istitle()) for word, form in known.items())

    def has_capital(word: str) -> bool:
        word = word[::step]
        place = bisect_left(entries, (word,))
        nearby = entries[max(place - 3, 0) : place + 3]
        shared = [common_ends(word, other)[0] for other, _ in nearby]
        if not from_end and max(shared) < max(_SHORTEST_STEM, len(word) - 4):
            return False
        votes = [
            (1 if capital else -1) * 3**length
            for (_, capital), length in zip(nearby, shared, strict=True)
        ]
        return bool(sum(votes) > 0)

    return has_capital


def _sharp_s_restorer(known: Mapping[str, str]) -> Callable[[str], str]:
    """Writes ß where the corpus mostly does after the same three letters."""
    votes: Counter[str] = Counter()
    for form in known.values():
        for written, vote in (("ß", 1), ("ss", -1)):
            for before in form.lower().split(written)[:-1]:
                votes[before[-3:]] += vote

    def restore(word: str) -> str:
        written, *rest = word.split("ss")
        for part in rest:
            written += ("ß" if votes[written[-3:]] > 0 else "ss") + part
        return written

    return restore
