import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nextword_desktop import Predictor
from nextword_desktop.model.ngrams import NgramModel
from tests.support import as_text, random_sentences

ROOT = Path(__file__).parents[2]
BUILD = [sys.executable, str(ROOT / "build_model.py")]


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    Path("texts").mkdir()
    Path("texts/tea.txt").write_text("we like tea\n" * 4)
    Path("texts/coffee.txt").write_text("we like coffee\n" * 4)


def build(arguments):
    command = [*BUILD, "-o", "out.nwm", *arguments.split()]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "missing.txt"),
        ("texts -o no/such/out.nwm", "no folder"),
        ("texts -o texts/tea.txt", "one of the inputs"),
        ("texts --order 6", "from 1 to 5"),
        ("texts --weights 1 2 3", "one a source"),
        ("texts --backoff-factor 0.5", "stupid-backoff only"),
        ("texts --memory-mb 10", "at least 768"),
        ("texts --spill-folder nowhere", "no folder nowhere"),
        ("texts --sample 0.00001 --no-progress", "No words were chosen"),
    ],
)
def test_errors_are_one_clear_line(arguments, message):
    result = build(arguments)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


def test_it_follows_a_recipe_and_shows_progress():
    Path("recipe.toml").write_text(
        'order = 3\nlanguage = "de"\n[sources]\n"tea.txt" = 1\n"coffee.txt" = 0.1\n'
    )
    assert "100%" in build("texts --recipe recipe.toml --progress").stderr
    assert Predictor(Path("out.nwm")).predict("we like ")[:2] == ["tea", "coffee"]
    assert NgramModel(Path("out.nwm")).metadata["language"] == "de"


def test_options_reach_the_model():
    method = "--smoothing stupid-backoff --backoff-factor 0.2 --order 2"
    build(f"texts {method} --top-k 1 --every 2 --weights 3 1")
    metadata = NgramModel(Path("out.nwm")).metadata
    settings = [metadata[name] for name in ("smoothing", "backoff_factor", "order", "top_k")]
    assert settings == ["stupid-backoff", 0.2, 2, 1]
    assert metadata["sources"][0] == {"name": "coffee.txt", "bytes": 60, "weight": 3, "words": 6}


@pytest.mark.parametrize("options", ["", "--order 1", "--fit texts/tea.txt"])
def test_progress_as_json_rises_to_one(options):
    updates = list(map(json.loads, build(f"texts --progress-json {options}").stdout.splitlines()))
    assert {tuple(update) for update in updates} == {("task", "done")}
    done = [update["done"] for update in updates]
    assert (done, done[0], done[-1], done.count(1)) == (sorted(done), 0, 1, 1)


def living_in_group(group):
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return sum(int(own) == group and not state.startswith("Z") for own, state in rows)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("name", "whole_group", "status"),
    [("SIGTERM", False, 143), ("SIGINT", True, 130), ("SIGKILL", False, -9)],
)
def test_a_stopped_build_leaves_nothing_behind(name, whole_group, status):
    Path("big.txt").write_text((as_text(random_sentences(random.Random(1), 5000)) + "\n") * 400)
    Path("out.nwm").write_bytes(b"old")
    before = set(Path().iterdir())
    command = [*BUILD, "big.txt", "-o", "out.nwm", "--workers", "2", "--progress-json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, start_new_session=True) as process:
        while living_in_group(process.pid) < 3:
            assert process.poll() is None
            time.sleep(0.01)
        (os.killpg if whole_group else os.kill)(process.pid, getattr(signal, name))
        # The pipes end only when every worker has.
        _, errors = process.communicate(timeout=30)
    assert process.returncode == status
    assert name == "SIGKILL" or errors == b""
    assert (Path("out.nwm").read_bytes(), set(Path().iterdir())) == (b"old", before)
