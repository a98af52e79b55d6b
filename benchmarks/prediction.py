"""Accuracy, round trip and memory of `nextword-cli predict`, by an outside scorer.

The scorer, the peer and the test text are not part of the project: see docs/benchmarks.md.
"""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks.window import text_file

OURS = shlex.join([sys.executable, "-m", "nextword_desktop.cli", "predict", "--jsonl"])
_AFTER = ("gap", "other")
_HEADINGS = f"{'':<30}top-1   top-3 savings  p50 ms  p99 ms     MiB"


def prediction(peers: Path, texts: Path) -> None:
    english = ["--max-words", "2000", *map(str, sorted(texts.glob("dev/en/*.txt")))]
    (later,) = map(str, texts.glob("authors/*.later.txt"))
    history = ["--history", later.replace(".later.", ".history.")]
    blogs = str(texts / "dev" / "en" / "blogs.txt")
    presage = shlex.join([sys.executable, str(peers / "presage_peer.py")])
    learning = f"{OURS} --learn"
    print(_HEADINGS)
    with text_file(8) as million_words:
        for name, command, arguments in (
            ("Nextword", OURS, english),
            ("  a million words learned", learning, ["--history", str(million_words), *english]),
            ("Presage", presage, english),
            # Its own first line names the system's Python, which alone has Onboard.
            ("Onboard", shlex.quote(str(peers / "onboard_peer.py")), english),
            ("Nextword without repair", f"{OURS} --no-repair", english),
            *((f"--after {kind}", OURS, ["--after", kind, *english]) for kind in _AFTER),
            ("one author, line by line", OURS, [later]),
            ("  as a document", OURS, ["--document", later]),
            ("  with earlier mail learned", learning, [*history, later]),
            ("blogs", OURS, [blogs]),
            ("  with that mail learned", learning, [*history, blogs]),
            *(
                (code, f"{OURS} --language {code}", [str(texts / "dev" / f"{code}.txt")])
                for code in ("de", "fi", "ru")
            ),
        ):
            print(f"{name:<27}{_score(peers, command, arguments)}", flush=True)


def neural(peers: Path, texts: Path) -> None:
    english = ["--max-words", "2000", *map(str, sorted(texts.glob("dev/en/*.txt")))]
    (later,) = map(str, texts.glob("authors/*.later.txt"))
    history = ["--history", later.replace(".later.", ".history.")]
    print(_HEADINGS)
    for name, command, arguments in (
        ("Nextword, neural", f"{OURS} --neural", english),
        ("Presage", shlex.join([sys.executable, str(peers / "presage_peer.py")]), english),
        *((f"--after {kind}", f"{OURS} --neural", ["--after", kind, *english]) for kind in _AFTER),
        ("one author, line by line", f"{OURS} --neural", [later]),
        ("  as a document", f"{OURS} --neural", ["--document", later]),
        ("  with earlier mail learned", f"{OURS} --neural --learn", [*history, later]),
        (
            "  both, and five slots",
            f"{OURS} --neural --learn --top 5",
            ["--document", "--slots", "5", *history, later],
        ),
    ):
        print(f"{name:<27}{_score(peers, command, arguments)}", flush=True)


def _score(peers: Path, command: str, arguments: list[str]) -> str:
    scorer = [sys.executable, str(peers / "score.py"), "--json", "--cmd", command]
    report = json.loads(subprocess.check_output([*scorer, *arguments]))
    mean = report["mean"]
    rates = "".join(f"{mean[rate]:8.2%}" for rate in ("top1", "top3", "savings"))
    return f"{rates}{mean['p50_ms']:8.3f}{mean['p99_ms']:8.3f}{report['peak_rss_mib']:8.0f}"
