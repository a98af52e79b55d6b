import threading

from PySide6.QtWidgets import QApplication, QLabel

from nextword_desktop import __version__
from nextword_desktop.storage import credits
from nextword_desktop.ui.dialogs import about


def open_about(user):
    user.command("About Nextword")
    return QApplication.activeModalWidget()


def pages(user):
    dialog = open_about(user)
    user.wait(dialog.titles.count)
    shown = {}
    for row in range(dialog.titles.count()):
        dialog.titles.setCurrentRow(row)
        shown[dialog.titles.item(row).text()] = dialog.page.toPlainText()
    assert any(__version__ in label.text() for label in dialog.findChildren(QLabel))
    dialog.close()
    return shown


def test_about_credits_the_models_qt_and_every_package(user):
    shown = pages(user)
    assert "SmolLM2" in shown["Overview"]
    assert "Wikipedia" in shown["Finnish model"]
    assert "LESSER GENERAL PUBLIC LICENSE" in shown["LGPL-3.0"]
    packages = {title.split()[0]: text for title, text in shown.items()}
    assert "The Nextword authors" in packages["nextword-desktop"]
    assert "OpenBLAS" in packages["numpy"]
    assert "Permission is hereby" in packages["mdurl"], "which only markdown-it-py requires"
    assert "pytest" not in packages


def test_a_bundle_shows_the_packages_that_it_carries_as_plain_text(user, tmp_path, monkeypatch):
    monkeypatch.setattr(credits, "BUNDLED", tmp_path / "packages")
    credits.BUNDLED.mkdir()
    (credits.BUNDLED / "wheels_1.2.txt").write_text("By <b>Ä</b>", encoding="utf-8")
    shown = pages(user)
    assert shown["wheels 1.2"] == "By <b>Ä</b>"
    assert not any(title.startswith("numpy") for title in shown)


def test_about_opens_and_closes_while_the_disk_is_slow(user, monkeypatch):
    disk, read = threading.Event(), threading.Event()

    def slow():
        assert disk.wait(10)
        read.set()
        return [credits.Credit("Late", "")]

    monkeypatch.setattr(about, "all_credits", slow)
    dialog = open_about(user)
    assert (dialog.isVisible(), dialog.titles.count()) == (True, 0)
    dialog.close()
    user.settle()
    disk.set()
    user.wait(read.is_set)
    user.type("on")
    assert user.text == "on"


def test_about_says_when_the_licences_cannot_be_read(user, tmp_path, monkeypatch):
    monkeypatch.setattr(credits, "LICENCES", tmp_path)
    (tmp_path / "folder.txt").mkdir()
    dialog = open_about(user)
    user.wait(lambda: "cannot be read" in dialog.page.toPlainText())
    dialog.close()
