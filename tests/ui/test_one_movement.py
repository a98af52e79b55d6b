"""A first start, and a message spoken and saved, with one key or pointer movement alone."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from tests.speech.fixtures import heard, sink, sound_server, voice_home
from tests.ui.aids import SLOW, Dweller, SwitchUser
from tests.ui.test_process import desktop, needs_x  # noqa: F401 - It is a fixture.

IS_REAL = os.environ["QT_QPA_PLATFORM"] == "xcb"
__all__ = ["sink", "sound_server", "voice_home"]


@pytest.fixture
def first_start(voice_home, start, english, tmp_path):
    offers = {"access": "", "learning_offered": False, "neural_offered": False}
    user = start(lambda _: english, spelling_languages=("en",), **offers, **SLOW)
    user.services.change_session(recent=(str(tmp_path / "near.txt"),))
    return user


def write_correct_speak_and_save(writer, sink, folder):
    user = writer.user
    writer.write("t h thank you . t e h space e n d")
    assert user.text == "Thank you. Teh end"
    user.wait(lambda: any(mark.written == "Teh" for mark in user.window.spelling.state.marks))
    writer.choose("Next mark")
    user.wait(lambda: not user.window.spelling.state.is_searching)
    writer.choose("The", "Speak")
    user.wait(lambda: user.window.speech.controller.is_silent)
    assert heard(sink) == "θˈaŋk juː. ðɪ ˈɛnd."
    writer.choose("File", "Save")
    writer.write("h i")
    writer.choose("Save")
    user.wait(lambda: not user.tab.is_modified)
    assert (folder / "hi.txt").read_text() == "Thank you. The end"
    assert QApplication.focusWidget() is user.editor


@pytest.mark.parametrize("switch", ["Space", "Right button"][: 1 + IS_REAL])
def test_with_one_switch_alone(first_start, sink, tmp_path, switch):
    Dweller(first_start).move(first_start.window, QPoint(5, 5))
    writer = SwitchUser(first_start, switch)
    for _ in range(5):
        writer.hit()
    assert (len(writer.lit), first_start.text) == (5, "")
    write_correct_speak_and_save(writer, sink, tmp_path)


def test_with_pointer_movement_alone(first_start, sink, tmp_path):
    writer = Dweller(first_start)
    writer.choose("Click by dwelling")
    assert len(first_start.suggestions()) == 5
    write_correct_speak_and_save(writer, sink, tmp_path)


@needs_x
def test_both_with_real_x_events(desktop, request):  # noqa: F811
    command = [sys.executable, "-m", "pytest", "-q", __file__, "--platform", "xcb", "-k", "alone"]
    result = subprocess.run(
        [*command, "-x", "-p", "no:cacheprovider"],
        env=desktop.environment,
        cwd=request.config.rootpath,
        capture_output=True,
        text=True,
        check=False,
        timeout=80,
    )
    assert (result.returncode, "3 passed" in result.stdout) == (0, True), result.stdout
