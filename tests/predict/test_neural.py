import subprocess
import sys

import numpy as np
import pytest

from nextword_desktop import Predictor
from nextword_desktop.errors import NextwordError
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.neural.model import NeuralModel
from nextword_desktop.neural.network import KvCache
from nextword_desktop.predict.request import Request
from nextword_desktop.predict.sources.neural import NeuralSource
from nextword_desktop.text.cursor import Cursor
from tests.neural import tiny
from tests.support import answer, model_from


@pytest.fixture
def small(tmp_path):
    return model_from(tmp_path, "the dog ran\n" * 9 + "the cat ran\nthe cats ran\nthe shit\n")


@pytest.fixture
def believing(neural_home, small, monkeypatch):
    """A predictor whose network gives these probabilities, by the path of tokens after the text."""

    def believing(beliefs):
        def row(path):
            chances = np.zeros(len(tiny.TOKENS), np.float32)
            text = "".join(tiny.TOKENS[each] for each in path)
            for token, chance in beliefs.get(text, {".": 1}).items():
                chances[tiny.TOKENS.index(token)] = chance
            return chances

        monkeypatch.setattr(KvCache, "read", lambda _self, _tokens: row(()))
        monkeypatch.setattr(KvCache, "follow", lambda _self, _, paths: np.array([*map(row, paths)]))
        return Predictor(small, neural=True)

    return believing


@pytest.mark.parametrize("before", ["the ", "the c", "the cat"])
def test_words_that_share_a_first_token_are_told_apart(believing, small, before):
    compact = dict(Predictor(small).rank("the ", count=9))
    beliefs = {"": {"Ġcat": 1.0}, "Ġcat": {"s": 0.8, ".": 0.2}}
    mixed = dict(believing(beliefs).rank(before, count=9))
    expected = (0.9 * 0.8 + 0.1 * compact["cats"]) / (0.9 * 0.2 + 0.1 * compact["cat"])
    assert mixed["cats"] / mixed["cat"] == pytest.approx(expected, rel=0.05)


def test_without_a_later_pass_the_other_sources_share_a_token_out(believing, small):
    compact, predictor = dict(Predictor(small).rank("the ", count=9)), believing({"": {"Ġcat": 1}})
    forecast = predictor.english.neural._forecaster
    predictor.english.neural._forecaster = lambda *job: forecast(*job) if job[1] == [()] else None
    offer = answer(predictor, "the ", slots=9)
    mixed, share = dict(offer.suggestions), compact["cat"] / (compact["cat"] + compact["cats"])
    assert mixed["cat"] == pytest.approx(0.9 * share + 0.1 * compact["cat"], abs=0.02)
    assert mixed["dog"] == pytest.approx(0.1 * compact["dog"], abs=0.02)
    assert (offer.is_neural, offer.is_provisional) == (True, True)


def test_a_typed_capital_goes_by_how_the_network_would_write_the_word(believing):
    beliefs = {"": {"Ġ": 0.1, "Ġcat": 0.9}, "Ġcat": {"s": 0.1, ".": 0.9}}
    assert believing(beliefs).predict("the C")[0] == "Cat"
    beliefs = {"": {"c": 0.9, "C": 0.1}, "c": {"at": 1}, "C": {"at": 1}, "Cat": {"s": 1}}
    assert believing(beliefs).predict("the dog/C")[0] == "Cats"
    assert believing(beliefs).predict("the dog/c")[0] == "cat"


def test_an_unknown_word_is_spelt_out_and_its_fragments_are_never_offered(believing):
    beliefs = {"": {"Ġm": 0.9, ".": 0.1}, "Ġm": {"o": 1}, "Ġmo": {"o": 0.7, ".": 0.3}}
    predictor = believing({**beliefs, "Ġmoo": {"Ġthe": 1}})
    words = predictor.predict("the ", count=20)
    assert words[0] == "moo"
    assert not {"m", "mo"}.intersection(words)
    assert predictor.predict("the m")[0] == "moo"
    assert predictor.english.lexicon.find("moo", False) == UNKNOWN_ID


def test_the_filter_repair_case_and_learning_still_apply(believing):
    predictor = believing({"": {"Ġcat": 0.6, "Ġ": 0.4}})
    assert "shit" not in predictor.predict("the ", count=20)
    assert predictor.predict("the dgo")[0] == "dog"
    assert predictor.predict("the dog ran. ")[0].istitle()
    assert "Zelda" in predictor.predict("We met Zelda and the Z")
    predictor.learn("the quokka ran\n" * 5)
    assert "quokka" in predictor.predict("the ")
    assert answer(predictor, "the ").is_neural


def test_an_answer_does_not_depend_on_earlier_ones_and_no_pass_is_repeated(
    neural_home, small, tokens_read
):
    predictor, texts = Predictor(small, neural=True), ["the ", "the c", "the ca", "the d"]
    first = [predictor.predict(text) for text in texts]
    tokens_read.clear()
    assert [predictor.predict(text) for text in reversed(texts)] == first[::-1]
    assert not tokens_read
    assert [Predictor(small, neural=True).predict(text) for text in texts] == first


def test_it_leaves_another_language_alone(neural_home, tokens_read):
    text = "Vielen Dank für die schnelle "
    assert Predictor(language="en,de", neural=True).rank(text) == Predictor(language="en,de").rank(
        text
    )
    assert not tokens_read


def test_it_is_refused_without_english(neural_home):
    with pytest.raises(NextwordError, match="for English"):
        Predictor(language="de", neural=True)


def test_when_the_network_gives_up_the_others_answer_and_it_is_asked_again(neural_home, small):
    model, predictor, ready = NeuralModel(neural_home / "neural"), Predictor(small), []
    predictor.use_neural(
        NeuralSource(
            model.tokens,
            lambda *question: model.forecast(*question) if ready else None,
            predictor.english.lexicon,
        )
    )
    document = predictor.new_document()

    def ask(before):
        return predictor.suggest(Request(Cursor.at(before), predictor.options), document)

    assert ask("the ").suggestions == answer(Predictor(small), "the ").suggestions
    ready.append(True)
    assert ask("the c").is_neural


def test_it_has_to_be_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path))
    with pytest.raises(NextwordError, match="neural install"):
        Predictor(neural=True)


def test_its_libraries_are_not_imported_while_it_is_off(neural_home):
    program = (
        "import sys, nextword_desktop.ui.app, nextword_desktop.cli.main as cli;"
        "cli.main(['predict', 'a']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in modules
    assert not {"onnxruntime", "onnx", "tokenizers", "huggingface_hub"}.intersection(modules)
