"""The program as users start it, with real keys on a real X server."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

NEXTWORD = [sys.executable, "-m", "nextword_desktop.ui"]
needs_x = pytest.mark.skipif(
    not all(map(shutil.which, ["Xvfb", "xdotool", "setxkbmap"])), reason="needs Xvfb and xdotool"
)


class Desktop:
    def __init__(self, display, home):
        self.environment = {**os.environ, "DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        self.environment["NEXTWORD_HOME"] = str(home)
        self.programs = []

    def run(self, *command, **options):
        return subprocess.run(command, env=self.environment, check=True, timeout=30, **options)

    def launch(self, path, *options):
        self.programs.append(subprocess.Popen([*NEXTWORD, path, *options], env=self.environment))
        self.focus(path.name)
        return self.programs[-1]

    def focus(self, title):
        self.run(
            "xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync"
        )

    def press_until(self, condition, *keys):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            self.run("xdotool", "key", *keys)
            time.sleep(0.3)


@pytest.fixture
def desktop(tmp_path):
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x900x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        desktop = Desktop(f":{int(server.stdout.readline())}", tmp_path / "home")
        yield desktop
        for program in desktop.programs:
            program.kill()
            program.wait()
        server.terminate()


@needs_x
@pytest.mark.parametrize("layout", ["us", "fr", "cz", "fi"])
def test_the_first_digit_key_accepts_on_any_layout(desktop, file, layout):
    file.write_text("Thank you very ")
    desktop.run("setxkbmap", layout)
    desktop.launch(file)
    # Key code 10 is the key that has 1 on it. Nothing happens until there is a suggestion.
    desktop.press_until(lambda: file.read_text() != "Thank you very ", "End", "ctrl+10", "ctrl+s")
    assert file.read_text().startswith("Thank you very much ")
    if layout == "fi":
        desktop.press_until(lambda: "@" in file.read_text(), "108+11", "ctrl+s")


@needs_x
def test_a_second_launch_opens_its_file_in_the_running_window(desktop, file, tmp_path):
    first = desktop.launch(file)
    desktop.run(*NEXTWORD, "second.txt", cwd=tmp_path)
    desktop.focus("second.txt")
    second = tmp_path / "second.txt"
    desktop.press_until(second.exists, "a", "ctrl+s")
    assert (second.read_text()[0], first.poll()) == ("a", None)


@needs_x
def test_a_launch_chooses_the_way_of_writing_even_for_a_running_window(desktop, file, tmp_path):
    def stored():
        path = tmp_path / "home" / "settings.json"
        settings = json.loads(path.read_bytes()) if path.exists() else {}
        return [settings.get(name) for name in ("dwell", "switches", "suggestion_count")]

    desktop.launch(file, "--access", "dwell")
    desktop.press_until(lambda: stored() == [True, 0, 5], "shift")
    desktop.run(*NEXTWORD, "--access", "two-switches")
    desktop.press_until(lambda: stored() == [False, 2, 5], "shift")
    # Enter takes the first row, and then its first word.
    desktop.press_until(lambda: len(file.read_text().split()) > 2, "Return", "Return", "ctrl+s")


@needs_x
def test_being_told_to_end_keeps_unsaved_text(desktop, file):
    program = desktop.launch(file)
    desktop.run("xdotool", "type", "kept ")
    # Keys arrive in order, so the new tab shows that the letters have.
    desktop.run("xdotool", "key", "ctrl+n")
    desktop.focus("Untitled")
    desktop.run("xdotool", "key", "ctrl+w")
    desktop.focus(file.name)
    program.terminate()
    assert (program.wait(20), file.read_text()) == (0, "one\ntwo\n")
    desktop.launch(file)
    desktop.press_until(lambda: file.read_text() == "kept one\ntwo\n", "ctrl+s")


def test_the_self_test_passes_and_can_fail(file):
    passed = subprocess.run([*NEXTWORD, "--self-test"], capture_output=True, text=True, check=True)
    assert "The self-test passed" in passed.stdout
    command = [*NEXTWORD, "--self-test", "--model", file]
    failed = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (failed.returncode, "not a Nextword model" in failed.stderr) == (1, True)


def test_a_bug_report_holds_no_typed_text():
    code = "from nextword_desktop.ui.system.process import *; make_application(); {}['sec' + 'ret']"
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=False
    )
    assert "KeyError" in result.stderr
    assert "secret" not in result.stderr
