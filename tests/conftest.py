import os
from pathlib import Path

import pytest

from nextword_desktop import Predictor
from tests.support import model_from

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    text = (Path(__file__).parent / "tiny_corpus.txt").read_text(encoding="utf-8")
    return model_from(tmp_path_factory.mktemp("tiny"), text, order=3)


@pytest.fixture
def tiny(tiny_model):
    return Predictor(tiny_model)


@pytest.fixture
def english():
    return Predictor()
