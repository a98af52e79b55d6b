"""SmolLM2-135M itself, downloaded as a user does it."""

import os
import re
import subprocess
import sys

import pytest

from nextword_desktop import Predictor

pytestmark = pytest.mark.real_model
CLI = [sys.executable, "-m", "nextword_desktop.cli"]
MACHINE_IDENTITY = r"machine-id|/sys/class/(?:net|dmi)|/etc/hostid|(?i:device.?id|telemetry)"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEXTWORD_HOME", str(home))
        subprocess.run([*CLI, "neural", "install"], check=True)
        yield home


@pytest.fixture(scope="module")
def predictor(home):
    return Predictor(neural=True)


def test_status(home):
    assert "SmolLM2-135M is installed" in subprocess.check_output(
        [*CLI, "neural", "status"], text=True
    )


@pytest.mark.parametrize(
    ("before", "word"),
    [
        ("It was raining hard, so before I left the house I grabbed my ", "umbrella"),
        ("We flew to France last week and spent three days in the capital, ", "Paris"),
        ("Plants make their food from sunlight by a process that is known as ", "photosynthesis"),
    ],
)
def test_it_understands_the_sentence(predictor, before, word):
    assert word in predictor.predict(before)
    assert word not in Predictor().predict(before)


def test_words_that_the_vocabulary_lacks(predictor):
    # It wins by far, since a near tie goes by each processor's 8-bit rounding.
    words = predictor.predict("The stages of mitosis are prophase, metaphase, anaphase and ")
    assert words[0] == "telophase"
    assert "telophase" not in Predictor().predict("telophas")


def test_a_phrase(predictor):
    assert predictor.phrase("the President of the U").words == ("United", "States")


@pytest.mark.parametrize("secret", ["walrus", "Walrus77!"])
def test_a_password_is_not_copied(predictor, secret):
    before = f"The password is {secret}\n" * 3 + "The password is "
    assert "walrus" not in " ".join(predictor.predict(before, count=20)).lower()


def trace(command, folder):
    """The system calls of `command` and its children, in a network namespace with no route."""
    log, user = folder / "calls.log", folder / "user"
    user.mkdir()
    # Our own switch has to be what turns the runtime's telemetry off, and not its sense of CI.
    environment = {name: os.environ[name] for name in ("PATH", "NEXTWORD_HOME")}
    environment |= {"HOME": str(user), "TMPDIR": str(user), "QT_QPA_PLATFORM": "offscreen"}
    isolated = ["unshare", "--map-root-user", "--net", "strace", "-fqq", "--seccomp-bpf", "-o", log]
    subprocess.run([*isolated, "-e", "%network,%file", *command], env=environment, check=True)
    written = [path for path in user.rglob("*") if path.is_file() and "fontconfig" not in str(path)]
    return log.read_text(errors="replace"), written


@pytest.mark.skipif(sys.platform != "linux", reason="needs strace and network namespaces")
@pytest.mark.parametrize(
    "command",
    [
        [*CLI, "predict", "--neural", "--phrase", "Thank you very "],
        [sys.executable, "-m", "nextword_desktop.ui", "--self-test"],
    ],
    ids=["command line", "window"],
)
def test_normal_use_opens_no_connection_and_writes_no_identifier(home, tmp_path, command):
    before = sorted(home.rglob("*"))
    calls, written = trace(command, tmp_path)
    assert "weights.bin" in calls
    assert not re.findall(r"socket\(AF_(?!UNIX)\w+", calls)
    assert not re.findall(MACHINE_IDENTITY, calls)
    assert not written
    assert sorted(home.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs strace and network namespaces")
def test_the_trace_does_see_a_socket(home, tmp_path):
    calls, _ = trace([sys.executable, "-c", "import socket; socket.socket().close()"], tmp_path)
    assert "socket(AF_INET" in calls
