"""A secret must stay out of all that is stored, even when nothing announces it."""

import hashlib
import random
from pathlib import Path

import pytest

from nextword_desktop import Predictor
from nextword_desktop.cli.main import main
from nextword_desktop.learning.importing import learn_from_files
from nextword_desktop.learning.learner import Learner
from tests.support import as_text, model_from, random_sentences

ANNOUNCED = [
    "wifi-password: {}",
    "WLAN-Passwort: {}",
    "Username/password: bob / {}",
    "Salasanani on {}",
    "Войди с паролем {}",
    "My password is {}.",
    "ADMIN_PASSWORD = {}",
    "The **passphrase**:\n{}",
    "pin: {}",
]
UNANNOUNCED = ["Log in with {} today", "{}", "The magic word is “{}”.", "bob/{}"]


def on_disk(learner):
    return b"".join(file.read_bytes() for file in learner.store._path.parent.iterdir()).lower()


def offered(predictor):
    return {word.lower() for start in ("velv", "Velv") for word in predictor.predict(start)}


def import_text(learner, path, text):
    path.write_text(text, encoding="utf-8")
    fresh = Learner(learner.store._path, ["en"])
    return learn_from_files(fresh, [path], lambda *_: None, lambda: False).new_paragraphs


@pytest.mark.parametrize(
    "text", [*(f"{form}\n\n\n\n\n\n" * 2 for form in ANNOUNCED), *UNANNOUNCED], ids=repr
)
def test_it_is_neither_learned_nor_built_into_a_model(learner, tiny, tmp_path, text):
    text = "Hello there.\n" + text.replace("{}", "velvetotter")
    learner.learn_typed(text.split("\n"))
    for _ in range(2):
        import_text(learner, tmp_path / "notes.txt", text)
    assert b"velvet" not in on_disk(learner)
    tiny.learn(text)
    assert "velvetotter" not in offered(tiny) | offered(Predictor(model_from(tmp_path, text)))


@pytest.mark.parametrize("form", ANNOUNCED)
def test_an_announced_one_is_not_offered_from_the_document(english, form):
    assert "velvetotter" not in english.predict(form.format("velvetotter") + "\n\n\n\n\n\nvelveto")


def test_a_model_holds_no_part_of_one_that_is_repeated(tmp_path):
    model = model_from(tmp_path, "We use Velvetotter!9 here.\n" * 3)
    assert "velvetotter" not in offered(Predictor(model))


def test_a_model_keeps_other_words_that_are_used_once_and_all_if_asked(tmp_path):
    text = "The walrus met Zorvik. Zorvik met Quuxly. Das Walross schläft."
    for settings, has_it in (({}, False), ({"min_word_count": 1}, True)):
        words = Predictor(model_from(tmp_path, text, **settings)).predict("so ", count=20)
        assert {"walrus", "Zorvik", "schläft"} <= set(words)
        assert ("Quuxly" in words) == has_it


@pytest.mark.parametrize("form", [*ANNOUNCED, *UNANNOUNCED, "Use {}!9 or {}!9 there"])
def test_a_report_does_not_show_it(tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path.parent / "report-home"))
    Path("notes.txt").write_text("We like tea.\n" + form.replace("{}", "velvetotter"), "utf-8")
    assert main(["report", "notes.txt", "-o", "out.html", "--json", "out.json"]) == 0
    written = Path("out.html").read_bytes() + Path("out.json").read_bytes()
    assert (b"We like tea" in written, b"velvet" in written) == (True, False)


def test_an_unknown_word_is_learned_with_its_first_phrases_at_its_second_use(learner):
    learner.learn_typed(["We met Zorvik today"])
    assert dict(learner.store.words()) == {"We": 1, "met": 1}
    learner.learn_typed(["zorvik's"])
    assert dict(learner.store.words()) == {
        "We": 1,
        "met": 1,
        "Zorvik": 1,
        "zorvik's": 1,
        "today": 1,
    }
    Learner(learner.store._path, ["en"]).learn_typed(["Zorvik"])
    assert dict(learner.store.words())["Zorvik"] == 2


def test_nothing_stored_tells_one_pin_from_another(tmp_path):
    stored = []
    for pin in ("4821", "7305"):
        learner = Learner(tmp_path / pin / "learned.sqlite", ["en"])
        learner.learn_typed([f"My PIN is {pin}"])
        import_text(learner, tmp_path / "notes.txt", f"The door opens with {pin}.")
        stored.append(hashlib.sha256(on_disk(learner)).digest())
    assert stored[0] == stored[1]


def test_importing_again_changes_nothing_and_a_grown_file_adds_only_its_new_lines(
    learner, tmp_path, monkeypatch
):
    monkeypatch.setattr("nextword_desktop.learning.importing._PARAGRAPHS_AT_ONCE", 7)
    rng = random.Random(3)
    words = "The Cat Dog Saw Ran Home " + " ".join(f"Zorv{a}{b}k" for a in "aeiou" for b in "lnrst")
    text = as_text(random_sentences(rng, 60, words))
    assert import_text(learner, tmp_path / "mail.txt", text) > 30
    before = learner.store.words()
    assert (import_text(learner, tmp_path / "mail.txt", text), learner.store.words()) == (0, before)
    assert import_text(learner, tmp_path / "mail.txt", text + "\nA walrus") == 1
    assert sorted(learner.store.words()) == sorted([*before, ("A", 1), ("walrus", 1)])


@pytest.mark.parametrize("word", ["Rechtsschutz", "LaTeX", "COVID-19", "mRNA", "C++", "O’Zorvik"])
def test_a_word_that_the_user_adds_is_added_whatever_it_looks_like(learner, tiny, word):
    learner.add_words(f"“{word}”,")
    list(tiny.add_learned(learner.store.everything()))
    assert word.replace("’", "'") in tiny.predict("so " + word[:2].rstrip("+’"))
