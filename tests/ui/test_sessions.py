import json

import pytest
from PySide6.QtWidgets import QApplication

from benchmarks.kills import kill_repeatedly
from nextword_desktop.storage.saving import save_file


def test_the_real_process_can_be_killed_at_any_moment():
    assert kill_repeatedly(5, seed=13).kills == 5


def test_untitled_text_is_back_after_a_crash(start):
    user = start()
    user.type("never saved")
    user.wait(lambda: list((user.home / "recovery").glob("*.jsonl")))
    user.type("\nand more")
    (copy,) = user.recovery_copies()
    assert (copy.stat().st_mode & 0o777, copy.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    user.end()
    (user.home / "session.json").unlink()
    again = start()
    assert (again.text, again.tab.is_modified) == ("never saved\nand more", True)


def test_recovered_text_has_all_that_saving_needs(start, file):
    old = "\ufeffone\r\ntwo\n".encode("utf-16-be")
    file.write_bytes(old)
    user = start()
    user.open(file)
    user.type("zero ")
    user.end()
    assert file.read_bytes() == old
    again = start()
    assert again.window.isWindowModified()
    again.save()
    assert file.read_bytes() == "\ufeffzero one\r\ntwo\n".encode("utf-16-be")
    assert again.recovery_copies() == []


def test_a_file_changed_since_the_crash_is_not_overwritten(start, file):
    user = start()
    user.open(file)
    user.type("mine ")
    user.end()
    file.write_bytes(b"theirs")
    again = start()
    again.settle()
    assert "changed by another program" in again.notices
    again.save()
    assert (file.read_bytes(), again.text) == (b"theirs", "mine one\ntwo\n")


def test_a_crash_just_after_saving_is_no_conflict(start, file):
    user = start()
    user.open(file)
    user.type("zero ")
    user.end()
    origin = user.tab.origin
    save_file(file, *user.editor.buffer.copy(), origin.encoding, origin.fingerprint)
    again = start()
    assert (again.text, again.tab.is_modified, again.notices) == ("zero one\ntwo\n", False, "")
    assert again.recovery_copies() == []


def test_undoing_back_to_the_saved_text_removes_the_copy(user, file):
    user.open(file)
    user.type("x")
    assert len(user.recovery_copies()) == 1
    user.press("Ctrl+Z")
    assert user.recovery_copies() == []


def test_tabs_and_cursors_come_back(start, file, tmp_path):
    (tmp_path / "other.txt").write_text("other")
    user = start()
    user.open(file)
    user.press("Down", "Right")
    user.open(tmp_path / "other.txt")
    user.press("End", "Ctrl+PgUp")
    assert user.window.close()
    user.end()
    again = start()
    assert again.marked == "one\nt‸wo\n"
    again.press("Ctrl+Tab")
    assert again.marked == "other‸"


@pytest.mark.parametrize(
    ("choice", "on_disk", "copies"),
    [("Save", b"xone\ntwo\n", 0), ("Discard", b"one\ntwo\n", 0), ("Cancel", b"one\ntwo\n", 1)],
)
@pytest.mark.parametrize("command", ["Close Tab", "Quit"])
def test_closing_asks_about_unsaved_text(user, file, command, choice, on_disk, copies):
    user.open(file)
    user.type("x")
    user.recovery_copies()
    user.command(command)
    user.choose(choice)
    assert (file.read_bytes(), len(user.recovery_copies())) == (on_disk, copies)
    assert (user.window.isVisible() and user.tab.path == file) == bool(copies)


def test_cancelling_a_quit_takes_back_an_earlier_discard(user):
    user.type("first")
    user.press("Ctrl+N")
    user.type("second")
    user.command("Quit")
    user.choose("Discard")
    user.choose("Cancel")
    user.command("Quit")
    assert user.text == "first"
    assert QApplication.activeModalWidget().close()


def test_a_failed_save_stops_the_closing(user, file):
    user.open(file)
    user.type("x")
    file.chmod(0o444)
    user.command("Quit")
    user.choose("Save")
    assert "read-only" in user.notices
    assert user.window.isVisible()


@pytest.mark.parametrize("name", ["settings.json", "session.json", "recovery/a.jsonl"])
@pytest.mark.parametrize("data", [b"", bytes(300), json.dumps({"version": 99}).encode()])
def test_damaged_own_data_is_set_aside(start, tmp_path, name, data):
    path = tmp_path / "home" / name
    path.parent.mkdir(parents=True)
    path.write_bytes(data)
    user = start()
    kept = path.with_name(f"{path.name}.unreadable-1")
    assert str(kept) in user.notices
    user.type("still works")
    user.end()
    assert (kept.read_bytes(), user.text) == (data, "still works")


def test_with_nowhere_to_keep_its_own_files_it_says_so_and_saves(start, tmp_path, file):
    (tmp_path / "home").write_text("in the way")
    user = start()
    user.open(file)
    user.type("x")
    user.wait(lambda: "No recovery copy can be kept" in user.notices)
    user.save()
    assert file.read_bytes() == b"xone\ntwo\n"
