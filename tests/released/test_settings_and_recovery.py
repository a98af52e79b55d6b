"""Files that a release has written must open whole for ever. Never write these samples anew."""

import dataclasses
import json
import shutil
from pathlib import Path

from nextword_desktop.storage.settings import OpenTab, Session, Settings, Store
from tests.ui.conftest import start  # noqa: F401 - It is a fixture.

SAMPLES = Path(__file__).parent / "1.0.0"


def load(name, kind, folder):
    record, problem = Store(Path(shutil.copy(SAMPLES / name, folder)), kind).load()
    assert problem == ""
    return record


def test_every_setting_is_read(tmp_path):
    """No value in the sample is a default."""
    written = json.loads((SAMPLES / "settings.json").read_bytes())
    del written["version"]
    read = json.loads(json.dumps(dataclasses.asdict(load("settings.json", Settings, tmp_path))))
    assert {name: read[name] for name in written} == written


def test_the_session_is_read(tmp_path):
    session = load("session.json", Session, tmp_path)
    assert (session.current, session.recent) == (2, ("notes.txt", "Grüße.txt"))
    assert session.tabs[2] == OpenTab("notes.txt", "00000000000000c3", "cp850", 1, 2)


def test_tabs_and_unsaved_texts_come_back(start, tmp_path, monkeypatch):  # noqa: F811
    shutil.copytree(SAMPLES / "recovery", tmp_path / "home" / "recovery")
    shutil.copy(SAMPLES / "session.json", tmp_path / "home")
    monkeypatch.chdir(tmp_path)  # The samples' paths are relative.
    Path("Grüße.txt").write_bytes("\ufeffGrüße\r\naus Köln\n".encode("utf-16-be"))
    Path("notes.txt").write_bytes("one\nzwölf".encode("cp850"))
    user = start()
    assert (user.marked, user.tab.is_modified) == ("one\nzw‸ölf", False)
    user.press("Ctrl+PgDown")
    assert (user.marked, user.tab.is_modified) == ("N‸ever saved 😊\nand more", True)
    user.press("Ctrl+PgDown")
    user.settle()
    user.save()
    assert Path("Grüße.txt").read_bytes() == "\ufeffViele Grüße\r\naus Bonn\n".encode("utf-16-be")
    assert user.notices == ""
