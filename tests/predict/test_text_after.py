import pytest

from nextword_desktop import Predictor
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.predict.request import Request
from nextword_desktop.text.cursor import Cursor
from tests.support import model_from, sides

TEXT = "we go home now.\n" * 20 + "we go out later.\n" * 3 + "we go hunting deer.\n" * 3


@pytest.fixture
def predictor(tmp_path):
    return Predictor(model_from(tmp_path, TEXT + "Later we go home.\n" * 3))


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("we go ‸", "home"),
        ("we go ‸ later.", "out"),
        ("we go ‸later.", "out"),
        ("we go h‸ deer.", "hunting"),
        ("we go h‸ome deer.", "hunting"),
        ("we go h‸deer.", "hunting"),
        ("we go ‸\nlater.", "home"),
        ("we go ‸ Later we go.", "home"),
        ("we go ‸ zebras graze.", "home"),
    ],
)
def test_a_missing_word_fits_both_sides(predictor, marked, word):
    assert predictor.predict(*sides(marked))[0] == word


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("I ‸ forward to hearing from you.", "look"),
        ("We flew to ‸ York last week.", "New"),
        ("It is ‸ late to go.", "too"),
    ],
)
def test_real_gaps(english, marked, word):
    before, after = sides(marked)
    assert word not in english.predict(before)
    assert word in english.predict(before, after)


def test_the_first_word_of_old_text_is_not_expected_in_front_of_itself(english):
    assert "Yesterday" not in english.predict("We met at the ", " Yesterday it rained.", count=9)


def test_once_the_writer_goes_on_the_text_after_the_cursor_has_no_say(predictor):
    engine = Engine(Worker(predictor))

    def first_word(before, after=" later."):
        return engine.answer(Request(Cursor.at(before, after), predictor.options)).words[0]

    assert [first_word("we "), first_word("we go ")] == ["go", "home"]
    first_word("we go out later", ".")
    assert first_word("we go ") == "out"
