"""The report's time and memory on a corpus, and on ten times as much text."""

import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path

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
                file.writelines(" ".join(map(swap.get, line, line)) + "\n" for line in lines)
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
    _, status, used = os.wait4(os.posix_spawn(sys.executable, command, environment), 0)
    seconds = time.monotonic() - start
    if status:
        raise SystemExit(f"The report on {corpus} failed.")
    (overall,) = json.loads(tables.read_bytes())["tables"]["overall"]
    print(
        f"{label}: {overall['words']:,} words in {seconds:.1f} s"
        f" ({used.ru_utime + used.ru_stime:.1f} s of CPU), peak {used.ru_maxrss / 1024:,.0f} MiB;"
        f" {overall['cover_50']:,} words cover half; page {page.stat().st_size / 1e6:.2f} MB"
    )
