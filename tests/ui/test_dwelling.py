"""Writing with a pointer alone: nothing is out of reach, and nothing locks the user out."""

import string

import pytest
from PySide6.QtCore import QEvent, QPoint, QSize
from PySide6.QtWidgets import QApplication

from nextword_desktop.access.layouts import PAGES, Shape, layout, layout_names
from nextword_desktop.storage import paths
from nextword_desktop.ui.access.named_keys import NAMED
from nextword_desktop.ui.widgets.tile import Tile
from tests.ui.aids import SLOW, Dweller, SwitchUser

SMALL_SCREEN = QSize(1366, 768 - 70)
"""Less a title bar and a task bar."""


@pytest.fixture
def dweller(start):
    dweller = Dweller(start(dwell=True, **SLOW))
    dweller.settle()
    return dweller


def run_out(guard):
    for _ in range(15):
        guard._clock.timeout.emit()


@pytest.mark.parametrize(
    ("item", "name"), [("Click by Dwelling", "dwell"), ("On-screen Keyboard", "show_keyboard")]
)
def test_turning_an_aid_off_by_dwelling_asks_and_goes_back(dweller, item, name):
    services = dweller.user.services
    dweller.choose("View", item)
    assert not getattr(services.settings, name)
    assert "by itself" in dweller.front.informativeText()
    run_out(dweller.window.aids.guard)
    assert (getattr(services.settings, name), dweller.front) == (True, dweller.window)


def test_it_stays_off_once_confirmed_and_a_real_key_is_not_asked(dweller):
    user = dweller.user
    user.press("F9")
    assert dweller.front is dweller.window
    dweller.choose("View", "Click by Dwelling")
    user.choose("Keep")
    assert (user.services.settings.dwell, dweller.front) == (False, dweller.window)


def test_an_unconfirmed_change_does_not_outlast_the_window(dweller, start):
    dweller.choose("View", "Click by Dwelling")
    dweller.user.end()
    assert start().services.settings.dwell


def test_a_scroll_bar_turns_pages_while_the_pointer_rests(dweller):
    dweller.user.write("‸" + "line\n" * 500)
    bar = dweller.user.editor.verticalScrollBar()
    dweller.choose("Page on")
    page = bar.value()
    dweller.finish_countdown()
    assert bar.value() == 2 * page >= 2 * bar.pageStep()


def test_backspace_repeats_and_a_letter_does_not(dweller):
    dweller.user.write("four")
    dweller.choose("Backspace")
    dweller.finish_countdown()
    dweller.choose("x")
    assert (dweller.user.text, dweller.dwell.ring) == ("fox", None)


def test_a_file_dialog_has_its_own_pause_button(dweller):
    dweller.choose("File", "Save As", "Pause")
    dweller.move(dweller.find("Cancel").widget)
    assert (dweller.dwell.ring, dweller.window.bar.dwell_pause.label) == (None, "Resume")
    dweller.choose("Resume", "All files (*)", "Text files (*.txt *.md *.text)")
    assert dweller.front.selectedNameFilter().startswith("Text")
    dweller.choose("Cancel")
    assert dweller.front is dweller.window


def test_the_window_is_maximised_and_restored(dweller):
    for expected in (True, False):
        dweller.choose("View", "Maximise or Restore")
        assert dweller.window.isMaximized() == expected


def test_a_dwell_beside_a_menu_only_closes_it(dweller):
    dweller.choose("Help")
    dweller.rest_on(dweller.window.keyboard.tile("q"))
    assert (dweller.front, dweller.user.text) == (dweller.window, "")


def test_shift_and_a_dwell_in_the_text_select(dweller):
    dweller.user.write("one two")
    dweller.choose("Shift")
    dweller.rest_on(dweller.user.editor.viewport(), QPoint(1, 8))
    assert dweller.user.editor.textCursor().selectedText() == "one two"


def test_coming_back_to_the_same_key_clicks_again(dweller):
    key = dweller.window.keyboard.tile("q")
    dweller.rest_on(key)
    QApplication.sendEvent(dweller.window.windowHandle(), QEvent(QEvent.Type.Leave))
    dweller.rest_on(key)
    assert dweller.user.text == "Qq"


def test_a_locked_shift_selects_and_then_copies_only_that(dweller):
    dweller.user.write("one two")
    dweller.write("shift shift left left control c")
    assert QApplication.clipboard().text() == "wo"


@pytest.mark.parametrize("shape", [Shape.BIG, Shape.SCAN])
@pytest.mark.parametrize("code", layout_names())
def test_each_shape_has_the_alphabet_and_every_sign(code, shape):
    pages = (code, *PAGES[1 : 3 if shape is Shape.BIG else 2])
    names = {name for page in pages for row in layout(page, shape).names("") for name in row}
    alphabet = paths.profile(code).alphabet.rstrip("šž")
    assert names >= set(alphabet + string.digits + string.punctuation) | set(NAMED) - {"more"}


@pytest.mark.parametrize("zoom", [100, 200])
def test_big_keys_are_big_enough_for_gaze_on_a_small_screen(start, zoom):
    user = start(dwell=True, big_keys=True, suggestion_count=5, zoom_percent=zoom)
    window = user.window
    window.notices.tell("one", "A notice.")
    window.showNormal()
    window.resize(SMALL_SCREEN)
    for code, page in [*((code, "") for code in layout_names()), ("en", "symbols"), ("en", "more")]:
        user.services.change_settings(keyboard_layout=code)
        if page:
            window.keyboard.tile(page).click()
        QApplication.processEvents()
        tiles = [tile for tile in window.findChildren(Tile) if tile.isVisible()]
        assert min(tile.width() for tile in tiles) >= 90
        assert min(tile.height() for tile in tiles) >= 70
    assert window.size() == SMALL_SCREEN
    user.press("F2")
    QApplication.processEvents()
    phrase = window.speech.phrases.page.tiles[0]
    assert (window.size(), window.keyboard.isVisible()) == (SMALL_SCREEN, False)
    assert phrase.height() >= 70


def test_menus_and_dialogs_grow_with_the_zoom_and_still_fit(start):
    user = start(dwell=True, big_keys=True)
    menu = user.window.menuBar().actions()[0].menu()
    usual = menu.fontMetrics().height()
    user.services.change_settings(zoom_percent=200)
    assert menu.fontMetrics().height() > 1.8 * usual
    for command in ("Preferences", "Models", "My Words", "Save As", "Shortcuts", "About Nextword"):
        user.command(command)
        dialog = QApplication.activeModalWidget()
        assert dialog.fontMetrics().height() > 1.8 * usual
        assert dialog.minimumSizeHint().boundedTo(SMALL_SCREEN) == dialog.minimumSizeHint(), command
        dialog.reject()


@pytest.mark.parametrize(
    ("text", "keys"), [("", ["a", "b"]), ("", ["Control", "F9"] * 5), ("one", ["Space"] * 5)]
)
def test_the_first_offer_ends_for_someone_who_types(start, text, keys):
    user = start(access="")
    user.write(text)
    assert "press it five times" in user.notices
    for key in keys:
        SwitchUser(user).hit(key)
    user.wait(lambda: not user.notices)
    assert (user.services.settings.access, user.services.settings.switches) == ("keyboard", 0)


def test_the_first_offer_takes_no_other_dwell_and_comes_again(start):
    user = start(access="")
    Dweller(user).move(user.window.keyboard.tile("q"))
    assert user.window.aids.dwell.ring is None
    user.end()
    assert "press it five times" in start().notices
