"""Files that a release has written must open whole for ever. Never write these samples anew."""

import hashlib
import shutil
from pathlib import Path

import pytest

from nextword_desktop import Predictor
from nextword_desktop.learning.importing import import_words
from nextword_desktop.learning.learner import Learner

SAMPLES = Path(__file__).parent / "1.0.0"
# All that the samples hold but "velvetotter", a password that was written once.
WORDS = (
    {"Quuxly": 3, "Zörvik": 2}
    | dict.fromkeys(["We", "like", "a", "lot", "here", "My", "PIN", "The", "wifi", "password"], 1)
    | {"is": 2}
)


def test_a_model_predicts_as_it_did():
    best = Predictor(SAMPLES / "model.nwm").rank("we like ")[0]
    assert best == ("green", pytest.approx(0.79046, abs=1e-4))


def test_a_neural_model_predicts_as_it_did(monkeypatch):
    monkeypatch.setenv("NEXTWORD_HOME", str(SAMPLES))
    ranked = dict(Predictor(SAMPLES / "model.nwm", neural=True).rank("we like "))
    assert ranked == pytest.approx({"they": 0.327, "tea": 0.289, "green": 0.189}, abs=0.05)


def test_learned_words_are_kept_and_what_could_give_a_secret_away_goes(tmp_path, tiny):
    path = Path(shutil.copy(SAMPLES / "learned.sqlite", tmp_path))
    traces = b"velvetotter", hashlib.sha256(b"My PIN is 4821").digest()[:8]
    assert all(trace in path.read_bytes() for trace in traces)
    learner = Learner(path, ["en"])
    list(tiny.add_learned(learner.store.everything()))
    assert (dict(learner.store.words()), tiny.predict("We like ")[0]) == (WORDS, "Zörvik")
    assert not any(trace in file.read_bytes() for trace in traces for file in tmp_path.iterdir())
    assert learner.store.everything().added == ["Quuxly"]
    assert learner.start_import().learn(["We like Zörvik a lot."]) == 0


def test_an_export_is_imported(learner):
    import_words(learner, SAMPLES / "learned-words.jsonl")
    assert (dict(learner.store.words()), learner.store.everything().added) == (WORDS, ["Quuxly"])
