"""Drives the real window with keys and clicks, as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.access.keyboard import Keyboard
from nextword_desktop.ui.access.named_keys import send_character
from nextword_desktop.ui.self_test import wait_until
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.window import Window
from tests.support import CURSOR


class User:
    def __init__(self, qtbot, home, load, settings):
        self.home = home
        self.has_ended = False
        self.services = Services(home)
        self.services.change_settings(**settings)
        self.window = Window(self.services, load)
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.window.suggestions.worker.start()
        self.settle()

    @property
    def tab(self):
        return self.window.tabs.current

    @property
    def editor(self):
        return self.tab.editor

    @property
    def text(self):
        """As the widget holds it, and not as the buffer does."""
        return self.editor.document().toRawText().replace("\u2029", "\n")

    @property
    def marked(self):
        line, column = self.editor.place()
        lines = self.text.split("\n")
        lines[line] = lines[line][:column] + CURSOR + lines[line][column:]
        return "\n".join(lines)

    @property
    def notices(self):
        shown = [*self.window.notices.shown.values(), *self.tab.notices.shown.values()]
        return " ".join(notice.message for notice in shown)

    def wait(self, condition):
        assert wait_until(condition, seconds=15)

    def settle(self):
        tabs = self.window.tabs
        self.wait(lambda: not any(tab.is_busy or tab.files.is_busy for tab in tabs.all()))
        QApplication.processEvents()

    def end(self):
        self.has_ended = True
        self.window.finish()
        QApplication.processEvents()

    def suggestions(self):
        self.wait(lambda: self.window.suggestions.is_current)
        return [button.label for button in self.window.bar.buttons]

    def write(self, marked):
        before, _, after = marked.partition(CURSOR)
        self.editor.edit(
            [self.editor.buffer.change(Place(0, 0), self.editor.buffer.end(), before + after)]
        )
        self.editor.select(Place(before.count("\n"), len(before.rpartition("\n")[2])))

    def focused(self):
        return (QApplication.activeModalWidget() or self.window).focusWidget()

    def type(self, text):
        for character in text:
            if character in "\n\b":
                self.press("Return" if character == "\n" else "Backspace")
            else:
                send_character(self.focused(), character)

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(self.focused(), keys.key(), keys.keyboardModifiers())

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def accept(self, word):
        self.press(f"Ctrl+{self.suggestions().index(word) + 1}")

    def click(self, widget):
        """Through the window, so that Qt moves the focus as it would for a real click."""
        top = widget.window()
        at = widget.mapTo(top, widget.rect().center())
        QTest.mouseClick(top.windowHandle(), Qt.MouseButton.LeftButton, pos=at)

    def click_row(self, table, number):
        at = table.visualItemRect(table.topLevelItem(number)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)

    def choose(self, name):
        """Click the visible button of that name."""
        QApplication.processEvents()
        top = QApplication.activeModalWidget() or self.window
        (button,) = (
            button
            for button in top.findChildren(QAbstractButton)
            if button.isVisible()
            and not isinstance(button.parent(), Keyboard)
            and name in (button.accessibleName(), button.text().replace("&", ""))
        )
        self.click(button)
        self.settle()
        self.wait(
            lambda: (
                QApplication.activeModalWidget()
                or self.window.activateWindow()
                or self.window.isActiveWindow()
                or not self.window.isVisible()
            )
        )

    def command(self, name):
        (action,) = (
            each for each in self.window.menus.commands if each.iconText().rstrip("…") == name
        )
        action.trigger()
        self.settle()

    def open(self, path):
        self.window.tabs.open(path)
        self.settle()

    def save(self):
        self.press("Ctrl+S")
        self.settle()

    def pick_file(self, path, button="Save"):
        QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.choose(button)

    def recovery_copies(self):
        self.tab.recorder.flush()
        assert self.services.own_files.wait(10)
        return list((self.home / "recovery").glob("*"))
