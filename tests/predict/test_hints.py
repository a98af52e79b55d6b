from dataclasses import replace

import pytest

from nextword_desktop import Predictor
from tests.support import answer, model_from

COUNTS = {"cat": 40, "cot": 22, "cow": 21, "cut": 9, "cäd": 5, "c": 3, "c'est": 2}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    text = "".join(f"the {word}.\n" * 5 * count for word, count in COUNTS.items())
    return model_from(tmp_path_factory.mktemp("letters"), text)


def letters(predictor, before, **wants):
    return answer(predictor, before, wants_hints=True, **wants).letters


def test_a_letter_has_the_chances_of_all_its_words(model):
    assert letters(Predictor(model), "the c") == "oauä '"
    assert letters(Predictor(model), "the cä") == "d"


def test_words_on_offer_or_passed_over_are_left_out_for_one_who_takes_them(model):
    predictor = Predictor(model)
    predictor.options = replace(predictor.options, skip_passed_over=True)
    assert letters(predictor, "the c", slots=1)[:2] == "ou"
    assert letters(predictor, "the c", slots=1, passed_over=frozenset(["cat"]))[:2] == "ou"
    assert letters(predictor, "the c", slots=2, passed_over=frozenset(["cat"]))[:1] == "u"


def test_punctuation_is_likely_where_a_sentence_may_end(model):
    assert letters(Predictor(model), "the cat ")[0] == "."


def test_words_that_the_model_lacks_count(model):
    predictor = Predictor(model)
    predictor.learn(5 * "the czar.\n")
    assert letters(predictor, "the cz") == "a"
