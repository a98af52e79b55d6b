import gc
import weakref

import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QTreeWidget

from nextword_desktop.engine.selection import ModelSelection
from nextword_desktop.ui.self_test import wait_until

FIELD = "The patient has a zorblatt fracture.\nCheck the zorblatt again.\n" * 30


@pytest.fixture
def modeller(start):
    user = start(ModelSelection.load)
    open_dialog(user)
    return user


@pytest.fixture
def opened():
    class Browser(QObject):
        @Slot(QUrl)
        def open(self, url):
            pages.append(url.toLocalFile())

    pages, browser = [], Browser()
    QDesktopServices.setUrlHandler("file", browser, "open")
    yield pages
    QDesktopServices.unsetUrlHandler("file")


def open_dialog(user):
    user.command("Models")
    user.dialog = QApplication.activeModalWidget()
    user.wait(lambda: rows(user))


def rows(user):
    table = user.dialog.table
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return {item.text(0): [item.text(column) for column in range(1, 6)] for item in items}


def in_use(user):
    return [name for name, row in rows(user).items() if row[0]]


def said(user):
    return " ".join(notice.message for notice in user.dialog.notices.shown.values())


def build(user, path, name=""):
    user.type(name)
    user.choose("Build from Files…")
    user.pick_file(path, "Open")


@pytest.mark.parametrize(("own_rows", "words"), [([0], "303 words"), ([], "300 words")])
def test_a_build_asks_whose_mail_to_read_and_lists_what_it_skipped(
    modeller, tmp_path, own_rows, words
):
    user, folder = modeller, tmp_path / "ward"
    folder.mkdir()
    (folder / "notes.txt").write_text(FIELD)
    (folder / "empty.txt").touch()
    (folder / "a.eml").write_text("From: ann@example.org\n\nWe like tea.")
    (folder / "b.eml").write_text("From: bob@example.org\n\nThey do.")
    user.window.workshop.build("", [], [folder])
    user.wait(lambda: "several people" in said(user))
    user.choose("Choose My Addresses…")
    for number in own_rows:
        user.click_row(QApplication.activeModalWidget().findChild(QTreeWidget), number)
    user.choose("Continue")
    user.wait(lambda: "ward" in rows(user))
    assert rows(user)["ward"][3] == words
    user.choose("Show What Was Skipped (2)")
    assert QApplication.activeModalWidget().windowTitle() == "Skipped"
    user.choose("Close")


def test_building_mixing_switching_and_deleting(modeller, file):
    user = modeller
    assert in_use(user) == ["Nextword English"]
    file.write_text(FIELD)
    build(user, file, "<b>Ward/3")
    user.wait(lambda: "b Ward 3" in rows(user))
    assert rows(user)["b Ward 3"][1:4] == ["English", "Kneser-Ney, order 4", "300 words"]
    user.choose("Mix It In")
    assert in_use(user) == ["Nextword English", "b Ward 3"]
    user.choose("Close")
    user.wait(lambda: user.window.suggestions.is_current)
    for text, word in (("He has a ", "zorblatt"), ("Thank you very ", "much")):
        user.write(text)
        assert word in user.suggestions()

    open_dialog(user)
    user.dialog.table.setCurrentItem(user.dialog.table.topLevelItem(4))
    user.choose("Use Alone")
    assert in_use(user) == ["b Ward 3"]
    assert "much" not in user.suggestions()
    user.choose("Delete…")
    user.choose("Delete")
    user.wait(lambda: len(rows(user)) == 4)
    assert in_use(user) == ["Nextword English"]
    assert user.suggestions()[0] == "much"


def test_a_build_goes_on_while_one_types_and_never_overwrites(modeller, file):
    file.write_text(FIELD)
    for name in ("letter", "letter 2"):
        build(modeller, file)
        modeller.choose("Close")
        modeller.type("On we go. ")
        modeller.wait(lambda name=name: f"“{name}” is built" in modeller.notices)
        open_dialog(modeller)
    assert modeller.text == "On we go. " * 2


def test_a_build_that_is_cancelled_or_fails_leaves_nothing(modeller, file):
    file.write_text(FIELD * 3000)
    build(modeller, file)
    modeller.wait(lambda: said(modeller))
    modeller.choose("Cancel")
    modeller.wait(lambda: not modeller.window.workshop.is_busy)
    assert not said(modeller) + modeller.notices
    file.write_text("")
    build(modeller, file)
    modeller.wait(lambda: "letter.txt" in said(modeller))
    assert not list((modeller.home / "models").iterdir())


def test_adding_a_file_and_losing_it(modeller, file, tiny_model):
    for path in (file, tiny_model):
        modeller.choose("Add a Model File…")
        modeller.pick_file(path, "Open")
    modeller.wait(lambda: "model" in rows(modeller))
    assert "not a Nextword model" in said(modeller)
    modeller.choose("Close")
    modeller.services.change_settings(own_models=("gone",))
    modeller.wait(lambda: "gone.nwm" in modeller.notices)
    modeller.choose("Use the Standard Model")
    assert all(modeller.suggestions())


def test_a_report_on_the_unsaved_document(modeller, tmp_path, opened):
    modeller.choose("Report on the Open Document…")
    assert "empty" in said(modeller)
    modeller.write(FIELD)
    modeller.choose("Report on the Open Document…")
    modeller.pick_file(tmp_path / "page")
    assert wait_until(lambda: opened, seconds=60)
    assert opened == [str(tmp_path / "page.html")]
    assert "zorblatt" in (tmp_path / "page.html").read_text(encoding="utf-8")
    modeller.wait(lambda: not (modeller.home / "scratch").exists())


def test_a_model_that_is_switched_off_is_freed(start):
    user = start(ModelSelection.load)
    user.suggestions()
    model = weakref.ref(user.window.suggestions.worker._predictor.languages[0])
    gc.collect()  # Now it is old, and no ordinary collection looks at it.
    user.services.change_settings(languages=("de",))
    user.wait(lambda: model() is None)
