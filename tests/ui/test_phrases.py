import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nextword_desktop import Predictor
from nextword_desktop.engine.worker import ThreadedWorker
from tests.support import model_from


@pytest.fixture
def writer(start, tmp_path):
    model = model_from(tmp_path, "Thank you very much for your help.\n" * 40)
    return lambda **settings: start(lambda _choice: Predictor(model), **settings)


@pytest.fixture
def grey(monkeypatch):
    """What is shown once the prediction thread has ended its search, so that "" means none."""
    served, serve = [], ThreadedWorker._serve

    def noted(worker, job, *replies):
        serve(worker, job, *replies)
        worker._deliver(lambda: served.append(job))

    def grey(user):
        suggestions = user.window.suggestions
        served.clear()
        suggestions.follow(user.editor)
        user.wait(
            lambda: suggestions.is_current and served and served[-1] is suggestions.engine._asked
        )
        return "".join(button.text() for button in user.editor.grey.buttons if button.isVisible())

    monkeypatch.setattr(ThreadedWorker, "_serve", noted)
    return grey


def offered(user, text):
    user.type(text)
    user.wait(lambda: user.editor.grey.words)
    return user


def test_tab_takes_all_as_one_undo_step(writer, grey):
    user = offered(writer(), "Thank you ve")
    assert grey(user) == "ry much for your help"
    user.press("Tab")
    user.type(".")
    assert user.text == "Thank you very much for your help."
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.text == "Thank you ve"


@pytest.mark.parametrize("auto_space", [True, False])
def test_ctrl_right_takes_word_after_word_to_the_last(writer, auto_space):
    user = offered(writer(auto_space=auto_space), "Thank you very")
    for words in ("much", "much for", "much for your", "much for your help"):
        QTest.keyPress(user.editor, Qt.Key.Key_Control)
        user.press("Ctrl+Right")
        assert user.text == f"Thank you very {words}{' ' * auto_space}"


def test_a_click_takes_up_to_that_word(writer):
    user = offered(writer(), "Thank you ")
    user.click(user.editor.grey.buttons[2])
    assert user.marked == "Thank you very much for ‸"
    assert user.editor.hasFocus()


def test_grey_text_is_in_no_document_history_or_clipboard(writer):
    user = offered(writer(), "Thank you ")
    user.press("Ctrl+Shift+C")
    assert user.text == QApplication.clipboard().text() == "Thank you "
    user.type("x")
    assert (user.text, user.editor.grey.words) == ("Thank you x", ())
    user.press(*["Ctrl+Z"] * 4)
    assert user.text == ""


def test_escape_dismisses_it_until_the_text_changes(writer, grey):
    user = offered(writer(), "Thank you ")
    user.press("Esc")
    assert grey(user) == ""
    user.press("Tab")
    assert user.text == "Thank you \t"
    offered(user, "\b v")


@pytest.mark.parametrize("marked", ["Thank you ‸all", "‸", "Hello.\n  ‸"])
def test_it_covers_no_text_and_leaves_tab_to_indent(writer, grey, marked):
    user = writer()
    user.write(marked)
    assert grey(user) == ""
    user.press("Tab")
    assert user.marked == marked.replace("‸", "\t‸")


@pytest.mark.parametrize(("below", "rows"), [("", 2), ("\nmore text", 1)])
def test_it_wraps_only_onto_an_empty_row(writer, below, rows):
    user = writer()
    metrics, line = user.editor.fontMetrics(), ". Thank you "
    while metrics.horizontalAdvance(f"{line}very much for") < user.editor.viewport().width():
        line = "i" + line
    user.write(f"{line}‸{below}")
    user.wait(lambda: user.editor.grey.words)
    shown = [button.geometry() for button in user.editor.grey.buttons if button.isVisible()]
    assert len({place.top() for place in shown}) == rows
    user.press("Tab")
    assert len(user.text.split("\n")[0].split()) == 3 + len(shown)


def test_it_can_be_turned_off(writer, grey):
    user = offered(writer(), "Thank you ")
    user.command("Suggest Phrases")
    assert grey(user) == ""


def test_a_phrase_that_begins_on_the_next_row_keeps_the_word_before_it(writer, grey):
    user = writer()
    metrics, line = user.editor.fontMetrics(), ". Thank you"
    while metrics.horizontalAdvance(f"{line} very") < user.editor.viewport().width():
        line = "i" + line
    user.write(line)
    assert grey(user) == "very much for your help"
    user.press("Tab")
    assert user.text == f"{line} very much for your help "
