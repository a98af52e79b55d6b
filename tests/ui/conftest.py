import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from nextword_desktop import Predictor
from tests.ui.user import User


@pytest.fixture
def start(qtbot, tmp_path, tiny_model):
    """Starts a window, as often as a test likes, on one set of user files."""
    users = []

    def start(load=lambda _choice: Predictor(tiny_model), *, forget_ended=False, **settings):
        if not users:
            settings.setdefault("learning_offered", True)
            settings.setdefault("neural_offered", True)
            settings.setdefault("neural_size_offered", True)
            settings.setdefault("access", "keyboard")
            # Corrections would take over the buttons at a moment that other tests do not wait for.
            settings.setdefault("spelling_languages", ())
        for ended in [each for each in users if each.has_ended and forget_ended]:
            users.remove(ended)
            ended.window.deleteLater()
        users.append(User(qtbot, tmp_path / "home", load, settings))
        return users[-1]

    yield start
    for user in users:
        user.end()
        user.window.deleteLater()
    QApplication.clipboard().clear()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(start):
    return start()


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_bytes(b"one\ntwo\n")
    return path
