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
            for token, chance in beliefs["".join(tiny.TOKENS[each] for each in path)].items():
                chances[tiny.TOKENS.index(token)] = chance
            return chances

        monkeypatch.setattr(KvCache, "read", lambda _self, _tokens: row(()))
        monkeypatch.setattr(KvCache, "branch", lambda _self, paths: list(map(row, paths)))
        return Predictor(small, neural=True)

    return believing


def test_a_token_is_shared_among_the_words_that_begin_with_it(believing, small):
    compact = dict(Predictor(small).rank("the ", count=9))
    mixed = dict(believing({"": {"Ġcat": 1.0}}).rank("the ", count=9))
    share = compact["cat"] / (compact["cat"] + compact["cats"])
    assert mixed["cat"] == pytest.approx(0.9 * share + 0.1 * compact["cat"], abs=0.02)
    assert mixed["dog"] == pytest.approx(0.1 * compact["dog"], abs=0.02)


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


def test_later_letters_need_no_pass(neural_home, small, tokens_read):
    predictor = Predictor(small, neural=True)
    predictor.predict("the cat ran.")
    tokens_read.clear()
    for typed in ("", "T", "Th", "Thw", "Th", "The"):
        predictor.predict(f"the cat ran. {typed}")
    assert not tokens_read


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

    assert ask("the ")[1:] == answer(Predictor(small), "the ")[1:]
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
