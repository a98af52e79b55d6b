"""Which words the shipped models know. A word that none of them knows could be a password."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.model.vocabulary import UNKNOWN_ID, Vocabulary
from nextword_desktop.storage import paths

# From here on it pays to index a whole vocabulary first.
_MANY_WORDS = 20_000


def vocabularies(languages: Iterable[str] | None = None) -> Iterator[Vocabulary]:
    """Of those languages or of all, each opened only when it is reached."""
    shipped = paths.shipped_languages()
    for code in sorted(shipped, key="en".__ne__) if languages is None else languages:
        if code in shipped:
            yield NgramModel(paths.shipped_model(code)).vocabulary


def unknown_words(words: Sequence[str], known: Iterable[Vocabulary] | None = None) -> set[str]:
    """Those that are in none of the vocabularies, which are the shipped ones unless given."""
    for vocabulary in () if not words else vocabularies() if known is None else known:
        many = len(words) > _MANY_WORDS
        ids = vocabulary.find_all(words)[:, 0].tolist() if many else map(vocabulary.find, words)
        if not (words := list(compress(words, map(UNKNOWN_ID.__eq__, ids)))):
            break
    return set(words)
