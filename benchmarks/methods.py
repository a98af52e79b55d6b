"""The four methods and the neural model on one split of a corpus: the table in docs/workshop.md.

It runs `nextword-cli build` and `evaluate` as a user would.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from nextword_desktop.analysis.typist import targets
from nextword_desktop.training.sources import find_sources

_CLI = [sys.executable, "-m", "nextword_desktop.cli"]
_SPLIT = ["--split", "0.8", "--seed", "1"]
_METHODS = {
    "Kneser-Ney": "kneser-ney",
    "Katz": "katz",
    "Stupid Backoff": "stupid-backoff",
    "Add-one": "add-one",
}
_COURSE_LINES = ["--max-lines", "30000"]
_COURSE_MODEL = ["--smoothing", "stupid-backoff", "--order", "5", "--vocabulary-coverage", "0.75"]


def methods(sample: Path) -> None:
    print("| | Top-1 | Top-3 | Savings | Perplexity | Unknown | p50, ms | MB |")
    print("| ---" + " | --:" * 7 + " |")
    words = ["--max-words", "5000"]
    with tempfile.TemporaryDirectory() as folder:
        for name, smoothing in _METHODS.items():
            model = Path(folder, f"{smoothing}.nwm")
            _build(sample, model, "--smoothing", smoothing)
            _print_row(name, sample, model, *words)
        model = Path(folder, "course.nwm")
        bare = _words_alone(sample, Path(folder, "bare"))
        for name, text in (("The course's recipe", sample), ("… without punctuation", bare)):
            _build(text, model, *_COURSE_LINES, *_COURSE_MODEL)
            _print_row(name, text, model, *_COURSE_LINES, "--max-words", "20000")
        model = Path(folder, "kneser-ney.nwm")
        _print_row("Kneser-Ney and the neural model", sample, model, *words, "--neural")


def _words_alone(sample: Path, folder: Path) -> Path:
    """A copy in small letters and with nothing but words, as students usually prepare it."""
    folder.mkdir()
    for number, source in enumerate(find_sources([sample], "en")):
        with (folder / f"{number}.txt").open("w", encoding="utf-8") as file:
            for block in source.blocks():
                for line in block.lower().split("\n"):
                    print(*(line[start:end] for start, end in targets(line)), file=file)
    return folder


def _build(sample: Path, model: Path, *options: str) -> None:
    command = [*_CLI, "build", str(sample), "-o", str(model), "--no-progress", *_SPLIT, *options]
    subprocess.run(command, check=True)


def _print_row(name: str, sample: Path, model: Path, *options: str) -> None:
    # One process, so that the latencies are those of a typist who has the machine alone.
    command = [*_CLI, "evaluate", str(sample), "--model", str(model), "--json", "--jobs", "1"]
    done = subprocess.run([*command, *_SPLIT, *options], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        print(f"| {name} | not measured: see the error above |", flush=True)
        return
    (result,) = json.loads(done.stdout)["models"]
    mean = result["mean"]
    cells = [
        name,
        *(
            f"{mean[rate]:.1%} ± {100 * mean[rate + '_margin']:.1f}"
            for rate in ("top1", "top3", "savings")
        ),
        f"{mean['perplexity']:,.0f}" if mean["perplexity"] else "",
        f"{mean['unknown']:.1%}",
        f"{mean['p50_ms']:.2f}",
        f"{result['bytes'] / 1e6:.1f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
