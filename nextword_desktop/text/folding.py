"""The two ways in which written forms are compared.

A *spelling* ignores case and the kind of apostrophe: "US" and "us" are one suggestion.
A *key* also ignores accents and apostrophes: "uber" finds "über". Model files are sorted by key,
so a change to `key` needs a new format version.
"""

import unicodedata

import regex

APOSTROPHES = "'’"
MARKED_LETTERS = 32
_NOT_IN_KEY = regex.compile(r"[\p{Mn}']")
# Such as a soft hyphen. The two joiners are left, since some scripts spell with them.
_INVISIBLE = regex.compile(r"[^\P{Cf}\u200c\u200d]")


def normalise(word: str) -> str:
    """The form in which a word is stored: composed accents and straight apostrophes."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", word)).replace("’", "'")


def spelling(word: str) -> str:
    return normalise(word).lower()


def stem(word: str) -> str:
    """The spelling without a possessive."""
    return spelling(word).removesuffix("'s")


def key(word: str) -> str:
    if word.isascii():
        return word.lower().replace("'", "")
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFD", normalise(word).casefold()))


def marks(word: str) -> int:
    """What `key` dropped: bit i is set if letter i has an accent or follows an apostrophe."""
    if word.isascii() and "'" not in word:
        return 0
    bits = letters = 0
    for character in unicodedata.normalize("NFD", normalise(word).casefold()):
        if character == "'":
            bits |= 1 << letters
        elif unicodedata.category(character) == "Mn":
            bits |= 1 << max(letters - 1, 0)
        else:
            letters += 1
    return bits & ((1 << MARKED_LETTERS) - 1)


def continues(word: str, prefix: str) -> bool:
    """Whether `word` completes `prefix`. It may add accents and apostrophes, but drop none."""
    typed_marks = marks(prefix)
    return key(word).startswith(key(prefix)) and marks(word) & typed_marks == typed_marks
