"""nextword-cli speak and voice."""

import io
import random
import socket
import subprocess
import sys
import wave

import pytest

from nextword_desktop.cli import voice
from nextword_desktop.cli.main import main
from tests.speech import tiny
from tests.speech.fixtures import heard, needs_espeak
from tests.support import run

BINARY = random.Random(1).randbytes(2000)


def read_wav(path):
    with wave.open(str(path)) as file:
        assert file.getparams()[:3] == (1, 2, 22050)
        return file.readframes(file.getnframes())


def test_speak_plays(voice_home, sink):
    result = run("speak", "-", stdin="Hi Sam\n")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert heard(sink) == "hˈaɪ sˈam."


def test_without_a_device_there_is_one_line_that_says_so(voice_home, no_device):
    result = run("speak", "Hi")
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith("nextword-cli: There is no sound device.")


def test_a_file_needs_no_device(voice_home, no_device, tmp_path):
    assert main(["speak", "Hi\nSam", "-o", str(tmp_path / "hi.wav")]) == 0
    assert tiny.transcribe(read_wav(tmp_path / "hi.wav")) == "hˈaɪ. sˈam."


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ([""], b"", "no words"),
        (["-"], b"a " * 500_001, "limit is 1,000,000 bytes"),
        (["-"], BINARY, "not text"),
        (["Hi", "--language", "x; y"], b"", "no voice for “x; y”"),
    ],
    ids=["empty", "long", "binary", "language"],
)
def test_bad_input_leaves_the_old_file(voice_home, monkeypatch, capsys, arguments, stdin, cause):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
    path = voice_home / "old.wav"
    path.write_text("old")
    assert main(["speak", *arguments, "-o", str(path)]) == 1
    assert cause in capsys.readouterr().err
    assert path.read_text() == "old"


@pytest.mark.parametrize("speed", ["49", "201", "fast", "9" * 5000], ids=range(4))
def test_the_speed_has_limits(capsys, speed):
    with pytest.raises(SystemExit):
        main(["speak", "Hi", "--speed", speed])
    assert "--speed" in capsys.readouterr().err


@needs_espeak
def test_install_status_and_remove(tmp_path, monkeypatch, capsys):
    def said(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return "".join(capsys.readouterr())

    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(voice, "RELEASE", tiny.publish(tmp_path / "published"))
    assert "not installed" in said("voice", "status")
    assert "voice install" in said("speak", "Hi", "-o", tmp_path / "system.wav")
    assert any(read_wav(tmp_path / "system.wav"))
    assert "Cannot read" in said("voice", "install", "--from", tmp_path, status=1)
    assert "tiny is installed" in said("voice", "install", "--from", tmp_path / "published")
    assert "tiny is installed" in said("voice", "status")
    (tmp_path / "home" / "voice" / "decoder.onnx").write_bytes(b"")
    assert "decoder.onnx is missing or has changed" in said("voice", "status", status=1)
    assert "is removed" in said("voice", "remove")
    assert "No voice" in said("voice", "remove")
    (tmp_path / "published" / "tiny.onnx").write_bytes(b"")
    assert "damaged" in said("voice", "install", "--from", tmp_path / "published", status=1)


def test_a_download_survives_a_timeout_that_is_meant_as_none(voice_home, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "2000000000")
        server.settimeout(30)
        with subprocess.Popen(
            [sys.executable, "-m", "nextword_desktop.cli", "voice", "install"]
        ) as child:
            try:
                with server.accept()[0] as connection:
                    request = connection.recv(1000).decode()
            finally:
                child.terminate()
    assert f"/resolve/{voice.RELEASE.revision}/en/en_US/ljspeech/medium/" in request
