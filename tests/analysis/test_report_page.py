"""nextword-cli report, from real files to the page and its tables."""

import base64
import errno
import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from nextword_desktop.cli.main import main
from tests.support import model_from

HAPPY = "I love this wonderful garden.\nThe garden is great!\nRT @bob: we don't love rain.\n"
SAD = "The awful traffic was terrible.\nI hate this fucking traffic, #shit.\n"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.pieces, self.drawn = [], [], [], []
        self.html = path.read_text(encoding="utf-8")
        self.feed(self.html)
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        (self.drawn if self.tags[-1:] == ["text"] else self.pieces).append(data.strip())


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path_factory.getbasetemp() / "report-home"))
    monkeypatch.chdir(tmp_path)
    Path("happy.txt").write_text(HAPPY, encoding="utf-8")
    Path("sad.txt").write_text(SAD, encoding="utf-8")
    return tmp_path


def report(*arguments):
    assert main(["report", *map(str, arguments), "-o", "out.html", "--json", "out.json"]) == 0
    return Page(Path("out.html")), json.loads(Path("out.json").read_bytes())["tables"]


def test_two_sources():
    page, tables = report("happy.txt", "sad.txt", "--csv", "tables", "--word", "Garden")
    assert [(row["source"], row["lines"], row["words"]) for row in tables["sources"]] == [
        ("happy", 3, 14),
        ("sad", 2, 10),
    ]
    assert tables["overall"][0]["characters"] == len(HAPPY + SAD) - 5
    assert tables["sentiment"][0]["mean"] > 0 > tables["sentiment"][1]["mean"]
    assert {row["neighbour"] for row in tables["neighbours"]} == {"wonderful", "the", "is"}
    assert "The most positive source is happy, and the least sad." in page.text
    assert "random sample" not in page.text

    assert not {"script", "link", "img", "iframe"}.intersection(page.tags)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert all(f'id="{link[1:]}"' in page.html for link in page.links if link[0] == "#")
    embedded = {base64.b64decode(link.split(",")[1]) for link in page.links if link[0] == "d"}
    files = [Path("out.json"), *(Path("tables", f"{name}.csv") for name in tables if tables[name])]
    assert embedded == {path.read_bytes() for path in files}


def test_swearing_is_shown_only_on_request():
    page, tables = report("sad.txt")
    assert not any(word in page.html + str(tables) for word in ("fucking", "shit"))
    assert "Slurs and swearing are 10% of the words" in page.text
    assert "fucking" in report("sad.txt", "--no-filter")[0].drawn


def test_cleaning_and_sampling_are_shown():
    page, tables = report("happy.txt", "--clean", "retweets,contractions", "--every", 2)
    assert list(tables["examples"][0].values())[1:] == [
        "RT @bob: we don't love rain.",
        "we do not love rain.",
        "we do not love rain",
    ]
    assert tables["overall"][0]["lines"] == 2
    assert "from a sample of the lines: one in every 2" in page.text


def test_russian_is_drawn_and_has_no_sentiment_without_a_list():
    Path("ru.txt").write_bytes("Это хорошая книга, и книга эта о Москве.\n".encode("cp1251") * 9)
    page, tables = report("ru.txt", "--language", "ru", "--word", "кот")
    assert "книга" in page.drawn
    assert "и" not in page.drawn
    assert "no sentiment lexicon for Russian" in page.text
    assert "This word does not occur." in page.text
    assert tables["overall"][0]["foreign_share"] == 0

    Path("scores.txt").write_text("хорошая\t2\n", encoding="utf-8")
    page, tables = report("ru.txt", "--sentiment", "scores.txt")
    assert tables["sentiment"][0]["median"] == 2
    assert "does not look like English" in page.text


@pytest.mark.parametrize("text", ["a", "Hello", "你好 " + "wa" * 24, "shit"])
def test_the_smallest_documents(text):
    Path("tiny.txt").write_text(text, encoding="utf-8")
    assert report("tiny.txt")[1]["overall"][0]["words"] == len(text.split())


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_names_and_text_stay_text():
    name = "=<img src=x>&$\\x$"
    Path(name).write_text(
        '<script>alert("cat")</script> {{ 7 * 7 }} cat script alert\n', encoding="utf-8"
    )
    page, _ = report(name, "happy.txt", "--csv", "tables")
    assert not {"script", "img"}.intersection(page.tags)
    assert name in page.drawn
    assert '<script>alert("cat")</script> {{ 7 * 7 }}' in page.text
    assert f'"\'{name}"' in Path("tables/sources.csv").read_text(encoding="utf-8")


def test_a_folder_of_many_files(monkeypatch):
    monkeypatch.setattr("nextword_desktop.analysis.report.corpus_report._SCORED_SENTENCES", 1)
    Path("many").mkdir()
    for number in range(1, 121):
        Path("many", f"{number:03}.txt").write_text("A good day.\n" * number)
    page, tables = report("many")
    assert [row["sentences"] for row in tables["sentiment"]] == [*range(1, 101), *[100] * 20]
    assert "The 12 largest sources are drawn" in page.text
    assert "random sample of at most 100 sentences a source" in page.text
    assert "120" in page.drawn
    assert "001" not in page.drawn


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt -o old.html", "missing.txt: there is no such file"),
        ("happy.txt digits.txt -o old.html", "digits.txt has no words"),
        ("happy.txt --sample 1e-9 -o old.html", "No words are left"),
        ("happy.txt -o ./happy.txt", "one of the inputs"),
        (". -o happy.txt", "one of the inputs"),
        ("happy.txt -o link", "one of the inputs"),
        ("happy.txt -o old.html --json happy.txt", "one of the inputs"),
        ("stems.csv -o old.html --csv .", "one of the inputs"),
        ("happy.txt --sentiment stems.csv -o stems.csv", "one of the inputs"),
        ("happy.txt -o old.html --json old.html", "names of their own"),
        ("happy.txt -o old.html --csv sad.txt", "it is a file"),
        ("happy.txt -o nowhere/new.html", "there is no folder"),
        ("happy.txt -o .", "it is a folder"),
        ("happy.txt -o old.html --word a-b", "takes one word"),
        ("cut.nwm -o old.html", "cut.nwm"),
        ("cut.nwm -o cut.nwm", "one of the inputs"),
        ("cut.nwm happy.txt -o old.html", "Name the model alone"),
        ("cut.nwm -o old.html --clean all", "holds no text"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(folder, capsys, arguments, message):
    files = {"old.html": "old", "digits.txt": "1 2", "stems.csv": "good,1", "cut.nwm": "NEXTWORD"}
    for name, text in files.items():
        Path(name).write_text(text)
    if arguments.startswith(". "):
        Path("digits.txt").unlink()
    os.link("happy.txt", "link")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["report", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_full_disk_keeps_the_old_page(monkeypatch, capsys):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("out.html").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert main(["report", "sad.txt", "-o", "out.html"]) == 1
    assert "Cannot write out.html: No space left" in capsys.readouterr().err
    assert Path("out.html").read_text() == "old"


def test_a_model_is_described_without_its_text(folder):
    text = "We drink green tea daily.\n" * 9 + "They drink hot tea daily.\nShit happens.\n"
    model = model_from(folder, text, order=3)
    Path("source0.txt").unlink()
    page, tables = report(model.rename("no suffix"), "--word", "tea")
    assert "It looks back 2 words" in page.text
    assert "order 3 and uses Kneser-Ney" in page.text
    assert tables["sources"] == [{"source": "source0.txt", "words": 52, "weight": 1}]
    likeliest = {row["context"]: row["word"] for row in reversed(tables["continuations"])}
    assert (likeliest["We"], likeliest["We drink"]) == ("drink", "green")
    nearest = {row["side"]: row["neighbour"] for row in reversed(tables["neighbours"])}
    assert nearest["before"] in ("green", "hot")
    assert nearest["after"] == "daily"
    assert "shit" not in str(tables).lower()


@pytest.mark.parametrize(
    ("smoothing", "order"), [("katz", 2), ("stupid-backoff", 5), ("add-one", 3), ("kneser-ney", 1)]
)
def test_every_method_has_a_page(folder, smoothing, order):
    page, tables = report(
        model_from(folder, "Tea and tea or tea.\n", smoothing=smoothing, order=order)
    )
    assert tables["likeliest_words"][0]["word"] == "tea"
    assert len(tables["ngrams"]) == order
    assert ("gives scores, not probabilities" in page.text) == (smoothing == "stupid-backoff")


def test_a_kneser_ney_model_is_described_by_uses_and_not_by_contexts(folder):
    rare = "".join(f"{word} cats.\n" for word in ["big", "old", "red", "wet", "shy"])
    page, tables = report(model_from(folder, "san francisco.\n" * 45 + rare, order=2))
    shares = {row["word"]: row["probability"] for row in tables["likeliest_words"]}
    assert (shares["francisco"], shares["cats"]) == pytest.approx((0.45, 0.05), abs=0.04)
    assert "estimated from a sample" in page.text


def test_a_child_process_writes_only_its_output_and_in_our_folder(folder):
    elsewhere = folder / "elsewhere"
    elsewhere.mkdir()
    Path("matplotlibrc").write_text("text.usetex: True\n")
    places = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMPDIR", "MPLCONFIGDIR")
    environment = os.environ | dict.fromkeys(places, str(elsewhere))
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    command = [sys.executable, "-m", "nextword_desktop.cli", "report", "sad.txt", "-o", "a.html"]
    child = subprocess.run(
        [*command, "--progress-json"], env=environment, check=True, capture_output=True
    )
    done = [json.loads(line)["done"] for line in child.stdout.splitlines()]
    assert (done[0], done[-1], done) == (0, 1, sorted(done))
    assert not list(elsewhere.iterdir())
    assert Page(Path("a.html")).html == report("sad.txt")[0].html
