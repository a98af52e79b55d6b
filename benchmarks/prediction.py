"""Accuracy, round trip and memory of `nextword-cli predict`, by an outside scorer.

The scorer, the peer and the test text are not part of the project: see docs/benchmarks.md.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

OURS = shlex.join([sys.executable, "-m", "nextword_desktop.cli", "predict", "--jsonl"])


def prediction(peers: Path, texts: Path) -> None:
    english = ["--max-words", "2000", *map(str, sorted(texts.glob("dev/en/*.txt")))]
    authors = list(map(str, sorted(texts.glob("authors/*.later.txt"))))
    presage = shlex.join([sys.executable, str(peers / "presage_peer.py")])
    print(f"{'':<30}top-1   top-3 savings  p50 ms  p99 ms     MiB")
    for name, command, arguments in (
        ("Nextword", OURS, english),
        ("Presage", presage, english),
        ("one author, line by line", OURS, authors),
        ("one author, as a document", OURS, ["--document", *authors]),
    ):
        scorer = [sys.executable, str(peers / "score.py"), "--json", "--cmd", command]
        report = json.loads(subprocess.check_output([*scorer, *arguments]))
        mean = report["mean"]
        rates = "".join(f"{mean[rate]:8.1%}" for rate in ("top1", "top3", "savings"))
        times = f"{mean['p50_ms']:8.3f}{mean['p99_ms']:8.3f}"
        print(f"{name:<27}{rates}{times}{report['peak_rss_mib']:8.0f}", flush=True)
