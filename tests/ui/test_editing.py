import random

import pytest
from PySide6.QtGui import QAccessible, QColor, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QWidget,
)

from nextword_desktop.storage.recovery import RecoveryCopy
from nextword_desktop.text.buffer import Place
from nextword_desktop.text.words import count_words
from nextword_desktop.ui.files.loading import from_recovery
from nextword_desktop.ui.widgets.theme import THEMES

KEYS = """Left Right Up Down Home End Shift+Left Shift+Up Shift+Down Ctrl+Shift+Right Backspace
Delete Ctrl+Backspace Ctrl+Delete Return Tab Shift+Tab
Ctrl+X Ctrl+C Ctrl+V Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+1"""


@pytest.mark.parametrize("seed", range(3))
def test_widget_buffer_journal_and_undo_agree_whatever_is_done(user, file, seed):
    rng = random.Random(seed)
    original = "one 😊\r\ntwo\u00a0\n\nthree\rfour\u2029five".encode()
    file.write_bytes(original)
    user.open(file)
    for step in range(600):
        kind = rng.random()
        if kind < 0.55:
            user.press(rng.choice(KEYS.split()))
        elif kind < 0.95:
            user.type(rng.choice(["we ", "a", "😊", "é", ", ", " "]))
        else:
            user.paste(rng.choice(["x\ny", "\ufffe😊\r\n", "\u2029", "\ufeffz"]))
        buffer = user.editor.buffer
        assert user.text.split("\n") == buffer.lines
        assert user.tab.word_count.words in (None, count_words(user.text))
        if step % 50 == 49:
            user.suggestions()
            for path in user.recovery_copies():
                recovered = from_recovery(RecoveryCopy(path.parent, path.stem))
                assert recovered.buffer.copy() == buffer.copy()
    while user.editor.history.can_undo:
        user.press("Ctrl+Z")
    assert not user.tab.is_modified
    user.save()
    assert file.read_bytes() == original


def test_undo_goes_back_a_word_at_a_time(user):
    user.type("one two three\b\b")
    seen = []
    for _ in range(4):
        user.press("Ctrl+Z")
        seen.append(user.marked)
    assert seen == ["one two three‸", "one two ‸", "one ‸", "‸"]


def test_the_status_bar(user):
    user.type("one two\n😊 three")
    status = user.window.status
    user.wait(lambda: status.words.text() == "3 words")
    user.suggestions()
    assert (status.position.text(), status.language.text()) == ("Line 2, column 8", "English")


def test_find_counts_steps_and_wraps(user):
    user.write("‸cat 😊 Cat\nconcat")
    bar = user.window.find_bar
    user.press("Ctrl+F")
    user.type("cat")
    user.wait(lambda: bar.count.text() == "1 of 3")
    assert len(user.editor.extraSelections()) == 3
    user.press("Return")
    assert (user.editor.textCursor().selectedText(), bar.count.text()) == ("Cat", "2 of 3")
    user.press("Shift+Return", "Shift+Return")
    assert bar.count.text() == "3 of 3"
    user.choose("Whole words")
    user.choose("Match case")
    user.wait(lambda: bar.count.text() == "1 of 1")
    user.press("Escape")
    assert (user.focused(), user.editor.extraSelections()) == (user.editor, [])


def test_replace_one_and_then_all_as_one_undo_step(user):
    user.write("‸a1 a2\na3 a4")
    bar = user.window.find_bar
    user.press("Ctrl+H")
    user.choose("Regular expression")
    user.type(r"a(\d")
    user.wait(lambda: "Not a valid expression" in bar.count.text())
    user.type(")")
    user.wait(lambda: bar.count.text() == "1 of 4")
    bar.replace_field.setText(r"\1b")
    user.choose("Replace")
    user.wait(lambda: bar.count.text() == "1 of 3")
    user.choose("Replace All")
    user.wait(lambda: user.text == "1b 2b\n3b 4b")
    assert bar.count.text() == "Replaced 3"
    user.editor.undo()
    assert user.text == "1b a2\na3 a4"


def test_a_replacement_that_typing_has_overtaken_is_dropped(user):
    user.write("‸a a")
    bar = user.window.find_bar
    user.press("Ctrl+H")
    user.type("a")
    user.wait(lambda: bar.count.text() == "1 of 2")
    bar.replace_all()
    user.write("something else")
    user.wait(lambda: bar.count.text() == "No matches")
    assert user.text == "something else"


@pytest.mark.parametrize(("typed", "place"), [("2", (1, 0)), ("2:3", (1, 2)), ("99", (2, 0))])
def test_go_to_line(user, typed, place):
    user.write("one\ntwo\nthree")
    user.press("Ctrl+L")
    user.type(typed + "\n")
    assert (user.editor.place(), user.focused()) == (Place(*place), user.editor)


def test_zoom_scales_text_and_suggestions(user):
    widgets = user.editor, user.window.bar.buttons[0]
    sizes = [widget.font().pointSizeF() for widget in widgets]
    user.press(*["Ctrl+="] * 10)
    assert [widget.font().pointSizeF() for widget in widgets] == pytest.approx(
        [2 * s for s in sizes]
    )
    user.press("Ctrl+0")
    assert user.editor.document().defaultFont().pointSizeF() == sizes[0]


def test_another_theme_keeps_the_sizes_of_all_text(user):
    user.press("Ctrl+=")
    widgets = user.editor, user.window.bar.buttons[0], user.window.keyboard.tile("a")
    sizes = [widget.font().pointSizeF() for widget in widgets]
    user.services.change_settings(theme="high-contrast")
    user.settle()
    assert [widget.font().pointSizeF() for widget in widgets] == sizes


def test_the_window_fits_half_of_a_small_screen(user):
    user.press("Ctrl+H")
    user.settle()
    assert user.window.minimumSizeHint().width() <= 640


def test_lines_keep_to_a_comfortable_width_or_do_not_wrap(user):
    user.write("word " * 100)
    user.window.resize(1600, 700)
    user.settle()
    assert user.editor.viewport().width() < 900
    user.command("Wrap Lines")
    assert user.editor.horizontalScrollBar().maximum() > 0


def test_preferences_apply_at_once_and_last(start):
    user = start()
    user.press("Ctrl+,")
    dialog = QApplication.activeModalWidget()
    dialog.findChild(QComboBox, "theme").setCurrentText("Dark")
    dialog.findChild(QCheckBox, "show_keyboard").toggle()
    user.choose("Size: more")
    assert user.editor.grab().toImage().pixelColor(5, 5) == QColor(THEMES["dark"].page)
    assert not user.window.keyboard.isVisible()
    user.choose("Close")
    user.end()
    assert start().editor.font().pointSize() == 14


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("F2", ""),
        ("Ctrl+S", "for Save"),
        ("Ctrl+2", "another"),
        ("7", "writing"),
        ("Space", "writing"),
    ],
)
def test_rebinding_refuses_keys_that_are_needed(user, keys, problem):
    user.press("Ctrl+,")
    dialog = QApplication.activeModalWidget()
    dialog.key_fields[0].setKeySequence(QKeySequence(keys))
    dialog.key_fields[0].editingFinished.emit()
    assert problem in dialog.key_problem.text()
    assert user.services.settings.accept_keys[0] == ("Ctrl+1" if problem else keys)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_theme_is_readable(theme):
    def luminance(name):
        parts = QColor(name).getRgbF()[:3]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    pairs = [(theme.ink, under) for under in (theme.page, theme.key, theme.quiet_key, theme.notice)]
    pairs += [(theme.faint_ink, theme.window), (theme.faint_ink, theme.key)]
    pairs += [(theme.page, theme.accent), (theme.selected_ink, theme.selection)]
    assert min(max(ratio := luminance(a) / luminance(b), 1 / ratio) for a, b in pairs) >= 4.4


def test_no_two_commands_share_a_shortcut_and_all_are_listed(user):
    shortcuts = [k.toString() for action in user.window.menus.commands for k in action.shortcuts()]
    assert len(shortcuts) == len(set(shortcuts))
    user.press("F1")
    table = QApplication.activeModalWidget().findChild(QTreeWidget)
    listed = {table.topLevelItem(row).text(0) for row in range(table.topLevelItemCount())}
    assert listed >= {"Accept suggestion 1", "Save", "Find", "Zoom In"}


def test_every_control_has_an_accessible_name(user):
    user.window.notices.tell("topic", "A message", {"&Act": print})
    user.press("Ctrl+H", "Ctrl+,")
    kinds = QAbstractButton | QLineEdit | QComboBox | QAbstractSpinBox
    controls = [
        widget
        for widget in user.window.findChildren(QWidget)
        if isinstance(widget, kinds) and not widget.objectName().startswith("qt_")
    ]
    assert len(controls) > 150
    interfaces = map(QAccessible.queryAccessibleInterface, controls)
    assert [each.object() for each in interfaces if not each.text(QAccessible.Text.Name)] == []


def test_the_keyboard_alone_reaches_a_notices_buttons(user):
    chosen = []
    user.window.notices.tell("topic", "A message", {"&Act": lambda: chosen.append(True)})
    user.settle()
    for _ in range(12):
        if user.focused().accessibleName() != "Act":
            user.press("F6")
    user.press("Space")
    assert (chosen, user.text) == ([True], "")


def test_every_menu_command_runs(user, file):
    user.open(file)
    for action in user.window.menus.commands:
        if action.iconText() != "Quit":
            action.trigger()
            user.settle()
            while dialog := QApplication.activeModalWidget():
                dialog.close()
    for menu in user.window.menuBar().findChildren(QMenu):
        menu.aboutToShow.emit()
        assert menu.actions()
