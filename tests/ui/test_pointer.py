import string

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from nextword_desktop.access.layouts import layout, layout_names
from nextword_desktop.ui.access import repeat_guard
from nextword_desktop.ui.access.keyboard import Keyboard, Shift
from nextword_desktop.ui.access.named_keys import NAMED
from nextword_desktop.ui.widgets.tile import Look


def tap(user, keys):
    keyboard = (QApplication.activeModalWidget() or user.window).findChild(Keyboard)
    for name in keys.split():
        user.suggestions()
        user.click(keyboard.tile(name))


def rest_on(widget, point=None):
    top = widget.window()
    QTest.mouseMove(top.windowHandle(), widget.mapTo(top, point or widget.rect().center()))


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        ("h i . space w e", "Hi. We‸"),
        ("shift h i", "hi‸"),
        ("a shift b c", "ABc‸"),
        ("a shift shift b 1 c shift d", "AB1Cd‸"),
        ("a shift 1 2", "A!2‸"),
        (", 1", ",1‸"),
        ("a enter b backspace", "A\n‸"),
        ("a space b c delete-word", "A ‸"),
        ("a space b c undo", "A ‸"),
        ("a b left c up", "Ac‸b"),
        ("a b shift left c", "Ac‸"),
        ("a ctrl a ctrl c right ctrl v", "AA‸"),
        ("a symbols @ € letters b", "A@€b‸"),
        ("m r . space s", "Mr. s‸"),
        ("h i . w e , a ? ! s", "Hi. We, a?! S‸"),
        ("m r . shift s", "Mr. S‸"),
        ("3 . 5 . a", "3.5.a‸"),
        ("w w w . a b . c", "Www.ab.c‸"),
        ("a symbols @ letters b c . d", "A@bc.d‸"),
        ("h i . shift t x t", "Hi.txt‸"),
        ("h i . w backspace backspace t", "Hi.t‸"),
    ],
)
def test_the_on_screen_keyboard(user, keys, result):
    tap(user, keys)
    assert (user.marked, QApplication.focusWidget()) == (result, user.editor)


def test_write_accept_undo_copy_and_save_with_single_clicks(user, tmp_path):
    user.services.change_session(recent=(str(tmp_path / "near.txt"),))
    tap(user, "t h a")
    first = user.window.bar.buttons[0]
    for _ in range(5):
        user.suggestions()
        user.click(first)
    tap(user, "undo . copy-all ctrl s")
    assert QApplication.clipboard().text() == "Thank you very much ."
    user.settle()
    tap(user, "n o t e")
    user.choose("Save")
    assert (tmp_path / "note.txt").read_text() == "Thank you very much ."
    assert QApplication.focusWidget() is user.editor


def test_shift_stays_off_once_the_user_has_turned_it_off(user):
    tap(user, "shift")
    user.services.change_settings(repair=False)
    tap(user, "h")
    assert user.text == "h"


def test_it_types_into_the_find_field(user):
    user.write("one two ")
    tap(user, "ctrl f t w o")
    user.wait(lambda: user.editor.textCursor().selectedText() == "two")
    tap(user, "escape x")
    assert user.text == "one x "


def test_a_held_key_repeats(user):
    user.write("a" * 50)
    key = user.window.keyboard.tile("backspace")
    QTest.mousePress(key, Qt.MouseButton.LeftButton)
    user.wait(lambda: len(user.text) < 47)
    held = user.text
    QTest.mouseRelease(key, Qt.MouseButton.LeftButton)
    assert user.text == held


@pytest.mark.parametrize(
    ("code", "letters"),
    [("en", ""), ("de", "äöüß"), ("fi", "åäö"), ("ru", "абвгдеёжзийклмнопрстуфхцчшщъыьэюя")],
)
def test_each_layout_has_its_alphabet_and_every_sign(code, letters):
    assert code in layout_names()
    names = {key.name for page in (code, "symbols") for row in layout(page).rows for key in row}
    typeable = names | set(layout(code).shifted.values())
    wanted = letters + string.digits + string.punctuation
    assert typeable >= set(wanted + string.ascii_lowercase * (code != "ru"))
    assert {name for name in names if len(name) > 1} == set(NAMED) - {"more"}


def test_shortcuts_work_on_the_russian_layout(start):
    user = start(keyboard_layout="ru")
    tap(user, "д а ctrl a")
    assert user.editor.textCursor().selectedText() == "Да"


def test_the_likeliest_letters_are_highlighted(user):
    keyboard = user.window.keyboard
    user.type("Thank you very ")
    user.suggestions()
    assert [keyboard.tile(letter).look for letter in "mz"] == [Look.LIKELY, Look.PLAIN]
    assert keyboard.shift is Shift.OFF
    user.services.change_settings(highlight_letters=False)
    assert keyboard.tile("m").look is Look.PLAIN


def test_the_keyboard_resizes_and_hides(user):
    keyboard = user.window.keyboard
    height = keyboard.height()
    user.command("Larger Keyboard")
    assert keyboard.height() == height + 40
    user.press("F9")
    assert not keyboard.isVisible()


@pytest.mark.parametrize(
    ("guard_ms", "result"), [(0, "Thank you very much aa"), (300, "Thank you very a")]
)
def test_the_repeat_guard(start, monkeypatch, guard_ms, result):
    user = start(repeat_guard_ms=guard_ms)
    user.type("Thank you ")
    clock = iter(range(1000))
    monkeypatch.setattr(repeat_guard, "monotonic", lambda: next(clock) / 10)
    for _ in range(2):
        user.suggestions()
        user.click(user.window.bar.buttons[0])
    tap(user, "a a")
    assert user.text == result


@pytest.fixture
def dweller(start):
    user = start(dwell=True, dwell_ms=200)
    user.type("Thank you ")
    user.suggestions()
    # Qt drops a move to where an earlier test left the pointer.
    rest_on(user.window.status.words)
    return user


def test_dwelling_clicks_once_until_the_pointer_leaves(dweller):
    button = dweller.window.bar.buttons[0]
    rest_on(button)
    assert dweller.window.aids.dwell.ring.isVisible()
    dweller.wait(lambda: dweller.text == "Thank you very ")
    dweller.suggestions()
    rest_on(button, QPoint(9, 9))
    assert dweller.window.aids.dwell.ring is None
    rest_on(dweller.window.keyboard.tile("q"))
    rest_on(button)
    dweller.wait(lambda: dweller.text == "Thank you very much ")


def test_the_countdown_starts_again_when_the_label_changes(dweller):
    dweller.services.change_settings(dwell_ms=3000)
    dweller.suggestions()
    rest_on(dweller.window.bar.buttons[0])
    ring = dweller.window.aids.dwell.ring
    dweller.wait(lambda: ring.progress > 0.1)
    dweller.type("k")
    dweller.wait(lambda: ring.progress < 0.1)
    assert dweller.text == "Thank you k"


def test_dwelling_pauses_and_resumes_by_dwelling(dweller):
    pause, key = dweller.window.bar.dwell_pause, dweller.window.keyboard.tile("q")
    rest_on(pause)
    dweller.wait(lambda: pause.label == "Resume")
    rest_on(key)
    assert dweller.window.aids.dwell.ring is None
    rest_on(pause)
    dweller.wait(lambda: pause.label == "Pause")
    rest_on(key)
    dweller.wait(lambda: dweller.text == "Thank you q")


def test_dwelling_works_in_menus_and_in_the_text(dweller):
    rest_on(dweller.editor.viewport(), QPoint(2, 8))
    dweller.wait(lambda: dweller.marked == "‸Thank you ")
    bar = dweller.window.menuBar()
    rest_on(bar, bar.actionGeometry(bar.actions()[0]).center())
    dweller.wait(QApplication.activePopupWidget)
    menu = QApplication.activePopupWidget()
    rest_on(menu, menu.actionGeometry(menu.actions()[0]).center())
    dweller.wait(lambda: dweller.window.tabs.count() == 2)


def test_dwelling_works_in_a_dialogs_drop_down_list(dweller):
    dweller.command("Preferences")
    rest_on(QApplication.activeModalWidget().findChild(QComboBox, "theme"))
    dweller.wait(QApplication.activePopupWidget)
    popup = QApplication.activePopupWidget()
    for up in (15, 10):
        rest_on(popup, QPoint(60, popup.height() - up))
    dweller.wait(lambda: dweller.services.settings.theme == "high-contrast-light")
