"""Fixtures for tests that make sound. Import those that you use, and `sound_server` for `sink`."""

import shutil
import sys

import pytest

from tests.null_sink import null_sink, silent_environment
from tests.speech import tiny

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


def use(environment, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only PulseAudio's clients can be kept from the real sound device")
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def sound_server():
    if sys.platform != "linux":
        pytest.skip("needs PulseAudio")
    with null_sink() as server:
        yield server


@pytest.fixture
def sink(sound_server, monkeypatch):
    """Records what this process and its children play."""
    use(sound_server.environment, monkeypatch)
    sound_server.wait_for_silence(0.05)
    sound_server.clear()
    return sound_server


@pytest.fixture
def no_device(tmp_path, monkeypatch):
    use(silent_environment(tmp_path), monkeypatch)


@pytest.fixture
def voice_home(tmp_path, monkeypatch):
    """The user's folder, with the tiny voice in it."""
    tiny.install(tmp_path / "published-voice", tmp_path / "home")
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def heard(sink):
    """All that the tiny voice has played since the last call, once it is silent."""
    sink.wait_for_silence(0.1)
    symbols = tiny.transcribe(sink.samples().tobytes())
    sink.clear()
    return symbols
