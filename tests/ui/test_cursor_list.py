"""The list at the cursor, and more than three suggestions."""

import random

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QRect
from PySide6.QtWidgets import QApplication

from nextword_desktop.storage.settings import Settings
from tests.ui.test_pointer import rest_on


def listed(user):
    user.suggestions()
    return [row.label for row in user.window.cursor_list.rows if row.isVisible()]


def line_of_the_cursor(user):
    cursor = user.editor.cursorRect()
    top = user.editor.viewport().mapTo(user.window, cursor.topLeft()).y()
    return QRect(0, top, user.window.width(), cursor.height())


def test_the_view_menu_chooses_bar_list_or_both(user):
    def shown():
        user.suggestions()
        return user.window.bar.buttons[0].isVisible(), user.window.cursor_list.isVisible()

    assert shown() == (True, False)
    for command, expected in [
        ("at the Cursor", (False, True)),
        ("in Both", (True, True)),
        ("in the Bar", (True, False)),
    ]:
        user.command(f"Suggestions {command}")
        assert shown() == expected


def test_a_click_or_a_dwell_takes_a_word_and_leaves_the_focus(start):
    user = start(suggestions_in="list", dwell_ms=200)
    first = user.window.cursor_list.rows[0]
    user.type("Thank you ")
    assert (listed(user), first.hint) == (user.suggestions(), "Ctrl+1")
    user.click(first)
    assert (user.text, QApplication.focusWidget()) == ("Thank you very ", user.editor)
    user.services.change_settings(dwell=True)
    user.suggestions()
    rest_on(user.window.status.words)
    rest_on(first)
    user.wait(lambda: user.text == "Thank you very much ")


def test_it_stays_at_the_start_of_the_word_and_is_never_hidden_between_keys(start):
    user, hidden = start(suggestions_in="both"), []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            hidden.append(event.type() == QEvent.Type.Hide)
            return False

    box = user.window.cursor_list
    user.type("Thank you ")
    listed(user)
    box.installEventFilter(watcher := Watcher())
    corner = box.pos()
    for letter in "ver":
        user.type(letter)
        assert (listed(user)[0], box.pos()) == ("very", corner)
    user.type("y ")
    assert (listed(user)[0], box.y(), any(hidden)) == ("much", corner.y(), False)
    assert box.x() > corner.x()
    box.removeEventFilter(watcher)


@pytest.mark.parametrize(("count", "zoom"), [(3, 100), (9, 100), (9, 200)])
def test_it_never_covers_the_line_or_leaves_the_page(start, count, zoom):
    user = start(suggestions_in="both", suggestion_count=count, zoom_percent=zoom)
    rng, box = random.Random(count), user.window.cursor_list
    listed(user)
    for _ in range(150):
        key = rng.choice(["thank you very much ", "a", "\n", "\b", "Up", "Down"])
        user.press(key) if key.istitle() else user.type(key)
        page = QRect(user.editor.mapTo(user.window, QPoint()), user.editor.size())
        # Before any new words have come.
        assert box.isVisible()
        assert not box.geometry().intersects(line_of_the_cursor(user))
        assert page.contains(box.geometry())


def test_escape_hides_it_until_the_next_word(start):
    user = start(suggestions_in="list")
    user.type("Thank you v")
    assert listed(user)
    user.press("Escape")
    user.type("ery")
    assert not listed(user)
    user.type(" ")
    assert listed(user)[0] == "much"


def test_it_is_away_during_a_selection_and_without_the_focus(start):
    user = start(suggestions_in="list")
    user.type("Thank you ")
    user.press("Shift+Left")
    assert not listed(user)
    user.press("End")
    assert listed(user)
    user.press("Ctrl+F")
    assert not listed(user)


def test_it_shows_corrections(start, english):
    user = start(lambda _: english, suggestions_in="list", spelling_languages=("en",))
    user.write("I stayed at home becuase it rained. ")
    user.press("F11")
    user.wait(lambda: listed(user)[:1] == ["because"])
    user.click(user.window.cursor_list.rows[0])
    assert user.text == "I stayed at home because it rained. "


def test_nine_suggestions_have_nine_keys_that_no_command_uses(start):
    user = start(suggestion_count=9)
    words, keys = user.suggestions(), user.services.settings.keys_in_use
    taken = {
        each.toString() for action in user.window.menus.commands for each in action.shortcuts()
    }
    assert (len(set(words)), keys[8], taken & set(keys)) == (9, "Ctrl+9", set())
    user.press("Ctrl+9")
    assert user.text == words[8] + " "
    user.services.change_settings(suggestion_count=4)
    assert len(user.suggestions()) == 4
    user.press("Ctrl+5")
    assert user.text.split() == [words[8]]


def test_a_key_that_was_chosen_for_one_suggestion_is_not_given_to_another():
    settings = Settings(accept_keys=("F2", "", "Ctrl+5"), suggestion_count=6)
    assert settings.keys_in_use == ("F2", "", "Ctrl+5", "Ctrl+4", "", "Ctrl+6")
