"""What needs a real X server: dragging, and a start that is refused."""

import signal
import subprocess
import sys

import pytest

from tests.ui.test_process import desktop, needs_x  # noqa: F401 - It is a fixture.

pytestmark = needs_x

# Prints where to drag, and then the texts once the drop has happened.
DRAGGING = """
import json, os, sys, pathlib
from PySide6.QtCore import QEvent, QObject, QTimer
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor import qt_text
from nextword_desktop.ui.editor.find_bar import FindBar
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.system.services import Services
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QVBoxLayout, QWidget

application = QApplication()
services = Services(pathlib.Path(os.environ["NEXTWORD_HOME"]))
window, tab = QWidget(windowTitle="dragging"), Tab(services)
bar = FindBar(services.dispatcher)
column, editor = QVBoxLayout(window), tab.editor
column.addWidget(tab)
column.addWidget(bar)
bar.show()
editor.edit([editor.buffer.change(Place(0, 0), Place(0, 0), "one two\\nthree")])
other = QPlainTextEdit("end")  # It deletes what is moved out of it.
other.selectAll()
column.addWidget(other)
editor.select(Place(0, 4), Place(0, 7))
window.setGeometry(0, 0, 900, 400)
window.show()

def at(position):
    cursor = qt_text.selecting(editor.document(), position, position)
    return editor.viewport().mapToGlobal(editor.cursorRect(cursor).center()).toTuple()

def begin():
    field = bar.find_field.mapToGlobal(bar.find_field.rect().center()).toTuple()
    end = other.viewport().mapToGlobal(other.cursorRect().center())
    ways = {"to the field": (at(5), field), "from elsewhere": ((end.x() - 12, end.y()), at(13)),
            "down": (at(5), at(13)), "up": (at(5), at(1)), "nowhere": (at(5), (1200, 800))}
    print(*(number for point in ways[sys.argv[1]] for number in point), flush=True)

def end():
    texts = editor.buffer.copy().text(), bar.find_field.text(), other.toPlainText()
    print(repr(texts), flush=True)
    os._exit(0)

class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.KeyRelease and event.text() == "\\x1b":
            QTimer.singleShot(0, end)
        if event.type() == QEvent.Type.WindowActivate and watched is window:
            QTimer.singleShot(0, begin)
        return False

application.installEventFilter(watcher := Watcher())
application.exec()
"""


@pytest.mark.parametrize(
    ("way", "text", "field"),
    [
        ("to the field", "one two\nthree", "two"),
        ("from elsewhere", "one two\nthreeend", ""),
        ("down", "one \nthreetwo", ""),
        ("up", "otwone \nthree", ""),
        ("nowhere", "one two\nthree", ""),
    ],
)
def test_a_drag_moves_text_only_within_the_text(desktop, way, text, field):  # noqa: F811
    command = [sys.executable, "-c", DRAGGING, way]
    with subprocess.Popen(
        command, env=desktop.environment, stdout=subprocess.PIPE, text=True
    ) as program:
        desktop.programs.append(program)
        desktop.focus("dragging")
        x, y, to_x, to_y = map(int, program.stdout.readline().split())
        steps = [f"mousemove {x} {y} mousedown 1"]
        steps += [f"mousemove {x + by} {y + by}" for by in (6, 12, 18)]
        steps += [f"mousemove {to_x + by} {to_y}" for by in (2, 1, 0)]
        for step in [*steps, "mouseup 1"]:
            desktop.run("xdotool", *step.split())
        desktop.press_until(lambda: program.poll() is not None, "Escape")
        assert program.stdout.read().splitlines()[-1] == repr((text, field, "end"))


@pytest.mark.parametrize("fault", ["instance._PATIENCE_SECONDS = 0", "app.Instance = None"])
def test_a_refusal_to_start_is_shown_in_a_window(desktop, file, fault):  # noqa: F811
    first = desktop.launch(file)
    first.send_signal(signal.SIGSTOP)
    code = (
        "from nextword_desktop.ui import app; from nextword_desktop.ui.system import instance;"
        f"{fault}; app.main()"
    )
    second = subprocess.Popen([sys.executable, "-c", code], env=desktop.environment)
    desktop.programs.append(second)
    desktop.focus("Nextword Cannot Start")
    desktop.press_until(lambda: second.poll() is not None, "Return")
    assert second.returncode == 1
