"""Ways in which text could be lost, or be left where it does not belong."""

import dataclasses
import json
import os
import random
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QToolButton

from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.storage.settings import OpenTab, Session, Settings
from nextword_desktop.ui.editor import text_area
from nextword_desktop.ui.files import tab, tabs
from nextword_desktop.ui.system import services


def texts(user):
    return [each.editor.buffer.copy().text() for each in user.window.tabs.all()]


def test_a_file_deleted_behind_another_tab_is_noticed(start, file, monkeypatch):
    monkeypatch.setattr(tabs, "_DISK_CHECK_MS", 10)
    user = start()
    user.open(file)
    behind = user.tab
    user.press("Ctrl+T")
    file.unlink()
    user.wait(lambda: behind.is_modified)
    user.command("Quit")
    assert "letter.txt" in QApplication.activeModalWidget().text()
    user.choose("Save")
    assert file.read_bytes() == b"one\ntwo\n"


@pytest.mark.parametrize("spoil", [os.unlink, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("ending", ["quit", "close tab", "terminate"])
def test_a_file_lost_just_before_closing_is_recovered(start, file, spoil, ending):
    user = start()
    user.open(file)
    behind = user.tab
    user.press("Ctrl+T")
    spoil(file)
    if ending == "quit":
        assert user.window.close()
    elif ending == "close tab":
        user.window.tabs.close_tab(behind)
    user.end()
    again = start()
    assert (again.text, again.tab.path, again.tab.is_modified) == ("one\ntwo\n", file, True)


def test_closing_a_file_that_is_still_there_leaves_no_copy(user, file):
    user.open(file)
    user.press("Ctrl+W")
    user.end()
    assert user.recovery_copies() == []


@pytest.mark.parametrize(
    "write",
    [
        "RecoveryCopy(home / 'recovery').write_snapshot(Origin(), ['private'], [])",
        "Store(home / 'settings.json', Settings).save(Settings(never_words=('private',)))",
        "save_file(home.parent / 'new.txt', ['private'], [], Encoding(), None, home=home)",
    ],
)
def test_the_next_start_removes_what_a_killed_write_left(start, tmp_path, write):
    code = f"""
import os, pathlib, sys
from nextword_desktop.storage.recovery import *
from nextword_desktop.storage.saving import *
from nextword_desktop.storage.settings import *
home, rename = pathlib.Path(sys.argv[1]), os.replace
os.replace = lambda a, b: os._exit(9) if b'"private"' in (data := pathlib.Path(a).read_bytes()) \\
    or data == b'private' else rename(a, b)
{write}
"""
    command = [sys.executable, "-c", code, tmp_path / "home"]
    assert subprocess.run(command, check=False).returncode == 9
    assert list(tmp_path.rglob(".nextword-*.tmp"))
    start().end()
    assert list(tmp_path.rglob(".*")) == []


def test_a_save_from_the_window_is_noted_while_it_lasts(user, file, monkeypatch):
    noted, rename = [], os.replace

    def watch(source, target):
        if target == file:
            noted.extend(path.read_text() == str(source) for path in user.home.glob("*.unfinished"))
        rename(source, target)

    monkeypatch.setattr(os, "replace", watch)
    user.open(file)
    user.save()
    assert (noted, list(user.home.glob("*.unfinished"))) == ([True], [])


def test_a_damaged_note_deletes_nothing_else(start, tmp_path, file):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "a.unfinished").write_text(str(file))
    start().end()
    assert file.exists()


@pytest.mark.parametrize("later", ["by itself", "on leaving"])
def test_settings_that_could_not_be_written_are_written_later(start, monkeypatch, later):
    monkeypatch.setattr(services, "_RETRY_MS", 10 if later == "by itself" else 10**6)
    user = start()
    path = user.home / "settings.json"
    assert user.services.own_files.wait(10)
    path.unlink()
    path.mkdir()
    user.services.change_settings(theme="dark")
    user.wait(lambda: "Settings cannot be kept" in user.notices)
    path.rmdir()
    if later == "on leaving":
        user.end()
    user.wait(path.is_file)
    assert json.loads(path.read_text())["theme"] == "dark"


ODD = [None, True, -1, 10**30, 1.5, "", "a", "x" * 999, "\0", "\ud800", "\udc80", "/", "../a"]


@pytest.mark.parametrize("seed", range(8))
def test_the_window_works_whatever_its_stored_values_are(start, tmp_path, file, seed):
    rng = random.Random(seed)

    def odd(kind):
        return {
            each.name: rng.choices(ODD, k=rng.choice([0, 1, 3]))
            if isinstance(each.default, tuple)
            else rng.choice([value for value in ODD if type(value) is type(each.default)])
            for each in dataclasses.fields(kind)
        }

    (tmp_path / "home").mkdir()
    open_tabs = [odd(OpenTab), odd(OpenTab) | {"path": str(file)}]
    (tmp_path / "home" / "settings.json").write_text(json.dumps(odd(Settings) | {"dwell": False}))
    (tmp_path / "home" / "session.json").write_text(json.dumps(odd(Session) | {"tabs": open_tabs}))
    user = start()
    for command in ("Preferences", "Models", "My Words", "Shortcuts", "Open"):
        user.command(command)
        QApplication.activeModalWidget().close()
    assert texts(user) == ["one\ntwo\n"]
    user.editor.setFocus()
    user.press("Ctrl+End")
    user.type("a")
    assert user.text == "one\ntwo\na"


@pytest.mark.parametrize("name", ["letter.txt", "symbolic.txt", "hard.txt", "a/../letter.txt"])
def test_saving_onto_the_file_of_another_tab_is_refused(user, file, tmp_path, name):
    (tmp_path / "symbolic.txt").symlink_to(file)
    (tmp_path / "hard.txt").hardlink_to(file)
    (tmp_path / "a").mkdir()
    user.open(file)
    user.press("Ctrl+T")
    user.type("other")
    user.tab.save_as(tmp_path / name)
    user.settle()
    assert "“letter.txt” is open in another tab" in user.notices
    assert ((tmp_path / name).read_bytes(), user.tab.path) == (b"one\ntwo\n", None)


@pytest.mark.parametrize("suffix", ["docx", "DOC", "odt", "rtf", "pdf", "pages", "png", "txt.gz"])
def test_a_name_that_stands_for_another_format_is_refused(user, tmp_path, suffix):
    user.type("essay")
    user.save()
    user.pick_file(tmp_path / f"essay.{suffix}")
    assert "stands for another format" in user.notices
    assert (list(tmp_path.glob("essay*")), user.tab.is_modified) == ([], True)


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.csv", "a.py", "a.json", "notes 5.1.2027"])
def test_names_of_text_formats_and_unknown_ones_are_fine(user, tmp_path, name):
    user.type("essay")
    user.tab.save_as(tmp_path / name)
    user.settle()
    assert (tmp_path / name).read_text() == "essay"


def test_a_new_file_from_the_command_line_is_checked_too_and_the_user_decides(user, tmp_path):
    path = tmp_path / "server.key"
    user.window.tabs.open(path, may_be_new=True)
    user.type("a")
    user.settle()
    user.save()
    assert not path.exists()
    user.choose("Save as Plain Text Anyway")
    user.type("b")
    user.save()
    assert path.read_text() == "ab"


def test_a_pdf_is_not_written_under_another_formats_name(user, tmp_path):
    user.command("Export as PDF")
    user.pick_file(tmp_path / "essay.docx")
    user.wait(lambda: "ends in .pdf" in user.notices)
    assert not (tmp_path / "essay.docx").exists()


def test_keys_typed_while_a_file_fails_to_open_are_in_an_untitled_text(user, tmp_path):
    user.window.tabs.open(tmp_path / "missing.txt")
    user.type("early")
    user.settle()
    assert "Cannot open" in user.notices
    assert (texts(user), user.window.tabs.tabText(0)) == (["early"], "Untitled •")
    assert len(user.recovery_copies()) == 1


def test_closing_a_tab_that_is_loading_asks_about_the_keys_typed_into_it(user, file):
    user.window.tabs.open(file)
    user.type("early")
    user.window.tabs.close_tab(user.tab)
    user.choose("Cancel")
    assert (user.text, user.tab.path) == ("early", None)


def test_keys_typed_while_loading_outlast_a_quit_and_spare_an_unread_recovery_copy(start):
    user = start()
    user.type("old")
    user.end()
    again = start()
    again.tab.open(OpenTab(), recover=True)
    again.type("early")
    again.end()
    assert any("early" in text for text in texts(start()))
    assert any(b'"old"' in path.read_bytes() for path in again.recovery_copies())


@pytest.mark.parametrize(
    ("text", "codec", "newline"),
    [("ä" * 51, "utf-8", "\n"), ("a" * 26, "utf-32-le", "\n"), ("a\n" * 34, "utf-8", "\r\n")],
)
def test_what_could_not_be_opened_again_is_not_saved(user, file, monkeypatch, text, codec, newline):
    monkeypatch.setattr(tab, "LARGEST_FILE", 100)
    user.open(file)
    user.write(text)
    user.tab.set_encoding(Encoding(codec))
    user.tab.set_newline(newline)
    user.save()
    assert "the most that Nextword opens" in user.notices
    assert (file.read_bytes(), user.text) == (b"one\ntwo\n", text)
    user.press("Ctrl+End", "Backspace", "Backspace")
    user.save()
    assert not user.tab.is_modified


def test_a_key_past_the_longest_line_takes_no_earlier_key_along(user, monkeypatch):
    monkeypatch.setattr(text_area, "LONGEST_LINE", 5)
    user.type("abcdef")
    assert user.text == "abcde"


@pytest.fixture
def shared_settings(tmp_path):
    """Those of all Qt programs, with what another one has left there."""
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path))
    path = tmp_path / "QtProject.conf"
    path.write_text("[FileDialog]\nhistory=file:///one, file:///two\nlastVisited=file:///two\n")
    return path


@pytest.mark.parametrize("keyboard", [True, False])
@pytest.mark.parametrize("command", ["Open", "Save As", "Export as PDF", "Learn from a Folder"])
def test_a_file_dialog_leaves_no_folder_name_behind(
    start, shared_settings, file, command, keyboard
):
    before = shared_settings.read_text()
    user = start(show_keyboard=keyboard)
    user.command(command)
    dialog = QApplication.activeModalWidget()
    dialog.setDirectory(str(file.parent))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(file.name * (command == "Open") or "new")
    dialog.reject() if "Folder" in command else dialog.accept()
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert shared_settings.read_text() == before


def test_the_print_dialogs_own_file_dialog_leaves_none_either(user, shared_settings):
    before = shared_settings.read_text()
    user.press("Ctrl+P")
    dialog = QApplication.activeModalWidget()
    seen = []

    def cancel():
        seen.append(QApplication.activeModalWidget().inherits(QFileDialog.__name__))
        QApplication.activeModalWidget().reject()

    QTimer.singleShot(0, cancel)
    dialog.findChild(QToolButton, "fileBrowser").click()
    user.wait(lambda: dialog.activateWindow() or shared_settings.read_text() == before)
    assert seen == [True]
    dialog.reject()
