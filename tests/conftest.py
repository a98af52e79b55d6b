import os
import signal
from pathlib import Path

import pytest

from nextword_desktop import Predictor
from nextword_desktop.engine.memory import use_one_heap
from nextword_desktop.learning.learner import Learner
from nextword_desktop.neural.network import KvCache
from tests.neural import tiny as tiny_neural
from tests.null_sink import silent_environment
from tests.support import model_from


def pytest_addoption(parser):
    parser.addoption("--actions", type=int, default=1000, help="of the random user")
    parser.addoption("--seed", type=int, default=1, help="of the random user")
    parser.addoption("--platform", default="offscreen", help="Qt's; xcb shows the windows")


def pytest_configure(config):
    os.environ["QT_QPA_PLATFORM"] = config.getoption("platform")
    # No test may reach a real sound device.
    os.environ.update(silent_environment(Path(os.devnull)))
    use_one_heap()
    # A shell's background jobs ignore Ctrl-C, and so would the programs that the tests stop by it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    text = (Path(__file__).parent / "tiny_corpus.txt").read_text(encoding="utf-8")
    return model_from(tmp_path_factory.mktemp("tiny"), text, order=3)


@pytest.fixture(scope="session")
def tiny_clean_model(tmp_path_factory):
    """It is sure enough of its few sentences to doubt real words in them."""
    text = (Path(__file__).parent / "tiny_corpus.txt").read_text(encoding="utf-8")
    sentences = "We went over there today.\nThey like their house.\nWe like it a lot.\n"
    sentences += "We sometimes walk home.\nI like the color.\nI like the colour.\n"
    folder = tmp_path_factory.mktemp("clean")
    return model_from(folder, text + 200 * sentences, order=3, drop_misspellings=True)


@pytest.fixture
def tiny(tiny_model):
    return Predictor(tiny_model)


@pytest.fixture
def english():
    return Predictor()


@pytest.fixture
def neural_home(tmp_path, monkeypatch):
    """The user's folder, with a tiny random neural model in it."""
    home = tmp_path / "home"
    tiny_neural.install(tmp_path / "published", home / "neural")
    monkeypatch.setenv("NEXTWORD_HOME", str(home))
    return home


@pytest.fixture
def tokens_read(monkeypatch):
    """How many tokens each pass of the network has read."""
    passes, run = [], KvCache._run

    def counted(self, tokens, *rest):
        passes.append(len(tokens))
        return run(self, tokens, *rest)

    monkeypatch.setattr(KvCache, "_run", counted)
    return passes


@pytest.fixture
def learner(tmp_path):
    return Learner(tmp_path / "home" / "learned.sqlite", ["en"])
