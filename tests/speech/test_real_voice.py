"""The English voice itself, downloaded as a user does it."""

import re
import subprocess
import sys

import numpy as np
import pytest

from nextword_desktop.speech import installed, piper
from nextword_desktop.speech.sound import SAMPLE_RATE
from nextword_desktop.speech.voices import Voices
from tests.neural.test_real_model import CLI, MACHINE_IDENTITY, trace
from tests.speech.tiny import SYMBOLS

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEXTWORD_HOME", str(home))
        subprocess.run([*CLI, "voice", "install"], check=True)
        yield home


@pytest.fixture(scope="module")
def voices(home):
    return Voices(home, pytest.fail)


def samples(voices, text):
    return np.frombuffer(b"".join(sound.samples for sound in voices.say([text], "en")), np.int16)


def test_it_has_every_symbol_and_our_sample_rate(home):
    voice = installed.Installed.open(home / "voice")
    assert voice.name == "en_US-ljspeech-medium"
    assert set(SYMBOLS) <= voice.symbols.keys()
    assert voice.sample_rate == SAMPLE_RATE


def test_a_sentence_is_as_long_and_as_loud_as_speech(voices):
    sound = samples(voices, "Could I have a glass of water, please?")
    assert 1.5 < len(sound) / SAMPLE_RATE < 4
    assert 8000 < abs(sound).max() < 32767


def test_the_seams_between_pieces_cannot_be_heard(voices, monkeypatch):
    text = "Please open the window a little."
    in_pieces = samples(voices, text)
    monkeypatch.setattr(piper, "_FIRST_PIECES", [10_000])
    assert abs(in_pieces - samples(voices, text).astype(int)).max() < 0.01 * 2**15


@pytest.mark.skipif(sys.platform != "linux", reason="needs strace and network namespaces")
def test_speaking_opens_no_connection_and_leaves_no_file(home, tmp_path):
    before = sorted(home.rglob("*"))
    calls, written = trace([*CLI, "speak", "Hello", "-o", tmp_path / "hello.wav"], tmp_path)
    assert "decoder.onnx" in calls
    assert not re.findall(rf"socket\(AF_(?!UNIX)\w+|{MACHINE_IDENTITY}", calls)
    assert (written, sorted(home.rglob("*"))) == ([], before)
