import json
from pathlib import Path

import pytest

from nextword_desktop.cli.main import main
from tests.support import run

TEXT = "Fine here.\n\nA café is teh best,\nand I dont mind.\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def firsts(output):
    return [line.partition(",")[0] for line in output.splitlines()]


@pytest.mark.parametrize(
    ("codec", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_file_as_people_save_it(capsys, codec, end):
    Path("a.txt").write_bytes(TEXT.replace("\n", end).encode(codec))
    assert main(["check", "a.txt"]) == 1
    assert firsts(capsys.readouterr().out) == ["a.txt:3:11: teh -> the", "a.txt:4:7: dont -> don't"]


def test_the_status_tells_clean_text_from_mistakes_and_from_trouble(capsys):
    Path("good.txt").write_text("All is well.")
    Path("empty.txt").touch()
    Path("bad.txt").write_text("It is teh end.")
    assert (main(["check", "good.txt", "empty.txt"]), capsys.readouterr().out) == (0, "")
    assert main(["check", "gone.txt", "bad.txt"]) == 2
    printed = capsys.readouterr()
    assert (firsts(printed.out), "gone.txt" in printed.err) == (["bad.txt:1:7: teh -> the"], True)
    assert main(["check", "good.txt", "--language", "en-XX"]) == 2
    assert "en-US or en-GB" in capsys.readouterr().err


def test_a_variety_and_a_list_of_words(capsys):
    Path("a.txt").write_text("The color of my blorp.")
    Path("words.txt").write_text("Blorp,other\n")
    assert main(["check", "a.txt", "--words", "words.txt", "--language", "en-US"]) == 0
    assert main(["check", "a.txt", "--words", "words.txt", "--language", "en_gb"]) == 1
    assert firsts(capsys.readouterr().out) == ["a.txt:1:5: color -> colour"]


def test_a_pipe():
    result = run("check", stdin=TEXT)
    assert (result.returncode, firsts(result.stdout)[0]) == (1, "<stdin>:3:11: teh -> the")


def test_the_line_protocol_counts_code_points_across_lines():
    text = "😊 It is teh end.\r\nIt is teh end."
    stdin = f'{json.dumps({"check": text})}\n{{"text": 1}}\n{{"check": ""}}\n'
    first, second, third = map(json.loads, run("check", "--jsonl", stdin=stdin).stdout.splitlines())
    found = [(each["start"], each["end"], each["suggestions"][0]) for each in first["errors"]]
    assert found == [(8, 11, "the"), (24, 27, "the")]
    assert ("Line 2" in second["error"], third) == (True, {"errors": []})
