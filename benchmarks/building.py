"""Time and memory of `nextword-cli build`, beside KenLM and on a corpus of twice the size.

KenLM and the corpus are not part of the project: see docs/benchmarks.md. It needs about 25 times
the corpus's plain size in the temporary folder.
"""

import contextlib
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from nextword_desktop.model import container
from nextword_desktop.training.sources import find_sources

_WORD = re.compile(r"([^\W\d_]+)")
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class _Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float

    def __str__(self) -> str:
        return f"{self.seconds:8.1f}{self.cpu_seconds:8.1f}{self.peak_mib:8.0f}"


def building(corpus: Path, kenlm: Path | None) -> None:
    """`corpus` is a folder of text files, and `kenlm` one that holds lmplz and build_binary."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain, double, tenth = (folder / f"{each}.txt" for each in ("plain", "double", "tenth"))
        with plain.open("w", encoding="utf-8") as file:
            file.writelines(_blocks(corpus))

        print(f"{'':<36}{'s':>8}{'CPU s':>8}{'MiB':>8}{'M words':>9}{'MB':>7}")
        ours = _build("order 4, one plain file", plain, folder)
        if kenlm:
            theirs = _kenlm(kenlm, plain, folder)
            print(f"  KenLM takes {theirs.seconds / ours.seconds:.2f} times as long")
        else:
            print("KenLM: left out, since it needs --kenlm")
        _build("order 4, the folder as it is", corpus, folder)

        _write_doubled(plain, double, tenth)
        small = _build("order 5, a tenth of the next", tenth, folder, "--order", "5")
        large = _build("order 5, with a permuted copy", double, folder, "--order", "5")
        print(f"  ten times the text takes {large.seconds / small.seconds:.1f} times as long")
        _build("  with --memory-mb 1024", double, folder, "--order", "5", "--memory-mb", "1024")


def _blocks(path: Path) -> Iterator[str]:
    return (block for source in find_sources([path]) for block in source.blocks())


def _build(name: str, text: Path, folder: Path, *options: str) -> _Cost:
    model = folder / "model.nwm"
    command = [sys.executable, "-m", "nextword_desktop.cli", "build"]
    cost = _measure([[*command, text, "-o", model, *options]])
    words = sum(source["words"] for source in container.read(model)[0]["sources"])
    print(f"{name:<36}{cost}{words / 1e6:9.1f}{model.stat().st_size / 1e6:7.1f}", flush=True)
    return cost


def _kenlm(kenlm: Path, text: Path, folder: Path) -> _Cost:
    arpa, model = folder / "model.arpa", folder / "model.klm"
    settings = ["-o", "4", "-S", "3G", "--prune", "0", "1", "2", "3"]
    cost = _measure(
        [
            [kenlm / "lmplz", *settings, "--text", text, "--arpa", arpa],
            [kenlm / "build_binary", "-q", "8", "-b", "8", "trie", arpa, model],
        ]
    )
    print(f"{'KenLM, the same file':<36}{cost}{'':9}{model.stat().st_size / 1e6:7.1f}")
    return cost


def _measure(commands: Sequence[Sequence[str | Path]]) -> _Cost:
    """The memory is the highest sum of resident sets over a command's processes."""
    if hasattr(os, "sync"):
        os.sync()  # So that nobody pays for the files written before.
    start, cpu_before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    for command in commands:
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(command, stdout=log, stderr=log)
            while process.poll() is None:
                with contextlib.suppress(psutil.Error):
                    family = psutil.Process().children(recursive=True)
                    peak = max(peak, sum(each.memory_info().rss for each in family))
                time.sleep(_SAMPLE_SECONDS)
            if process.returncode:
                log.seek(0)
                sys.exit(f"{command[0]} failed: {log.read().decode(errors='replace')[-500:]}")
    return _Cost(time.perf_counter() - start, sum(os.times()[2:4]) - cpu_before, peak / 2**20)


def _write_doubled(plain: Path, double: Path, tenth: Path) -> None:
    """The text, and then again with every word swapped for another, so its n-grams are new."""
    distinct: set[str] = set()
    for block in _blocks(plain):
        distinct.update(_WORD.findall(" ".join(set(block.split()))))
    words = sorted(distinct)
    swaps = dict(zip(words, random.Random(1).sample(words, len(words)), strict=True))
    with double.open("w", encoding="utf-8") as file:
        file.writelines(_blocks(plain))
        for block in _blocks(plain):
            pieces = _WORD.split(block)
            pieces[1::2] = map(swaps.__getitem__, pieces[1::2])
            file.write("".join(pieces))
    with double.open("rb") as lines, tenth.open("wb") as some:
        some.writelines(line for number, line in enumerate(lines) if number % 10 == 0)
