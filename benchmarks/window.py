"""The window beside a bare QPlainTextEdit, each in a process of its own."""

import contextlib
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from nextword_desktop import Predictor
from nextword_desktop.learning.importing import learn_from_files
from nextword_desktop.learning.learner import Learner
from nextword_desktop.neural import installed
from nextword_desktop.storage.paths import user_folder

SUBJECTS = ("nextword", "bare")
_KEYS = 1000


class Probe:
    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self.child = child
        self.started = time.monotonic()

    def read(self) -> float:
        assert self.child.stdout
        return float(self.child.stdout.readline())

    def press(self, character: str) -> None:
        assert self.child.stdin
        self.child.stdin.write(json.dumps([character, time.monotonic()]).encode() + b"\n")
        self.child.stdin.flush()


@contextlib.contextmanager
def probe(subject: str, task: str, *files: Path, learned: Path | None = None) -> Iterator[Probe]:
    """The subject "neural" is Nextword with the user's neural model. "speaking" reads aloud."""
    command = [sys.executable, "-m", "benchmarks.probe", subject, task, *map(str, files)]
    with tempfile.TemporaryDirectory() as home:
        if learned:
            shutil.copy(learned, home)
        if subject == "neural":
            Path(home, "neural").symlink_to(installed.users_folder(user_folder()).resolve(True))
        if subject == "speaking":
            Path(home, "voice").symlink_to((user_folder() / "voice").resolve(True))
        environment = {**os.environ, "NEXTWORD_HOME": home}
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as child:
            try:
                yield Probe(child)
            finally:
                child.kill()


def prose(size: int, seed: int) -> str:
    """Lines of about 80 characters, of words drawn by frequency: nearly every phrase is new."""
    model = Predictor().languages[0].model
    first = model.vocabulary.first_word
    chances = model.unigram[first:].astype(float)
    chances[model.vocabulary.prefix_range("z")[1] - first :] = 0  # Other scripts need other fonts.
    drawn = np.random.default_rng(seed).choice(len(chances), size // 5, p=chances / chances.sum())
    forms = [model.vocabulary.form(first + word) for word in range(len(chances))]
    words = [forms[word] for word in drawn.tolist()]
    return "\n".join(" ".join(words[at : at + 12]) + "." for at in range(0, len(words), 12))[:size]


def misspelt(text: str) -> str:
    """With two letters swapped in every third long word, so that there are marks to work on."""
    turns = itertools.cycle([r"\1\3\2\4", r"\g<0>", r"\g<0>"])
    return re.sub(r"\b([a-z]{2})([a-z])([a-z])([a-z]{3})", lambda m: m.expand(next(turns)), text)


@contextlib.contextmanager
def text_file(megabytes: int, change: Callable[[str], str] = str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text(change(prose(megabytes * 10**6, seed=1)), encoding="utf-8")
        yield path


def compare(what: str, unit: str, ours: float, bare: float) -> None:
    print(
        f"{what:<34}{ours:9.2f} {unit:<3} bare {bare:8.2f} {unit:<3}{ours / max(bare, 1e-9):6.2f}x",
        flush=True,
    )


def start() -> None:
    with text_file(8) as million_words:
        store = million_words.with_name("learned.sqlite")
        since = time.monotonic()
        learn_from_files(Learner(store, ["en"]), [million_words], lambda *_: None, lambda: False)
        took = time.monotonic() - since
        print(f"learning a million words: {took:.1f} s, {store.stat().st_size >> 20} MB")
        for name, learned in (("start to first suggestions", None), ("  with them learned", store)):
            _compare_starts(name, SUBJECTS, learned)


def _compare_starts(name: str, subjects: tuple[str, str], learned: Path | None = None) -> None:
    seconds: dict[str, list[float]] = {subject: [] for subject in subjects}
    for subject in subjects * 11:
        with probe(subject, "start", learned=learned) as running:
            running.read()
            seconds[subject].append(time.monotonic() - running.started)
    compare(name, "ms", *(1000 * statistics.median(each) for each in seconds.values()))


def opening() -> None:
    for megabytes, runs in ((1, 5), (10, 5), (100, 1)):
        seconds: dict[str, list[float]] = {subject: [] for subject in SUBJECTS}
        with text_file(megabytes) as path:
            for subject in SUBJECTS * runs:
                with probe(subject, "start", path) as running:
                    seconds[subject].append(running.read())
        compare(f"open {megabytes} MB", "s", *map(statistics.median, seconds.values()))


def typing() -> None:
    """Keys come 10 to 50 ms apart, from the moment that the file is open and still being read.

    Every 25th comes after a pause, in which the spelling check begins.
    """
    for megabytes in (0, 1, 10):
        with text_file(megabytes, misspelt) as path:
            percentiles = [
                np.percentile(key_to_paint(subject, _KEYS, 3, path), [50, 99])
                for subject in SUBJECTS
            ]
        for name, ours, bare in zip(("p50", "p99"), *percentiles, strict=True):
            compare(f"key to paint, {megabytes} MB, {name}", "ms", ours, bare)


def typing_with_neural() -> None:
    """Loading takes about a second, so its keys are the first 40 of each of 45 starts."""
    _compare_starts("start to first suggestions", ("neural", "bare"))
    for name, keys, starts in (("loading", 40, 45), ("loaded", _KEYS, 1)):
        times: dict[str, list[float]] = {"neural": [], "nextword": []}
        for run, subject in itertools.product(range(starts), times):
            times[subject] += key_to_paint(subject, keys + 100 * (starts == 1), run)[-keys:]
        for subject, own in times.items():
            p50, p99, worst = np.percentile(own, [50, 99, 100])
            print(f"{name}, {subject}: p50 {p50:.1f}, p99 {p99:.1f}, worst {worst:.1f} ms")


def key_to_paint(subject: str, count: int, seed: int, *files: Path) -> list[float]:
    keys = prose(2 * count, seed).encode("ascii", "ignore").decode().replace("\n", "\r")[:count]
    rng = random.Random(seed)
    with probe(subject, "type", *files) as running:
        running.read()
        for number, character in enumerate(keys, 1):
            time.sleep(rng.uniform(0.01, 0.05) + 0.25 * (number % 25 == 0))
            running.press(character)
        return [1000 * running.read() for _ in keys]


def idle() -> None:
    shares = []
    with text_file(1, misspelt) as path:
        for subject in SUBJECTS:
            with probe(subject, "idle", path) as running:
                running.read()
                shares.append(100 * running.read())
    compare("idle, share of one core", "%", *shares)
