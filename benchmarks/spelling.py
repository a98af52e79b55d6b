"""Finds and corrects real people's mistakes, beside other spelling checkers."""

import shlex
import subprocess
import sys
from pathlib import Path

_PEERS = ("hunspell", "aspell", "harper")
_VARIETIES = {"pupils": "en-GB", "web": "en-US", "children": "en-US"}


def spelling(peers: Path, texts: Path) -> None:
    ours = [sys.executable, "-m", "nextword_desktop.cli", "check", "--jsonl"]
    commands = {"Nextword, neural": [*ours, "--neural"], "Nextword, compact": ours}
    commands |= {name: [sys.executable, str(peers / "spelling_peer.py"), name] for name in _PEERS}
    for text, variety in _VARIETIES.items():
        for number, (name, command) in enumerate(commands.items()):
            scorer = [sys.executable, str(peers / "score_spelling.py"), "--cmd"]
            checker = shlex.join([*command, "--language", variety])
            scored = subprocess.run(
                [*scorer, checker, texts / "spelling" / f"{text}.jsonl"],
                capture_output=True,
                text=True,
                check=False,
            )
            heading, row = scored.stdout.splitlines() or ("", "is not installed")
            if not number:
                print(f"{'':<18}{heading}")
            print(f"{name:<18}{row}", flush=True)
