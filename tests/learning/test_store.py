import multiprocessing
import sqlite3
import subprocess
import sys

import pytest

from nextword_desktop import NextwordError, Predictor
from nextword_desktop.learning import store
from nextword_desktop.learning.importing import import_words
from nextword_desktop.learning.learner import Learner


@pytest.fixture
def path(tmp_path):
    return tmp_path / "home" / "learned.sqlite"


def words(learner):
    return dict(learner.store.words())


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir()).lower()


def test_secrets_are_never_stored(learner, path):
    secrets = "hunter2!Xq 4111 1111 1111 1111 zorvik@example.org sk_live_quuxly xKqPzLmW q.w.z.x.y"
    learner.learn_typed([f"Use {secrets} today", "my password is swordfish"])
    assert set(words(learner)) == {"Use", "today", "my", "password"}
    for part in (b"hunter", b"4111", b"zorvik", b"quuxly", b"xkqp", b"swordfish", b"q.w.z"):
        assert part not in on_disk(path)
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_deleted_word_leaves_the_disk_with_its_phrases(learner, path, tiny):
    learner.learn_typed(
        [f"I saw Zorvik number {n}. ZORVIK and Zorvik's Quuxly." for n in range(300)]
    )
    learner.store.delete(["zorvik"])
    assert b"zorvik" not in on_disk(path)
    counts = learner.store.everything()
    assert counts.phrases.max() < len(counts.tokens)
    list(tiny.add_learned(counts))
    assert "Zorvik" not in tiny.predict("I saw ", count=500)
    assert tiny.predict("Quu")[0] == "Quuxly"
    learner.store.delete_all()
    assert list(path.parent.iterdir()) == []


def test_the_store_keeps_to_its_size_and_keeps_the_most_used(learner, monkeypatch):
    monkeypatch.setattr(store, "MOST_PHRASES", 100)
    for letter in "abcdefghijklmnopqrstuvwxyz":
        learner.learn_typed([*(f"zor{letter}{end}" for end in "aeiouy" * 2), "often used"])
    assert len(learner.store.everything().phrases) <= 100
    assert len(words(learner)) < 156
    assert words(learner)["often"] == 26


def learn_often(path):
    for _ in range(40):
        Learner(path, ["en"]).learn_typed(["one two"])


def test_two_processes_lose_nothing(learner, path):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        pool.map(learn_often, [path, path])
    assert words(learner) == {"one": 80, "two": 80}


def test_a_kill_in_mid_write_leaves_what_was_there(learner, path):
    learner.learn_typed(["before"])
    code = f"""
import os, pathlib
from nextword_desktop.learning.learner import Learner
from nextword_desktop.learning import store
store._keep_within_bounds = lambda database: os._exit(9)
Learner(pathlib.Path({str(path)!r}), []).learn_typed(["half written"])
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9
    assert words(learner) == {"before": 1}


@pytest.mark.parametrize("data", [bytes(5000), b"something else" * 100])
def test_a_damaged_store_is_set_aside(learner, path, data):
    path.parent.mkdir()
    path.write_bytes(data)
    with pytest.raises(NextwordError, match="kept as"):
        learner.store.everything()
    learner.learn_typed(["afresh"])
    assert path.with_name("learned.sqlite.unreadable-1").read_bytes() == data
    assert words(learner) == {"afresh": 1}


def test_a_store_of_no_bytes_is_an_empty_one(learner, path):
    path.parent.mkdir()
    path.touch()
    assert (learner.store.everything(), list(path.parent.iterdir())) == (None, [path])


def test_a_newer_store_is_left_alone(learner, path):
    learner.learn_typed(["before"])
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 3")
    database.close()
    data = path.read_bytes()
    with pytest.raises(NextwordError, match="newer"):
        learner.learn_typed(["after"])
    assert path.read_bytes() == data


def test_an_export_can_be_imported_twice(learner, tmp_path, tiny_model):
    learner.learn_typed(["We like Zörvik a lot."] * 3)
    learner.export(tmp_path / "words.jsonl")
    other = Learner(tmp_path / "other.sqlite", ["en"])
    for _ in range(2):
        import_words(other, tmp_path / "words.jsonl")
    assert words(other) == words(learner)
    predictor = Predictor(tiny_model)
    list(predictor.add_learned(other.store.everything()))
    assert predictor.predict("We like ")[0] == "Zörvik"

    (tmp_path / "cut.jsonl").write_bytes((tmp_path / "words.jsonl").read_bytes()[:-9])
    with pytest.raises(NextwordError, match=r"cut.jsonl.*damaged"):
        import_words(other, tmp_path / "cut.jsonl")
