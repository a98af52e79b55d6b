import re

import pytest

from nextword_desktop.analysis.babble import LONGEST_SENTENCE
from nextword_desktop.cli.main import main
from tests.support import model_from


@pytest.fixture
def babble(capsys):
    def babble(*arguments):
        assert main(["babble", *map(str, arguments)]) == 0
        return capsys.readouterr().out.splitlines()

    return babble


def test_the_seed_decides(babble):
    assert babble("--seed", 4) == babble("--seed", 4) != babble("--seed", 5)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_sentences_are_written_as_people_write_them(babble, language):
    sentences = babble("--language", language, "--sentences", 60)
    assert len(sentences) == 60
    for sentence in sentences:
        assert re.fullmatch(r"[\w']+(?:(?:[,;:]? |-| — )[\w']+)*[.!?]", sentence)
        assert not sentence.split()[0].islower()


def test_words_come_as_often_as_the_model_expects(tmp_path, babble):
    text = "We like well-known tea, too.\n" * 300 + "We like London!\n" * 100
    model = model_from(tmp_path, text, order=3)
    sentences = babble("--model", model, "--sentences", 400)
    assert sentences.count("We like well-known tea, too.") == pytest.approx(300, abs=35)
    assert sentences.count("We like London!") == pytest.approx(100, abs=35)
    assert set(babble("--model", model, "--temperature", 0.1)) == {"We like well-known tea, too."}
    assert babble("we LIKE London", "--model", model, "--sentences", 1) == ["we LIKE London!"]


def test_swearing_is_filtered_unless_asked_for(tmp_path, babble):
    model = model_from(tmp_path, "That is shit.\nThat is fine.\n" * 20)
    assert "shit" not in " ".join(babble("--model", model, "--sentences", 50)).lower()
    assert "That is shit." in babble("--model", model, "--no-filter")


def test_a_model_without_full_stops_still_ends_its_sentences(tmp_path, babble):
    (sentence,) = babble("--model", model_from(tmp_path, "on and on"), "--sentences", 1)
    assert (len(sentence.split()), sentence[-1]) == (LONGEST_SENTENCE, ".")


def test_a_model_of_nothing_but_swearing(tmp_path, capsys):
    assert main(["babble", "--model", str(model_from(tmp_path, "shit"))]) == 1
    assert "--no-filter" in capsys.readouterr().err


@pytest.mark.parametrize("order", [1, 5])
@pytest.mark.parametrize("smoothing", ["stupid-backoff", "katz", "add-one"])
def test_every_method_can_babble(tmp_path, babble, smoothing, order):
    model = model_from(tmp_path, "We like tea.\n" * 5, smoothing=smoothing, order=order)
    words = re.findall(r"\w+", " ".join(babble("--model", model)).lower())
    assert set(words) == {"we", "like", "tea"}
