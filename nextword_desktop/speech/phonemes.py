"""English words to the voice's phonetic symbols.

The voice is an American speaker's, but it learned from IPA for British English. CMUdict's phonemes
are mapped to that, with the spelling's help where British English has two vowels for one.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nextword_desktop.speech.lexicon import Lexicon
from nextword_desktop.speech.rules import RULES

MARKS = frozenset(",.?!")

_CONSONANTS = {
    "CH": "tʃ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ",
    "TH": "θ", "Y": "j", "ZH": "ʒ",
}  # fmt: skip
_VOWELS = {
    "AA": "ɑː", "AE": "a", "AH": "ʌ", "AO": "ɔː", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɜː",
    "EY": "eɪ", "IH": "ɪ", "IY": "iː", "OW": "əʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "uː",
}  # fmt: skip
_UNSTRESSED = {"AH": "ə", "ER": "ə", "IY": "i"}
_BEFORE_R = {"IH": "iə", "IY": "iə", "EH": "eə", "UH": "ʊə", "AY": "aɪə", "AW": "aʊə"}
_STRESS = {"0": "", "1": "ˈ", "2": "ˌ"}
_LETTER_NAMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        """ˈeɪ bˈiː sˈiː dˈiː ˈiː ˈɛf dʒˈiː ˈeɪtʃ ˈaɪ dʒˈeɪ kˈeɪ ˈɛl ˈɛm ˈɛn ˈəʊ pˈiː kjˈuː ˈɑːɹ ˈɛs
        tˈiː jˈuː vˈiː dˈʌbəljˌuː ˈɛks wˈaɪ zˈiː""".split(),  # noqa: SIM905
        strict=True,
    )
)
_STARTS_WITH_VOWEL = re.compile("[ˈˌ]?[aeiuɐɑɒɔəɛɜɪʊʌ]")
_LONGEST_INITIALISM = 4
_CUES = {kind: frozenset(words.split()) for kind, words in RULES["cues"].items()}


class _Phoneme(NamedTuple):
    name: str
    stress: str = ""
    """Empty for a consonant."""
    letters: str = ""
    """The word from its letter on."""


def pronounce(words: Sequence[str], lexicon: Lexicon) -> Iterator[str]:
    """The symbols of each of a sentence's words and marks, as `normalise` gives them."""
    capitals = [word.isupper() for word in words if word.isalpha()]
    is_shouted = sum(capitals) > max(len(capitals) / 2, 1)
    padded = [".", *(map(str.lower, words) if is_shouted else words), ".", "."]

    def said(at: int) -> str:
        return _in_context(*padded[at - 1 : at + 2]) or _alone(padded[at], lexicon)

    for at, word in enumerate(words, 1):
        linked = RULES["linked"].get(word.lower())
        yield linked if linked and _STARTS_WITH_VOWEL.match(said(at + 1)) else said(at)


def _in_context(before: str, word: str, following: str) -> str:
    """Empty if the word sounds the same everywhere."""
    key, cue = word.lower(), before.lower()
    if word in MARKS:
        return word
    if word in RULES["initialisms"].split() or (word == "A" and before not in MARKS):
        return _spelt(key)
    if key in RULES["weak"] and not (before in MARKS and following in MARKS):
        return str(RULES["weak"][key].split()[-(following in MARKS)])
    if key == "read":
        return "ɹˈɛd" if cue in _CUES["perfect"] else "ɹˈiːd"
    if key in RULES["homographs"]:
        verb, other, usual = RULES["homographs"][key]
        is_verb = cue in _CUES["verb"] or (usual == "verb" and cue not in _CUES["other"])
        return str(verb if is_verb else other)
    return str(RULES["usual"].get(key, ""))


def _alone(word: str, lexicon: Lexicon) -> str:
    key = word.lower().strip(".'")
    if len(key) < 2:
        return _spelt(key)
    # A drawn-out word, such as "sooo" or "helllp".
    for form in (key, re.sub(r"(.)\1{2,}", r"\1", key), re.sub(r"(.)\1{2,}", r"\1\1", key)):
        if len(form) > 1 and (sounds := lexicon.find(form)):
            return _symbols(form, sounds)
    stem = word[:-2] if key.endswith("'s") else word.removesuffix("s")
    if stem != word and (key.endswith("'s") or stem.isupper() or lexicon.find(stem.lower())):
        said = _alone(stem, lexicon)
        return said + ("ɪz" if said[-1:] in "szʃʒ" else "s" if said[-1:] in "ptkfθ" else "z")
    if not re.search("[aeiouy]", key) or (word.isupper() and len(key) <= _LONGEST_INITIALISM):
        return _spelt(key)
    return _symbols(key, lexicon.guess(key))


def _spelt(letters: str) -> str:
    return " ".join(_LETTER_NAMES[letter] for letter in letters if letter in _LETTER_NAMES)


def _symbols(word: str, sounds: Sequence[str]) -> str:
    phonemes = [
        _Phoneme(each.rstrip("012"), each[2:], word[at:])
        for at, sound in enumerate(sounds)
        for each in sound.split()
    ]
    padded = [_Phoneme(""), *phonemes, _Phoneme(""), _Phoneme("")]
    return "".join(_symbol(*padded[at : at + 4]) for at in range(len(phonemes)))


def _symbol(before: _Phoneme, phoneme: _Phoneme, after: _Phoneme, then: _Phoneme) -> str:
    name, stress, letters = phoneme
    if not stress:
        return _CONSONANTS.get(name, name.lower())
    vowel = _UNSTRESSED.get(name, _VOWELS[name]) if stress == "0" else _VOWELS[name]
    if after.name == "R" and not then.stress:
        vowel = _BEFORE_R.get(name, vowel)
    elif (name == "AA" and (letters[0] == "o" or before.name == "W")) or (
        name == "AO" and after.name != "R" and re.match("o[^aur]|an", letters)
    ):
        vowel = "ɒ"
    elif name == "ER" and (after.stress or stress == "0"):
        vowel += "ɹ"
    elif (name, stress, letters) == ("IY", "2", "y"):
        return "i"
    elif vowel == "ə" and not before.name and letters[0] == "a":
        vowel = "ɐ"
    return _STRESS[stress] + vowel
