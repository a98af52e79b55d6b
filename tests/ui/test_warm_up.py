import json
import subprocess
import sys

import pytest

from nextword_desktop.storage.settings import Settings, Store

LIBRARIES = ["chardet", "numpy", "onnxruntime", "tokenizers"]
START = """
import json, os, sys
from PySide6.QtCore import QTimer
from nextword_desktop.ui import app
from nextword_desktop.ui.system import process
from nextword_desktop.ui import warm_up
from nextword_desktop.ui.self_test import wait_until

def report():
    print(json.dumps([name for name in sys.argv[1:] if name in sys.modules]), flush=True)

def go_on(window):
    is_ready = wait_until(lambda: window.suggestions.is_current and "chardet" in sys.modules, 40)
    report()
    os._exit(not is_ready)

def show(window, show=app.Window.show):
    report()
    show(window)
    QTimer.singleShot(0, lambda: go_on(window))

app.Window.show, warm_up._LONGEST_WAIT_SECONDS = show, 30
app.run(process.make_application(), [])
"""


@pytest.mark.parametrize(
    ("settings", "at_first", "later"),
    [
        ({}, ["numpy", "onnxruntime"], LIBRARIES),
        ({"neural": False}, [], ["chardet", "numpy"]),
        ({"languages": ("de",)}, [], ["chardet", "numpy"]),
    ],
)
def test_only_a_neural_model_in_use_starts_before_the_window(
    neural_home, settings, at_first, later
):
    Store(neural_home / "settings.json", Settings).save(Settings(**settings))
    command = [sys.executable, "-c", START, *LIBRARIES]
    printed = subprocess.run(command, capture_output=True, check=True, timeout=80).stdout
    assert list(map(json.loads, printed.splitlines())) == [at_first, later]
