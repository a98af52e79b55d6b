"""The spelling state, with a real checker whose replies wait until the test lets them come."""

from collections import deque

import pytest

from nextword_desktop.engine.excerpts import excerpts, sections
from nextword_desktop.engine.spelling import Spelling
from nextword_desktop.engine.worker import Worker
from nextword_desktop.spelling.request import Mark
from nextword_desktop.text.buffer import Buffer, Place, Span


class Writer:
    def __init__(self, predictor, text):
        self.buffer, self.worker = Buffer(*Span.of(text, "\n")), Worker(predictor)
        self.calls, self.jobs = deque(), []
        self.state = Spelling(self.check, self.calls.append, bool)
        self.state.follow(0, self.buffer.lines)

    def check(self, job, reply):
        self.jobs.append(job)
        self.reply = reply
        self.calls.append(lambda: self.worker.check(job, reply))

    def view(self, first=0):
        last = min(first + 10, len(self.buffer.lines))
        self.state.view([Place(line, 0) for line in range(first, last)])

    def settle(self):
        while self.calls:
            self.calls.popleft()()

    def edit(self, start, end, text):
        change = self.buffer.change(Place(*start), Place(*end), text)
        self.buffer.apply(change)
        self.state.note_change(change)

    @property
    def marks(self):
        return [(*mark.start, mark.written) for mark in self.state.marks]


@pytest.fixture
def writer(tiny):
    def writer(text):
        writer = Writer(tiny, text)
        writer.view()
        writer.settle()
        return writer

    return writer


@pytest.mark.parametrize(
    ("start", "end", "text", "marks"),
    [
        ((0, 0), (0, 0), "oh ", [(0, 7, "hllo"), (1, 0, "yuo")]),
        ((0, 0), (0, 4), "", [(0, 0, "hllo"), (1, 0, "yuo")]),
        ((0, 3), (0, 4), "\n", [(1, 0, "hllo"), (2, 0, "yuo")]),
        ((0, 11), (1, 0), " ", [(0, 4, "hllo"), (0, 12, "yuo")]),
        ((0, 8), (0, 8), ",", [(0, 4, "hllo"), (1, 0, "yuo")]),
        ((0, 8), (0, 8), "s", [(1, 0, "yuo")]),
        ((0, 6), (0, 6), " ", [(1, 0, "yuo")]),
        ((0, 3), (0, 4), "", [(1, 0, "yuo")]),
        ((0, 11), (1, 0), "", [(0, 4, "hllo")]),
        ((0, 0), (1, 3), "", []),
    ],
)
def test_marks_follow_an_edit_unless_it_changes_their_word(writer, start, end, text, marks):
    writer = writer("say hllo to\nyuo")
    writer.edit(start, end, text)
    assert writer.marks == marks
    writer.view()
    assert writer.marks == marks


def test_only_a_changed_line_is_checked_again(writer):
    writer = writer("say hllo\nthank yuo\nWe met")
    writer.edit((1, 0), (1, 0), "\nwe ")
    writer.view()
    assert [each.text for each in writer.jobs[-1].passages] == ["we thank yuo"]


def test_a_reply_from_before_a_change_of_settings_is_dropped(tiny):
    writer = Writer(tiny, "say hllo")
    writer.view()
    writer.state.outdate()
    writer.view()
    writer.calls.popleft()()
    assert (writer.marks, writer.state.is_done) == ([], False)
    writer.settle()
    assert (writer.marks, writer.state.is_done) == ([(0, 4, "hllo")], True)


def test_real_words_wait_for_the_neural_model_and_it_moves_no_button(tiny):
    writer = Writer(tiny, "hllo their to")
    writer.view()
    (passage,) = writer.jobs[-1].passages
    their, to = Mark(5, 10, ("there",), True), Mark(11, 13, ("too",), True)
    writer.reply(passage, [Mark(0, 4, ("help", "hello"), False), their], False)
    writer.state.select(Place(0, 2), Place(0, 2))
    assert writer.marks == [(0, 0, "hllo")]
    writer.reply(passage, [Mark(0, 4, ("hello", "help"), False), to], True)
    assert writer.marks == [(0, 0, "hllo"), (0, 11, "to")]
    assert writer.state.current.suggestions == ("help", "hello")

    writer.edit((0, 13), (0, 13), " me")
    writer.view()
    writer.reply(writer.jobs[-1].passages[0], [their], False)
    assert writer.marks == [(0, 11, "to")]


def test_the_search_passes_a_real_word_that_the_neural_model_clears(tiny):
    writer, found = Writer(tiny, "their\nhllo"), []
    writer.state.find_next(found.append)
    first, second = writer.jobs[-1].passages
    writer.reply(first, [Mark(0, 5, ("there",), True)], False)
    writer.reply(second, [Mark(0, 4, (), False)], False)
    assert found == []
    writer.reply(first, [], True)
    assert [mark.written for mark in found] == ["hllo"]


@pytest.mark.parametrize("filler", ["\n" * 3000, "We say hello. " * 700], ids=["lines", "one line"])
def test_the_search_goes_in_small_steps(tiny, filler):
    writer, found = Writer(tiny, filler + "We say hllo."), []
    writer.state.find_next(found.append)
    assert found == []
    writer.settle()
    assert writer.buffer.between(found[0].start, found[0].end).text() == "hllo"
    assert max(sum(len(each.text) for each in job.passages) for job in writer.jobs) < 5000


@pytest.mark.parametrize("column", [3990, 3998, 4000, 4004])
def test_a_word_at_the_cut_in_a_long_line_is_marked_once(tiny, column):
    writer = Writer(tiny, ("hello " * 660).ljust(column) + "hllo " + "hello " * 100)
    writer.state.view(sections(0, 3000, 4500))
    writer.settle()
    assert writer.marks == [(0, column, "hllo")]


@pytest.mark.parametrize(
    ("above", "screened"),
    [
        (["Dear all"], ["hllo"]),
        (["```", *["code"] * 100], []),
        (["```", *["code"] * 100, "```"], ["hllo"]),
    ],
)
def test_a_block_of_code_may_begin_above_the_screen(above, screened):
    found = excerpts([*above, "hllo"], [Place(len(above), 0)])
    assert [each.passage.screened for each in found] == screened


@pytest.mark.parametrize("first", [0, 1])
def test_a_password_may_be_announced_off_the_screen(first):
    wanted = [Place(0, 0), Place(1, 0)][first:]
    last = excerpts(["so " * 3000 + "password:", "hllo"], wanted)[-1].passage
    assert (last.text, "hllo" in last.screened) == ("hllo", False)
