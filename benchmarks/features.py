"""Each feature through each interface that has it, on a small text and a large one."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.window import prose
from nextword_desktop import Predictor
from nextword_desktop.training.sources import find_sources

Times = dict[str, float]
"""Milliseconds by feature."""

_SIZES = {"20 kB": 20_000, "4 MB": 4_000_000}
_FEATURES = (
    *("start", "open", "type", "accept", "find", "replace all", "save", "learn", "import"),
    *("switch language", "build", "evaluate", "report"),
)
_KEYS = 300


def features(sample: Path | None, bundle: Path | None) -> None:
    """The text is the end of `sample`, or else random words."""
    interfaces: dict[str, Callable[[Path], Times]] = {
        "window": partial(_window, [sys.executable, "-m", "nextword_desktop.ui"]),
        "command": partial(_command, [sys.executable, "-m", "nextword_desktop.cli"]),
        "library": _library,
    }
    if bundle:
        interfaces["bundle window"] = partial(_window, [str(bundle / "nextword")])
        interfaces["bundle command"] = partial(_command, [str(bundle / "nextword-cli")])
    for label, size in _SIZES.items():
        text = "".join(find_sources([sample], "en")[0].blocks()) if sample else prose(size, seed=9)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "text.txt")
            path.write_text(text[-size:], encoding="utf-8")
            columns = [measure(path) for measure in interfaces.values()]
        print(f"{label + ', ms':<16}", *(f"{name:>14}" for name in interfaces))
        for feature in _FEATURES:
            cells = (f"{each[feature]:,.1f}" if feature in each else "-" for each in columns)
            print(f"{feature:<16}", *(f"{cell:>14}" for cell in cells), flush=True)


def _window(program: list[str], path: Path) -> Times:
    starts = [_until_first_suggestions(program) for _ in range(5)]
    output = subprocess.check_output([*program, "--self-test", path], text=True)
    steps = re.findall(r"^file: (.+?) +([\d.]+) ms$", output, re.MULTILINE)
    return {"start": statistics.median(starts), **{name: float(ms) for name, ms in steps}}


def _until_first_suggestions(program: list[str]) -> float:
    since = time.perf_counter()
    with subprocess.Popen([*program, "--self-test"], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        seen = [time.perf_counter() for line in child.stdout if line.startswith("first")]
    return 1000 * (seen[0] - since)


def _command(program: list[str], path: Path) -> Times:
    def run(*arguments: str | Path) -> float:
        command = [*program, *arguments]
        return _timed(partial(subprocess.run, command, check=True, capture_output=True))

    def ask(**request: str) -> None:
        assert child.stdin
        assert child.stdout
        child.stdin.write(json.dumps(request).encode() + b"\n")
        child.stdin.flush()
        child.stdout.readline()

    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*program, "predict", "--jsonl", "--learn"], stdin=pipe, stdout=pipe
    ) as child:
        times = _typing(lambda text: ask(text=text), lambda text: ask(learn=text), path)
    return times | {
        "start": statistics.median(run("predict", "Thank you ") for _ in range(5)),
        "switch language": run("predict", "--language", "de", "Vielen "),
        "build": run("build", path, "-o", path.with_suffix(".nwm")),
        "evaluate": run("evaluate", "--max-words", "50000", path),
        "report": run("report", path, "-o", path.with_suffix(".html")),
    }


def _library(path: Path) -> Times:
    predictor = Predictor()
    return _typing(predictor.predict, predictor.learn, path) | {
        "start": _timed(lambda: Predictor().predict("Thank you ")),
        "switch language": _timed(lambda: Predictor(language="de").predict("Vielen ")),
    }


def _typing(predict: Callable[[str], object], learn: Callable[[str], object], path: Path) -> Times:
    """Every request holds the whole text before the cursor."""
    text = path.read_text(encoding="utf-8")
    predict("")
    opening = _timed(partial(predict, text[:-_KEYS]))
    keys = statistics.mean(_timed(partial(predict, text[:end])) for end in range(-_KEYS + 1, 0))
    return {"open": opening, "type": keys, "learn": _timed(partial(learn, text))}


def _timed(job: Callable[[], object]) -> float:
    since = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - since)
