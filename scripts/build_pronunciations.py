"""Writes models/en/pronunciations.nwd from CMUdict and a list of real misspellings."""

import argparse
import lzma
import math
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from nextword_desktop.model import dictionary, pronunciations
from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.model.pronunciations import LONGEST_STRING
from nextword_desktop.storage import paths

Graphone = tuple[str, str]
"""Letters, and their sound."""
Chances = dict[str, float]

_FOLDER = paths.MODELS / "en"
_RULES = tomllib.loads((_FOLDER / "sounds.toml").read_text("utf-8"))
_SPELLINGS = {sound: ways.split() for sound, ways in _RULES["spellings"].items()}
_PHONEMES = re.compile(r"[AEIOU][AEHORWY]|[CDSTZ]H|NG|HH|JH|.")
_SILENT = "-"
_VOWELS = "aeiouy"

# What someone who spells by ear does with a graphone, against 1 for writing it as it is.
_OTHER_SPELLING, _ALIKE_SOUND, _OTHER_VOWEL, _SLIP, _ANY_LETTER = 0.7, 0.12, 0.06, 0.05, 0.02
_LEFT_OUT = {"ə": 0.2, "L": 0.06, "M": 0.06, "N": 0.06, "R": 0.06, _SILENT: 1.5}
_SILENT_E_LEFT_OUT, _VOWEL_LEFT_OUT, _OTHER_LEFT_OUT = 0.8, 0.04, 0.025
_EXTRA_LETTERS = (
    dict.fromkeys(ascii_lowercase, 0.001) | dict.fromkeys("aiouhrwn", 0.004) | {"e": 0.03}
)

_COMMON_WORDS = 5000
# The guesses are worth so many counted cases, and keep this share whatever is counted.
_GUESS_CASES, _GUESS_SHARE = 30, 0.5


def cheapest_path(
    steps: Callable[[int, int], Iterator[tuple[int, int, float, object]]], end: tuple[int, int]
) -> list[object] | None:
    """From (0, 0) to `end`. A step has how far it goes in each direction, a cost and a label."""

    @cache
    def best(one: int, other: int) -> tuple[float, tuple[object, ...]]:
        options = [(0.0 if (one, other) == end else math.inf, ())]
        for ahead, across, cost, label in steps(one, other):
            rest, labels = best(one + ahead, other + across)
            options.append((cost + rest, (label, *labels)))
        return min(options, key=lambda option: option[0])

    cost, labels = best(0, 0)
    return list(labels) if cost < math.inf else None


def align(word: str, phonemes: Sequence[str] | None, costs: dict[str, Chances]) -> list | None:
    """The word's graphones. Without phonemes, they are the likeliest for its letters."""

    def steps(at: int, heard: int) -> Iterator[tuple[int, int, float, Graphone]]:
        for length in range(1, min(LONGEST_STRING, len(word) - at) + 1):
            letters = word[at : at + length]
            for sound, cost in costs.get(letters, {}).items():
                parts = _parts(sound) if phonemes is not None else ()
                if phonemes is None or tuple(phonemes[heard : heard + len(parts)]) == parts:
                    yield length, len(parts), cost, (letters, sound)

    return cheapest_path(steps, (len(word), len(phonemes or ())))


@cache
def _parts(sound: str) -> tuple[str, ...]:
    return () if sound == _SILENT else tuple(_PHONEMES.findall(sound))


def read_cmudict(path: Path) -> dict[str, list[str]]:
    heard: dict[str, list[str]] = {}
    for line in lzma.decompress(path.read_bytes()).decode().splitlines():
        word, *phonemes = line.partition("#")[0].split()
        plain = ["ə" if each == "AH0" else each.rstrip("012") for each in phonemes]
        if "'" not in word or word.replace("'", "") not in heard:
            heard[word.replace("'", "")] = plain
    return heard


def graphones_of(keys: Sequence[str], heard: dict[str, list[str]]) -> dict[str, list[Graphone]]:
    costs: defaultdict[str, Chances] = defaultdict(dict)
    for sound, ways in _SPELLINGS.items():
        for rank, letters in enumerate(ways):
            costs[letters][sound] = 3 + math.log(rank + 1) + 2 * (sound == _SILENT and rank > 0)
    words = {key: align(key, heard[key], costs) for key in keys if key in heard}
    uses = Counter(graphone for row in words.values() for graphone in row or ())
    likeliest: dict[str, Chances] = {}
    for (letters, sound), count in uses.most_common():
        likeliest.setdefault(letters, {sound: math.log(uses.total() / count)})
    return {key: words.get(key) or align(key, None, likeliest) or [] for key in keys}


def by_ear(graphones: Sequence[Graphone], uses: Counter[Graphone]) -> dict[Graphone, Chances]:
    """From how common words are spelt, since that is what a poor speller has to go by."""
    ways: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (letters, sound), count in uses.items():
        ways[sound][letters] += count**0.8 / 2 ** len(letters)
    alike: defaultdict[str, set[str]] = defaultdict(set)
    for group in map(str.split, _RULES["alike"]):
        for sound in group:
            alike[sound].update(set(group) - {sound})

    def written(letters: str, sound: str) -> Chances:
        chances: Counter[str] = Counter({letters: 1})

        def share(part: float, strings: Counter[str]) -> None:
            total = strings.total()
            for string, weight in strings.items():
                chances[string] += part * weight / total

        is_vowel = sound[0] in "AEIOUə" or letters in _VOWELS
        left_out = _LEFT_OUT.get(sound, _VOWEL_LEFT_OUT if is_vowel else _OTHER_LEFT_OUT)
        chances[""] = _SILENT_E_LEFT_OUT if (letters, sound) == ("e", _SILENT) else left_out
        if sound != _SILENT:
            share(_OTHER_SPELLING, ways[sound])
        for other in alike[sound]:
            share(_ALIKE_SOUND / len(alike[sound]), ways[other])
        share(_OTHER_VOWEL * is_vowel, Counter(_VOWELS))
        share(_ANY_LETTER, Counter(ascii_lowercase))
        share(_SLIP, Counter(_slips(letters)))
        return {string: chance / chances.total() for string, chance in chances.items() if chance}

    return {graphone: written(*graphone) for graphone in graphones}


def _slips(letters: str) -> Iterator[str]:
    for at, letter in enumerate(letters):
        head, tail = letters[:at], letters[at + 1 :]
        yield from (
            head + tail,
            head + tail[:1] + letter + tail[1:],
            (head + 2 * letter + tail)[:LONGEST_STRING],
        )


def count_mistakes(
    pairs: Sequence[tuple[str, list[Graphone]]], chances: dict[Graphone, Chances]
) -> defaultdict[Graphone | None, Counter[str]]:
    """What was written for each graphone, by the likeliest reading. None has the extra letters."""
    counts: defaultdict[Graphone | None, Counter[str]] = defaultdict(Counter)
    for typed, row in pairs:

        def steps(at: int, done: int, typed: str = typed, row: list[Graphone] = row) -> Iterator:
            if at < len(typed):
                yield 1, 0, -math.log(_EXTRA_LETTERS[typed[at]]), (None, typed[at])
            for length in range(min(LONGEST_STRING, len(typed) - at) + 1 if done < len(row) else 0):
                if chance := chances[row[done]].get(string := typed[at : at + length]):
                    yield length, 1, -math.log(chance), (row[done], string)

        for graphone, string in cheapest_path(steps, (len(typed), len(row))) or ():
            counts[graphone][string] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmudict", type=Path, help="cmudict.dict.xz")
    parser.add_argument("misspellings", type=Path, help="each line: a misspelling, a tab, the word")
    options = parser.parse_args()
    model, entry = NgramModel(paths.shipped_model("en")), dictionary.shipped("en").entry
    frequencies: Counter[str] = Counter()
    for word in range(model.vocabulary.first_word, len(model.vocabulary)):
        key = model.vocabulary.key(word)
        if (
            key.isascii()
            and key.isalpha()
            and entry(model.vocabulary.form(word)) & dictionary.COMMON
        ):
            frequencies[key] += model.unigram.item(word)
    words = graphones_of(list(frequencies), read_cmudict(options.cmudict))
    graphones = sorted({graphone for row in words.values() for graphone in row})
    common = Counter(
        each for key, _ in frequencies.most_common(_COMMON_WORDS) for each in words.get(key, ())
    )
    heard = by_ear(graphones, common)

    lines = options.misspellings.read_text("utf-8").lower().splitlines()
    pairs = [line.split("\t") for line in lines if re.fullmatch("[a-z]+\t[a-z]+", line)]
    counts = count_mistakes([(typed, words[key]) for typed, key in pairs if key in words], heard)
    places = sum(count.total() for count in counts.values())

    def blended(guess: float, count: int, total: int) -> float:
        """Learners' mistakes are mostly slips, so children's are more like the guess."""
        counted = (count + _GUESS_CASES * guess) / (total + _GUESS_CASES)
        return _GUESS_SHARE * guess + (1 - _GUESS_SHARE) * counted

    costs: defaultdict[str, np.ndarray] = defaultdict(lambda: np.full(len(graphones), math.inf))
    for number, graphone in enumerate(graphones):
        count = counts[graphone]
        for string, guess in sorted(heard[graphone].items()):
            costs[string][number] = -math.log(blended(guess, count[string], count.total()))
    numbers = {graphone: number for number, graphone in enumerate(graphones)}
    pronunciations.write(
        _FOLDER / "pronunciations.nwd",
        {key: [numbers[each] for each in row] for key, row in words.items() if row},
        costs,
        {
            letter: round(-math.log(blended(guess, counts[None][letter], places)), 2)
            for letter, guess in _EXTRA_LETTERS.items()
        },
    )


if __name__ == "__main__":
    main()
