"""The prediction thread, with a plain queue in the place of a window's event loop."""

import io
import json
import queue
import subprocess
import sys

import pytest

from nextword_desktop.cli.main import main
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.engine.worker import CheckJob, Listener, ThreadedWorker
from nextword_desktop.neural.network import KvCache
from nextword_desktop.neural.scoring import Scorer
from nextword_desktop.predict.request import Options, Request
from nextword_desktop.predict.sources.compact import CompactSource
from nextword_desktop.spelling.checker import Checker
from nextword_desktop.spelling.request import passages
from nextword_desktop.text.cursor import Cursor

TYPED = "private words"


class Client:
    def __init__(self, predictor):
        self.calls, self.neural = queue.SimpleQueue(), None
        listener = Listener(bool, pytest.fail, self.neural_changed, bool)
        self.engine = Engine(ThreadedWorker(lambda: predictor, self.calls.put, listener))
        self.engine.worker.start()

    def neural_changed(self, state, _problem):
        self.neural = state

    def wait(self, condition):
        while not condition():
            self.calls.get(timeout=20)()

    def ask(self, before):
        self.engine.ask(Request(Cursor.at(before), Options()))
        self.wait(lambda: self.engine.is_current)
        return self.engine.offer

    def check(self, *lines):
        """Gives a list that fills with the marked words of each reply, and whether it is final."""
        replies = []

        def reply(passage, marks, is_final):
            replies.append(([passage.text[each.start : each.end] for each in marks], is_final))

        job = CheckJob([passage for _, passage in passages(lines)], Options())
        self.engine.worker.check(job, reply)
        return replies

    def switch_neural_on(self, home):
        self.engine.worker.switch_neural(home, on=True)
        self.ask("")
        self.wait(lambda: self.neural is Neural.ON)


@pytest.fixture
def client(tiny):
    client = Client(tiny)
    yield client
    client.engine.worker.stop(wait_seconds=5)


@pytest.fixture
def break_once(monkeypatch):
    """Makes a method fail at its next call. Gives the faults that were reported."""

    def break_once(owner, name):
        method, reported = getattr(owner, name), []

        def broken(*_arguments):
            monkeypatch.setattr(owner, name, method)
            raise ZeroDivisionError(TYPED)

        monkeypatch.setattr(owner, name, broken)
        monkeypatch.setattr(sys, "excepthook", lambda kind, *_: reported.append(kind))
        return reported

    return break_once


def test_a_fault_in_a_source_costs_one_answer(client, break_once):
    reported = break_once(CompactSource, "mix")
    assert client.ask("Thank you very ").words == []
    assert client.ask("Thank you very ").words[0] == "much"
    assert reported == [ZeroDivisionError]


def test_a_fault_in_the_network_costs_one_neural_answer(client, neural_home, break_once):
    client.engine._wait = 20
    client.switch_neural_on(neural_home)
    reported = break_once(KvCache, "read")
    answer = client.ask("Thank you very ")
    assert (answer.words[0], answer.is_neural, reported) == ("much", False, [ZeroDivisionError])
    assert client.ask("Thank you very much ").is_neural


def test_a_new_check_replaces_the_last_and_a_request_goes_before_it(client):
    client.ask("")
    client.engine.worker.make_way()
    old, new = client.check("We say hllo."), client.check("Thank yuo.", "We live in London.")
    assert (client.ask("Thank you very ").words[0], new) == ("much", [])
    client.wait(lambda: len(new) == 2)
    assert (old, new) == ([], [(["yuo"], True), ([], True)])


def test_a_fault_in_the_checker_costs_one_passage(client, break_once):
    reported = break_once(Checker, "review")
    replies = client.check("We say hllo.", "Thank yuo.")
    client.wait(lambda: len(replies) == 2)
    assert (replies, reported) == ([([], True), (["yuo"], True)], [ZeroDivisionError])


@pytest.mark.parametrize("is_broken", [False, True])
def test_final_marks_follow_once_the_network_has_read(client, neural_home, break_once, is_broken):
    client.switch_neural_on(neural_home)
    reported = break_once(Scorer, "scores") if is_broken else []
    replies = client.check("It is worsed.")
    client.wait(lambda: len(replies) == 2)
    assert replies == [(["worsed"], False), (["worsed"], True)]
    assert reported == [ZeroDivisionError] * is_broken


def test_a_fault_costs_the_line_protocol_one_line(break_once, monkeypatch, capfd):
    break_once(CompactSource, "mix")
    lines = io.BytesIO(b'{"text": "Thank you very "}\n' * 2)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(lines))
    assert main(["predict", "--jsonl"]) == 0
    printed, logged = capfd.readouterr()
    first, second = map(json.loads, printed.splitlines())
    assert (list(first), second["suggestions"][0]) == (["error"], "much")
    assert "ZeroDivisionError" in logged
    assert TYPED not in printed + logged


def test_the_engine_loads_neither_qt_nor_numpy():
    code = (
        "import sys, nextword_desktop.engine.engine; print({'numpy', 'PySide6'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
