"""Keys and the mouse on words, selections, long lines and right-to-left paragraphs."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.access.named_keys import send_key
from nextword_desktop.ui.editor import qt_text

HEBREW, ARABIC = "שלום עולם", "«مرحبا بالعالم»"


def select(user, marked):
    """From [ to ]."""
    user.write(marked.replace("]", "").replace("[", "‸"))
    anchor = user.editor.place()
    user.write(marked.replace("[", "").replace("]", "‸"))
    user.editor.select(anchor, user.editor.place())


def selected(user):
    cursor = user.editor.textCursor()
    marks = sorted([(cursor.anchor(), "["), (cursor.position(), "]")], reverse=True)
    text = user.text
    for position, mark in marks:
        text = text[:position] + mark + text[position:]
    return text


def point_at(user, line, column):
    position = user.editor.position_of(Place(line, column))
    cursor = qt_text.selecting(user.editor.document(), position, position)
    return user.editor.cursorRect(cursor).center()


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("a[b\ncd]\ne", "Tab", "\ta[b\n\tcd]\ne"),
        ("[a\n\nb\n]c", "Tab", "[\ta\n\n\tb\n]c"),
        ("]a\nb[", "Tab", "]\ta\n\tb["),
        ("one [two]", "Tab", "\tone [two]"),
        ("a[]b", "Tab", "a\t[]b"),
        ("[\t\ta\n      b\n c\nd]", "Shift+Tab", "[\ta\n  b\nc\nd]"),
        ("  [ a]", "Backtab", "[a]"),
        ("\ta[]b", "Shift+Tab", "a[]b"),
    ],
)
def test_tab_moves_lines_in_and_out_as_one_step(user, before, key, after):
    select(user, before)
    text = user.text
    user.press(key)
    assert selected(user) == after
    user.press("Ctrl+Z")
    assert user.text == text


def test_indenting_keeps_each_line_end(user, file):
    file.write_bytes(b"a\r\nb\nc\r")
    user.open(file)
    user.press("Ctrl+A", "Tab", "Ctrl+S")
    user.settle()
    assert file.read_bytes() == b"\ta\r\n\tb\n\tc\r"


@pytest.mark.parametrize("modifier", ["AltModifier", "MetaModifier"])
@pytest.mark.parametrize(("key", "text"), [("Q", "q"), ("7", "7"), ("Space", " "), ("Tab", "\t")])
def test_a_shortcut_without_a_command_leaves_the_selection(user, modifier, key, text):
    select(user, "[kept]")
    send_key(user.editor, Qt.Key[f"Key_{key}"], Qt.KeyboardModifier[modifier], text)
    assert selected(user) == "[kept]"


def test_pasting_nothing_leaves_the_selection(user):
    select(user, "[kept]")
    user.paste("")
    assert selected(user) == "[kept]"


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("late—very[]", "Ctrl+Backspace", "late—[]"),
        ("[]late—very", "Ctrl+Delete", "[]—very"),
        ("I don't []", "Ctrl+Backspace", "I []"),
        ("I []don't know", "Ctrl+Delete", "I []know"),
        ("“Fred[]", "Ctrl+Backspace", "“[]"),
        ("[]Fred”", "Ctrl+Delete", "[]”"),
        ("a cafe\u0301[]", "Ctrl+Backspace", "a []"),
        ("a\n[]b", "Ctrl+Backspace", "a[]b"),
        ("a[]\nb", "Ctrl+Delete", "a[]b"),
        ("[]a", "Ctrl+Backspace", "[]a"),
        ("a[]", "Ctrl+Delete", "a[]"),
        ("on[e t]wo", "Ctrl+Backspace", "on[]wo"),
        ("I don't[]", "Ctrl+Shift+Left", "I ]don't["),
        ("[]don't go", "Ctrl+Right", "don't []go"),
        ("[]אב גד", "Ctrl+Left", "אב []גד"),
    ],
)
def test_keys_for_words(user, before, key, after):
    select(user, before)
    user.press(key)
    assert selected(user) == after


@pytest.mark.parametrize(
    ("column", "to", "result"),
    [
        (2, 2, "[late]—very don't “Fred”"),
        (11, 12, "late—very [don't] “Fred”"),
        (18, 18, "late—very don't “[Fred]”"),
        (11, 18, "late—very [don't “Fred]”"),
        (11, 7, "late—]very don't[ “Fred”"),
    ],
)
def test_a_double_click_selects_a_word_and_dragging_on_adds_whole_ones(user, column, to, result):
    user.write("late—very don't “Fred”")
    window, page = user.window.windowHandle(), user.editor.viewport()
    start, end = (page.mapTo(user.window, point_at(user, 0, each)) for each in (column, to))
    QTest.mousePress(window, Qt.MouseButton.LeftButton, pos=start, delay=1)
    QTest.mouseRelease(window, Qt.MouseButton.LeftButton, pos=start, delay=1)
    QTest.mousePress(window, Qt.MouseButton.LeftButton, pos=start, delay=1)
    QTest.mouseMove(window, end + QPoint(1, 0))
    QTest.mouseRelease(window, Qt.MouseButton.LeftButton, pos=end)
    assert selected(user) == result


def test_typing_while_a_large_text_is_counted_is_counted_too(user):
    user.paste("late—very don't\n" * 3000)
    user.type("one ")
    QApplication.processEvents()
    user.type("two")
    user.wait(lambda: user.window.status.words.text() == "9,002 words")
    user.press("Ctrl+A", "Delete")
    user.wait(lambda: user.window.status.words.text() == "0 words")


@pytest.mark.parametrize("wrap", [True, False])
@pytest.mark.parametrize("paragraph", [HEBREW, ARABIC, f"1. {HEBREW} abc"])
def test_a_right_to_left_paragraph_is_aligned_right(start, paragraph, wrap):
    user = start(wrap=wrap)
    user.write(f"é {HEBREW}\n{paragraph[:-1]}‸")
    user.type(paragraph[-1])
    user.editor.viewport().repaint()
    head = point_at(user, 1, 0)
    assert point_at(user, 0, 0).x() < 10
    assert 0 < user.editor.viewport().width() - head.x() < 30
    inside = point_at(user, 1, 5)
    assert user.editor.place_of(user.editor.cursorForPosition(inside).position()) == (1, 5)


def test_a_very_long_run_is_wrapped_without_looking_for_words(user, file):
    modes = QTextOption.WrapMode
    file.write_text("x" * 20_000)
    user.open(file)
    assert user.editor.document().defaultTextOption().wrapMode() == modes.WrapAnywhere
    user.write("word " * 4000)
    assert user.editor.wordWrapMode() == modes.WrapAtWordBoundaryOrAnywhere
    user.paste("y" * 20_000)
    assert user.editor.wordWrapMode() == modes.WrapAnywhere
