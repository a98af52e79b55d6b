"""Prints the figures in docs/benchmarks.md. Without names, it runs every benchmark that it can."""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks import prediction, speech, window
from benchmarks.building import building
from benchmarks.features import features
from benchmarks.kills import kill_repeatedly
from benchmarks.methods import methods
from benchmarks.phrases import phrases
from benchmarks.remaining_keys import remaining_keys
from benchmarks.reporting import reporting
from benchmarks.spelling import spelling
from benchmarks.spelling_languages import spelling_languages
from benchmarks.typist import typist
from benchmarks.typos import typos

_FOLDERS = {
    "peers": "holds score.py and the peers",
    "texts": "holds dev/, authors/, spelling/ and aac.txt",
    "sample": "a sample of the SwiftKey corpus",
    "corpus": "the English training text",
    "kenlm": "holds lmplz and build_binary",
    "bundle": "a built dist/nextword",
    "torch": "a Python environment with torch and transformers",
    "whisper": "a copy of openai/whisper-tiny, which is otherwise downloaded",
}
# Each benchmark and the folders that it is given. It can do without one that ends in "?".
_BENCHMARKS: dict[str, tuple[Callable[..., object], str]] = {
    "features": (features, "sample? bundle?"),
    "prediction": (prediction.prediction, "peers texts"),
    "typos": (typos, "texts"),
    "spelling": (spelling, "peers texts"),
    "spelling-languages": (spelling_languages, "texts"),
    "neural": (prediction.neural, "peers texts"),
    "remaining-keys": (remaining_keys, "texts"),
    "phrases": (phrases, "texts"),
    "start": (window.start, ""),
    "opening": (window.opening, ""),
    "typing": (window.typing, ""),
    "neural-typing": (window.typing_with_neural, ""),
    "mishearing": (speech.mishearing, "texts torch whisper?"),
    "first-sound": (speech.first_sound, "texts"),
    "speech-typing": (speech.typing, ""),
    "idle": (window.idle, ""),
    "kills": (lambda: print(kill_repeatedly(200, seed=1)), ""),
    "building": (building, "corpus kenlm?"),
    "methods": (methods, "sample"),
    "reporting": (reporting, "sample"),
    "typist": (typist, "texts"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(_BENCHMARKS))
    for name, meaning in _FOLDERS.items():
        parser.add_argument(f"--{name}", type=Path, metavar="DIR", help=meaning)
    given = vars(parser.parse_args())
    if unknown := set(given["names"]).difference(_BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    for name in given["names"] or _BENCHMARKS:
        benchmark, folders = _BENCHMARKS[name]
        missing = [f"--{each}" for each in folders.split() if each[-1] != "?" and not given[each]]
        print(f"\n## {name}", *(["is left out: it needs", *missing] if missing else []), flush=True)
        if not missing:
            benchmark(*(given[each.rstrip("?")] for each in folders.split()))


if __name__ == "__main__":
    main()
