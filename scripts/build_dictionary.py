"""Writes a language's dictionary.nwd from the word lists that its model card credits."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from dictionaries import english, lexicons, usage
from dictionaries.lexicons import Lexicon

from nextword_desktop.model import dictionary
from nextword_desktop.model.dictionary import COMMON, entry_of
from nextword_desktop.storage import paths
from nextword_desktop.text import folding
from nextword_desktop.training.word_forms import listed_frequencies


def own_words(language: str) -> Iterator[str]:
    path = paths.MODELS / language / "words.txt"
    for line in path.read_text("utf-8").splitlines() if path.exists() else ():
        yield from line.partition("#")[0].split()


def inflected(language: str, corpus: Path, packages: Path) -> dict[str, int]:
    uses, listed = usage.corpus_uses(corpus, language), listed_frequencies(language)
    used = dict.fromkeys([*listed, *map(str.lower, uses)])
    if language == "de":
        lexicon = lexicons.german(packages)
    elif language == "fi":
        lexicon = Lexicon(set(lexicons.finnish(used)))
    else:
        lexicon = Lexicon(set(lexicons.russian(used)))
    lexicon.amend(own_words(language))
    return usage.entries_of(lexicon, uses, listed, paths.profile(language))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["en", "de", "fi", "ru"])
    parser.add_argument("source", type=Path, help="the folder of SCOWL's lists, or of the corpus")
    parser.add_argument(
        "--packages", type=Path, default=Path("node_modules"), help="holds the German lexicon"
    )
    options = parser.parse_args()
    if options.language == "en":
        entries, pairs = english.read(options.source)
        for word in own_words("en"):
            listed = entries.get(word.lower(), 0) & COMMON
            entries[folding.spelling(word)] = listed | entry_of(word, is_rare=False)
    else:
        entries, pairs = inflected(options.language, options.source, options.packages), []
    dictionary.write(paths.MODELS / options.language / "dictionary.nwd", entries, pairs)


if __name__ == "__main__":
    main()
