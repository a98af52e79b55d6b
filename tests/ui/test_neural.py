import gc
import sys
import threading
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nextword_desktop.engine import engine
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.neural.model import NeuralModel
from nextword_desktop.neural.network import KvCache
from nextword_desktop.ui.system import command


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(engine, "wait_for", lambda _pace: 20)


@pytest.fixture
def neural_user(neural_home, start):
    user = start(phrases=False)
    reach(user, Neural.ON)
    user.answers = []
    user.window.suggestions.suggested.connect(user.answers.append)
    user.suggestions()
    return user


@pytest.fixture
def gate(monkeypatch):
    """While it is shut, the network stands still."""
    gate, run = threading.Event(), KvCache._run
    gate.set()
    monkeypatch.setattr(KvCache, "_run", lambda *arguments: gate.wait(20) and run(*arguments))
    yield gate
    gate.set()


def reach(user, state):
    user.wait(lambda: user.window.neural.state is state)


def test_each_key_gets_one_answer_which_reads_the_lines_above(patient, neural_user, tokens_read):
    neural_user.write("the" + " cat" * 40 + "\n\n‸")
    neural_user.suggestions()
    assert sum(tokens_read) >= 44
    neural_user.answers.clear()
    for key in "We s":
        neural_user.type(key)
        neural_user.suggestions()
    shown = {
        (each.request.cursor.before.split("\n")[-1], *each.words) for each in neural_user.answers
    }
    assert sorted(before for before, *_ in shown) == ["W", "We", "We ", "We s"]
    assert all(each.is_neural for each in neural_user.answers)


def test_a_late_answer_changes_no_label(neural_user, gate, tokens_read):
    gate.clear()
    neural_user.type("Thank you very ")
    compact = neural_user.suggestions()
    assert compact[0] == "much"
    gate.set()
    neural_user.wait(lambda: neural_user.window.suggestions.worker._neural._job is None)
    QTest.keyPress(neural_user.editor, Qt.Key.Key_Control)
    assert neural_user.suggestions() == compact
    assert not neural_user.answers[-1].is_neural
    neural_user.type("m")
    neural_user.suggestions()
    assert neural_user.answers[-1].is_neural


def test_a_jump_is_dropped_for_the_next(neural_user, gate, tokens_read):
    gate.clear()
    neural_user.write("x " * 400 + "‸")
    neural_user.suggestions()
    neural_user.write("the cat ‸")
    neural_user.suggestions()
    gate.set()
    neural_user.wait(lambda: neural_user.window.suggestions.worker._neural._job is None)
    assert sum(tokens_read) < 80


def test_the_switch_frees_the_model(neural_user):
    (model,) = (weakref.ref(each) for each in gc.get_objects() if type(each) is NeuralModel)
    neural_user.services.change_settings(neural=False)
    reach(neural_user, Neural.OFF)
    neural_user.wait(lambda: model() is None)
    neural_user.type("Thank you very ")
    assert neural_user.suggestions()[0] == "much"
    neural_user.services.change_settings(neural=True)
    reach(neural_user, Neural.ON)


def test_a_damaged_model_is_named_and_the_compact_one_carries_on(neural_home, start):
    (neural_home / "neural" / "weights.bin").write_bytes(b"cut")
    user = start()
    reach(user, Neural.FAILED)
    assert "weights.bin" in user.notices
    user.type("Thank you very ")
    assert user.suggestions()[0] == "much"


def test_the_offer_states_the_size_and_comes_once(start):
    user = start(neural_offered=False)
    reach(user, Neural.ABSENT)
    assert "neural model" in user.notices
    user.choose("Not Now")
    user.end()
    again = start()
    reach(again, Neural.ABSENT)
    assert not again.notices


@pytest.fixture
def speed_test(monkeypatch):
    """The child process gives this result, as on a computer of that speed."""

    def gives(size, installed):
        program = f"import json; print(json.dumps(dict(size={size!r}, installed={installed!r})))"
        monkeypatch.setattr(command, "_cli", lambda: [sys.executable, "-c", program])

    return gives


def test_a_slow_writer_is_offered_the_size_that_the_speed_test_names(start, speed_test):
    speed_test("1.7B", "")
    user = start(neural_offered=False, neural_size_offered=False, access="pointer")
    user.wait(lambda: "SmolLM2-1.7B is the size that suits" in user.notices)
    user.choose("Not Now")
    user.end()
    again = start()
    reach(again, Neural.ABSENT)
    assert (again.notices, again.window.neural._speed_test) == ("", None)


def test_a_larger_size_is_offered_once_the_pace_shows(neural_home, start, speed_test):
    speed_test("360M", "135M")
    user = start(neural_size_offered=False)
    reach(user, Neural.ON)
    user.type("a" * 45)
    user.suggestions()
    assert user.window.neural._speed_test is None
    user.window.suggestions.engine._keys.extend(range(-80, 0, 2))
    user.type("b")
    user.wait(lambda: "SmolLM2-360M" in user.notices and "You have SmolLM2-135M" in user.notices)


def test_a_download_that_fails_or_is_cancelled(start, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    user = start(neural_offered=False)
    reach(user, Neural.ABSENT)
    user.choose("Download (271 MB)")
    user.wait(lambda: "no connection" in user.notices)
    user.window.neural.download()
    user.choose("Cancel")
    user.wait(lambda: user.window.neural.command is None)
    assert not user.notices
    assert not [path for path in user.home.glob("neural*") if path.is_dir()]


def test_removing_it(neural_user):
    neural_user.window.neural.remove()
    reach(neural_user, Neural.ABSENT)
    assert not (neural_user.home / "neural").exists()


def test_a_reading_that_cannot_be_done_in_time_is_not_waited_for(patient, neural_user, gate):
    neural_user.window.suggestions.worker._neural._seconds_a_token.extend([6.0] * 5)
    gate.clear()
    neural_user.write("x " * 400 + "Thank you ‸")
    neural_user.suggestions()
    neural_user.type("very ")
    assert neural_user.suggestions()[0] == "much"
    assert not any(each.is_neural for each in neural_user.answers[-2:])


def test_finishing_a_word_does_not_wait_for_the_network(neural_user, gate):
    neural_user.window.learner.change(lambda learner: learner.add_words("Zorvik"))
    neural_user.wait(lambda: not neural_user.window.learner.queue.is_busy)
    gate.clear()
    for key in "Thank you ":
        neural_user.type(key)
        neural_user.suggestions()
    assert neural_user.suggestions()[0] == "very"
