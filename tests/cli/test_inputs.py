import os
import random
import shutil
import sys
import termios
from pathlib import Path

import pytest

from nextword_desktop.cli.main import main
from nextword_desktop.model import container
from nextword_desktop.model.ngrams import NgramModel
from tests.support import as_text, random_sentences

WORDS = " ".join(a + b + c for a in "bdfklmnprst" for b in "aeiou" for c in "dlmnt")


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for seed, name in enumerate(["text.txt", "fresh.txt"]):
        Path(name).write_text(as_text(random_sentences(random.Random(seed), 200, WORDS)))

    def run(arguments):
        return main(arguments.split()), capsys.readouterr().err

    return run


def test_a_build_from_an_inbox_needs_the_sender(cli):
    Path("in.mbox").write_text(
        "From a\nFrom: ann@example.org\n\nWe like tea.\n\n"
        "From b\nFrom: bob@example.org\n\nThey do.\n"
    )
    for command in ("build in.mbox -o m.nwm", "report in.mbox -o r.html", "evaluate in.mbox"):
        status, said = cli(command)
        assert (status, "ann@example.org (1), bob@example.org (1)" in said) == (1, True)
    assert cli("build in.mbox -o m.nwm --sender ann@example.org")[0] == 0
    assert NgramModel(Path("m.nwm")).metadata["sources"][0]["words"] == 3
    assert b"example.org" not in Path("m.nwm").read_bytes()


def test_a_bar_is_drawn_only_on_a_terminal(cli, monkeypatch):
    assert "%" not in cli("build text.txt -o m.nwm")[1]
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    with (
        os.fdopen(theirs, "w") as terminal,
        os.fdopen(ours, "rb", 0) as screen,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stderr", terminal)
        cli("build text.txt -o m.nwm")
        terminal.flush()
        assert b"%" in screen.read(4096)


@pytest.mark.parametrize("options", ["", "--order 2", "--prune 0 1", "--sample 0.2"])
def test_a_model_is_not_measured_on_its_own_text_unasked(cli, options):
    cli(f"build text.txt -o m.nwm {options}")
    status, said = cli("evaluate text.txt --model m.nwm --split 0.8")
    assert (status, "m.nwm was built from the text in text.txt" in said) == (1, True)
    assert cli("evaluate text.txt --model m.nwm --max-words 20 --allow-seen") == (0, "")
    # A name alone says nothing.
    shutil.copy("fresh.txt", "text.txt")
    assert cli("evaluate text.txt --model m.nwm --max-words 20") == (0, "")


def test_only_the_lines_that_the_build_left_out_are_measured(cli):
    cli("build text.txt -o m.nwm --split 0.8 --seed 4")
    evaluate = "evaluate text.txt --model m.nwm --max-words 20"
    for wrong in ("", "--split 0.8", "--split 0.5 --seed 4"):
        assert "--split 0.8 --seed 4" in cli(f"{evaluate} {wrong}")[1]
    assert (
        cli(f"{evaluate} --split 0.8 --seed 4")
        == cli(f"{evaluate} --split 0.9 --seed 4")
        == (0, "")
    )


@pytest.mark.parametrize("smoothing", ["kneser-ney", "stupid-backoff"])
def test_an_excerpt_is_recognised_by_a_model_that_records_nothing(cli, smoothing):
    cli(f"build text.txt -o new.nwm --smoothing {smoothing}")
    metadata, arrays = container.read(Path("new.nwm"))
    del metadata["sources"][0]["bytes"]
    container.write(Path("m.nwm"), metadata, arrays)
    Path("part.txt").write_bytes(Path("text.txt").read_text()[1000:2000].encode("utf-16"))
    assert cli("evaluate part.txt --model m.nwm")[0] == 1
    assert cli("evaluate fresh.txt --model m.nwm --max-words 20") == (0, "")
