import random

import numpy as np
import pytest

from nextword_desktop import Predictor
from nextword_desktop.model import container
from nextword_desktop.model.container import ModelError
from nextword_desktop.model.ngrams import NgramModel
from tests.support import model_from

ANIMALS = ["cat", "dog", "cow", "hen", "pig"]
FOODS = ["corn", "dill", "cake", "ham", "pie"]


@pytest.fixture(scope="module")
def text():
    """The word before "the" says whether an animal or a food follows it."""
    rng = random.Random(10)
    lines = []
    for _ in range(400):
        lines.append(f"we {rng.choice(['feed', 'walk'])} the {rng.choice(ANIMALS)}")
        lines.append(f"we {rng.choice(['eat', 'cook'])} the {rng.choice(FOODS)}")
    return "\n".join(lines)


def test_the_network_sees_further_back_than_the_ngrams(tmp_path, text):
    def share_of_animals(**settings):
        predictor = Predictor(model_from(tmp_path, text, order=2, **settings))
        ranked = dict(predictor.rank("we feed the ", count=30))
        return sum(ranked[animal] for animal in ANIMALS)

    assert share_of_animals() == pytest.approx(0.5, abs=0.05)
    assert share_of_animals(embedding_examples=60_000) == pytest.approx(0.75, abs=0.05)


def test_it_sums_to_one_when_rare_words_share_rows(tmp_path, text):
    model = NgramModel(model_from(tmp_path, text, embedding_examples=2000, embedding_words=6))
    rng = np.random.default_rng(11)
    for length in range(9):
        vector = model.distribution(rng.integers(len(model.vocabulary), size=length).tolist())
        assert vector.sum() == pytest.approx(1, abs=1e-3)
        assert vector[1:].min() > 0


def test_a_network_with_a_table_cut_short_is_refused(tmp_path, text):
    metadata, arrays = container.read(model_from(tmp_path, text, embedding_examples=1))
    for name in [name for name in arrays if name.startswith("network")]:
        container.write(tmp_path / name, metadata, {**arrays, name: arrays[name][:-1]})
        with pytest.raises(ModelError, match="do not fit"):
            NgramModel(tmp_path / name)


def test_the_shipped_model_sums_to_one(english):
    vocabulary = english.english.model.vocabulary
    for context in ["<s>", "<s> thank you very", "<s> of the", "<s> zorvik zorvik"]:
        vector = english.english.model.distribution(
            [vocabulary.find(token) for token in context.split()]
        )
        assert vector.sum() == pytest.approx(1, abs=2e-3)
