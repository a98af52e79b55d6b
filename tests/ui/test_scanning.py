import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nextword_desktop import Predictor
from nextword_desktop.access.ways import changes_for
from nextword_desktop.analysis import switch_user
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.switches import Presses, SwitchButton
from tests.speech.fixtures import heard, sink, sound_server, voice_home
from tests.support import model_from
from tests.ui.aids import SLOW, SwitchUser

__all__ = ["sink", "sound_server", "voice_home"]


@pytest.fixture
def scan(start):
    def scan(*load, way="one-switch", **settings):
        writer = SwitchUser(start(*load, **changes_for(way, Settings()) | SLOW | settings))
        writer.settle()
        # The scan does not wait for a model to load, and starts again when its words come.
        scanning, first = writer.scanning, writer.window.bar.buttons[0]
        writer.user.wait(lambda: scanning._follow() and scanning.lit[0].widget is first)
        return writer

    return scan


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("tiny", "thank you very much. we like it"),
        ("english", "hi, where's zo? i need 2."),
    ],
)
def test_the_simulation_costs_exactly_what_the_window_does(scan, request, model, message):
    predictor = request.getfixturevalue(model)
    simulated = switch_user.SwitchUser(predictor)
    simulated.write(message)
    writer = scan(lambda _: predictor)
    writer.steps = writer.presses = 0
    writer.choose(*(name.replace("-word", " word") for name in simulated.chosen))
    assert writer.user.text.lower().rstrip() == message
    # The window had lit its first row before the count began, and has lit it again at the end.
    assert writer.lit
    assert (writer.steps, writer.presses) == (simulated.cost.steps, simulated.cost.presses)


def test_suggestions_come_first_then_likely_letters_then_the_keyboard(scan):
    writer = scan(phrases=False)
    writer.write("t thank you")
    assert writer.labels == writer.user.suggestions()
    rows = []
    for _ in range(4):
        writer.tick()
        rows.append(writer.labels)
    assert [len(row) for row in rows[:2]] == [7, 6]
    assert (rows[2][0], "".join(rows[3])) == ("Backspace", "abcdefghi")
    frame = writer.scanning.highlight.geometry()
    assert [frame.contains(target.place) for target in writer.lit] == [True] * 9


def test_a_grey_phrase_is_the_first_row(scan, tmp_path):
    model = model_from(tmp_path, "Thank you very much.\n" * 40)
    writer = scan(lambda _: Predictor(model))
    writer.choose("Thank")
    assert writer.labels == ["you very much"]
    writer.press()
    assert writer.user.text == "Thank you very much "


def test_the_clock_steps_then_rests_and_a_press_only_wakes_it(scan):
    writer = scan(scan_rest_rounds=1, show_keyboard=False)
    writer.user.services.change_settings(scan_ms=100, scan_first_pause_ms=0)
    writer.tick()
    writer.user.wait(lambda: writer.scanning.scanner.is_resting and writer.scanning.lit)
    assert (writer.scanning.highlight.is_resting, writer.scanning._clock.isActive()) == (
        True,
        False,
    )
    writer.user.services.change_settings(scan_ms=10_000)
    writer.press()
    assert (len(writer.lit), writer.user.text) == (5, "")


def test_the_first_item_is_lit_for_longer(scan):
    writer = scan(scan_first_pause_ms=700)
    times = []
    for move in (writer.tick, writer.press, writer.tick):
        move()
        times.append(writer.scanning._clock.interval())
    assert times == [10_000, 10_700, 10_000]


def test_with_two_switches_space_steps_and_enter_takes(scan):
    writer = scan(way="two-switches", phrases=False)
    words = writer.labels
    assert not writer.scanning._clock.isActive()
    for switch in ("Return", "Space", "Return", "Space"):  # The last comes before the new words.
        writer.hit(switch)
    writer.settle()
    assert (writer.user.text, len(writer.lit)) == (words[1] + " ", 7)


def test_a_short_press_is_ignored_and_a_long_one_takes_what_was_lit(scan):
    writer = scan(shortest_press_ms=3000)
    window, clock = writer.window.windowHandle(), writer.scanning._clock
    writer.hit()
    writer.user.wait(clock.isActive)
    assert len(writer.lit) == 5
    writer.user.services.change_settings(shortest_press_ms=20)
    QTest.keyPress(window, Qt.Key.Key_Space)
    assert not clock.isActive()
    writer.user.wait(lambda: len(writer.scanning.lit) == 1)
    QTest.keyRelease(window, Qt.Key.Key_Space)
    assert writer.user.text == ""


def test_the_repeats_of_a_held_key_are_no_presses_even_if_qt_has_not_flagged_them():
    def key(kind, time):
        event = QKeyEvent(kind, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier, 65, 32, 0)
        event.setTimestamp(time)
        return event

    down, up, presses = QEvent.Type.KeyPress, QEvent.Type.KeyRelease, Presses()
    events = [(down, 1), (up, 600), (down, 600), (up, 640), (down, 640), (up, 650), (down, 900)]
    assert [time for kind, time in events if presses.is_new(key(kind, time))] == [1, 900]


def test_a_switch_that_is_a_shortcut_is_only_a_switch(scan):
    writer = scan(first_switch="F9")
    writer.press("F9")
    assert (len(writer.lit), writer.window.keyboard.isVisible()) == (1, True)


def test_better_suggestions_wait_until_the_round_is_over(scan):
    writer = scan()
    user, words = writer.user, writer.labels
    writer.press()
    user.window.suggestions.show_corrections({"late": "", "later": ""}, "A mark has come.")
    user.window.suggestions.caught_up.emit()
    for word in words[1:]:
        writer.tick()
        assert (writer.labels, user.suggestions()) == ([word], words)
    for _ in range(20):
        if writer.labels != ["late", "later"]:
            writer.tick()
    assert writer.labels == ["late", "later"]


def test_a_helpers_typing_starts_the_scan_again(scan):
    writer = scan(phrases=False)
    writer.press()
    writer.user.type("Thank you v")
    writer.user.wait(lambda: [target.label for target in writer.scanning.lit][:1] == ["very"])
    assert len(writer.lit) == 5


def test_one_press_stops_a_message(voice_home, sink, scan):
    writer = scan()
    writer.user.write("Hello to everyone here. " * 200)
    writer.choose("Speak")
    assert (writer.labels, writer.scanning._clock.isActive()) == (["Stop"], False)
    writer.press()
    assert (writer.window.speech.controller.is_silent, len(writer.lit)) == (True, 5)


def test_a_scanned_suggestion_is_spoken_and_quick_phrases_are_reached(voice_home, sink, scan):
    writer = scan(speak_choices=True, phrases=False)
    speech = writer.window.speech
    writer.user.write("We say ")
    writer.user.wait(lambda: [target.label for target in writer.scanning.lit][:1] == ["hello"])
    writer.press()
    writer.user.wait(lambda: speech.controller.is_silent)
    assert heard(sink).startswith("həlˈ")
    writer.choose("Speech", "Quick Phrases")
    writer.user.wait(lambda: speech.phrases.page.tiles[0].label)
    writer.choose(speech.phrases.page.tiles[0].label)
    assert speech.controller.can_repeat


def test_a_menu_closes_after_a_round_without_a_press(scan):
    writer = scan()
    writer.choose("Help")
    assert writer.labels == ["&Shortcuts"]
    while writer.front is not writer.window:
        writer.tick()
    assert len(writer.lit) == 5


def test_submenus_the_status_bar_notices_and_questions_are_reached(scan):
    writer = scan()
    user = writer.user
    writer.choose("View", "Theme", "Dark", "Line ends", "CRLF (Windows)", "q")
    assert (user.services.settings.theme, user.editor.buffer.newline) == ("dark", "\r\n")
    user.window.notices.tell("test", "Well?", {"Yes": lambda: user.type("!")})
    writer.choose("Yes")
    assert user.text == "Q!"
    writer.choose("File", "Close Tab", "Discard")
    assert user.text == ""


def test_preferences_are_reached_and_any_key_becomes_a_switch(scan):
    writer = scan()
    services = writer.user.services
    writer.choose("Edit", "Preferences", "Theme", "Light", "Size: more", "Scanning", "First switch")
    assert writer.front.findChild(SwitchButton).text() == "Press the switch now…"
    writer.hit("Return")
    writer.switch = "Return"
    writer.choose("Close")
    settings = services.settings
    assert (settings.theme, settings.font_size, writer.front) == ("light", 14, writer.window)
    assert (settings.first_switch, settings.second_switch) == ("Return", "Space")


def test_a_file_is_opened_from_the_list(scan, file):
    writer = scan()
    writer.user.services.change_session(recent=(str(file),))
    writer.choose("File", "Open", file.name, "Open")
    assert writer.user.text == "one\ntwo\n"


def test_scanning_comes_back_if_the_switch_turned_it_off(scan):
    writer = scan()
    writer.choose("View", "Way of Writing", "Keyboard")
    assert writer.user.services.settings.switches == 0
    assert "Scanning is now off" in QApplication.activeModalWidget().text()
    writer.hit()  # It is a plain key now, and presses "Go Back".
    writer.settle()
    assert (len(writer.lit), writer.user.services.settings.access) == (5, "one-switch")
