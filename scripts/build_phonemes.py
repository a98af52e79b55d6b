"""Writes models/en/phonemes.nwd: the words of CMUdict, with each phoneme beside its letter."""

import argparse
import lzma
import math
import re
from collections import Counter
from functools import cache
from pathlib import Path

from nextword_desktop.speech import lexicon

Costs = dict[tuple[str, str], int]
"""Of a letter having a sound, in tenths of a nat. Whole numbers break all ties alike."""

_MOST_PHONEMES = 3
_UNSEEN, _FIRST_SILENT = 130, 30
_ROUNDS, _SAMPLE_STEP = 4, 16


def read_cmudict(path: Path) -> dict[str, list[str]]:
    """The first pronunciation of each word. "Don't" stands for "dont" too, if that is no word."""
    lines = lzma.decompress(path.read_bytes()).decode().splitlines()
    entries = (line.partition("#")[0].split() for line in lines)
    words = {word: sounds for word, *sounds in entries if re.fullmatch("[a-z][a-z']*", word)}
    return {word.replace("'", ""): sounds for word, sounds in words.items()} | words


@cache
def unstressed(sound: str) -> str:
    return re.sub(r"\d", "", sound)


def align(word: str, phonemes: list[str], costs: Costs) -> list[str] | None:
    """The cheapest way to give each letter a sound."""
    sounds = [
        [" ".join(phonemes[done : done + count]) for count in range(_MOST_PHONEMES + 1)]
        for done in range(len(phonemes) + 1)
    ]
    best: dict[int, tuple[int, tuple[str, ...]]] = {0: (0, ())}
    for letter in word:
        before, best = best, {}
        for done, (cost, path) in before.items():
            for count, sound in enumerate(sounds[done][: len(phonemes) - done + 1]):
                total = cost + costs.get((letter, unstressed(sound)), _UNSEEN * max(count, 1))
                if done + count not in best or total <= best[done + count][0]:
                    best[done + count] = total, (*path, sound)
    return list(best[len(phonemes)][1]) if len(phonemes) in best else None


def costs_from(pairs: Counter[tuple[str, str]]) -> Costs:
    totals = Counter()
    for (letter, _), count in pairs.items():
        totals[letter] += count
    return {pair: round(10 * math.log(totals[pair[0]] / count)) for pair, count in pairs.items()}


def learn_costs(words: dict[str, list[str]]) -> Costs:
    """By Viterbi training, starting from the words that have as many phonemes as letters."""
    pairs = Counter(
        pair
        for word, phonemes in words.items()
        if len(word) == len(phonemes)
        for pair in zip(word, map(unstressed, phonemes), strict=True)
    )
    costs = costs_from(pairs) | {(letter, ""): _FIRST_SILENT for letter, _ in pairs}
    for _ in range(_ROUNDS):
        pairs = Counter(
            pair
            for word in list(words)[::_SAMPLE_STEP]
            if (sounds := align(word, words[word], costs))
            for pair in zip(word, map(unstressed, sounds), strict=True)
        )
        costs = costs_from(pairs)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cmudict", type=Path, help="cmudict.dict.xz")
    words = read_cmudict(parser.parse_args().cmudict)
    costs = learn_costs(words)
    aligned = {word: align(word, phonemes, costs) for word, phonemes in words.items()}
    lexicon.write(lexicon.SHIPPED, {word: sounds for word, sounds in aligned.items() if sounds})


if __name__ == "__main__":
    main()
