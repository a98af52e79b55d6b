"""The report's time and memory on a corpus, and on ten times as much text."""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from nextword_desktop.training.sources import find_sources

_COPIES = 10


def reporting(sample: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        _measure("The sample", sample, scratch)
        _measure(f"{_COPIES} times as much", enlarged(sample, scratch / "large", _COPIES), scratch)


def enlarged(sample: Path, folder: Path, copies: int) -> Path:
    """Each copy swaps the chunks for others, so that its phrases are new to the counter."""
    folder.mkdir()
    for number, source in enumerate(find_sources([sample])):
        lines = [line.split() for block in source.blocks() for line in block.splitlines()]
        chunks = sorted({chunk for line in lines for chunk in line})
        with (folder / f"{number}.txt").open("w", encoding="utf-8") as file:
            for seed in range(copies):
                swap = _swaps(chunks, random.Random(seed))
                file.writelines(
                    " ".join(map(swap.get, line, line, strict=True)) + "\n" for line in lines
                )
    return folder


def _swaps(chunks: list[str], rng: random.Random) -> dict[str, str]:
    """Only among plain words, which leaves the punctuation where it was."""
    words = list(filter(str.isalpha, chunks))
    return dict(zip(words, rng.sample(words, len(words)), strict=True))


def _measure(label: str, corpus: Path, scratch: Path) -> None:
    page, tables = scratch / "report.html", scratch / "report.json"
    command = [sys.executable, "-m", "nextword_desktop.cli", "report", str(corpus)]
    command += ["-o", str(page), "--json", str(tables), "--no-progress"]
    environment = os.environ | {"NEXTWORD_HOME": str(scratch / "home")}
    start = time.monotonic()
    before, peak = os.times(), 0
    child = psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    while child.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (child, *child.children())))
        time.sleep(0.05)
    seconds, after = time.monotonic() - start, os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    if child.returncode:
        raise SystemExit(f"The report on {corpus} failed.")
    (overall,) = json.loads(tables.read_bytes())["tables"]["overall"]
    print(
        f"{label}: {overall['words']:,} words in {seconds:.1f} s"
        f" ({cpu:.1f} s of CPU), peak {peak / 2**20:,.0f} MiB;"
        f" {overall['cover_50']:,} words cover half; page {page.stat().st_size / 1e6:.2f} MB"
    )
