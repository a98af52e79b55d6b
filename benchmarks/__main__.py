"""Prints the figures in docs/benchmarks.md. Without names, it runs every benchmark."""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks import window
from benchmarks.kills import kill_repeatedly
from benchmarks.prediction import prediction
from benchmarks.typos import typos


def main() -> None:
    def predict() -> None:
        if options.peers and options.texts:
            prediction(options.peers, options.texts)
            typos(options.texts)
        else:
            print("prediction: left out, since it needs --peers and --texts")

    benchmarks: dict[str, Callable[[], None]] = {
        "prediction": predict,
        "start": window.start,
        "opening": window.opening,
        "typing": window.typing,
        "idle": window.idle,
        "kills": lambda: print(kill_repeatedly(200, seed=1)),
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(benchmarks))
    parser.add_argument("--peers", type=Path, metavar="DIR", help="holds score.py and the peers")
    parser.add_argument("--texts", type=Path, metavar="DIR", help="holds dev/ and authors/")
    options = parser.parse_args()
    if unknown := set(options.names).difference(benchmarks):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    for name in options.names or benchmarks:
        benchmarks[name]()


main()
