import random
import subprocess
import sys

import pytest

from nextword_desktop import NextwordError, Predictor
from tests.support import model_from, sides


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Thank you very ‸", "much"),
        ("Thank you very k‸", "kindly"),
        ("Hel‸", "Hello"),
        ("HEL‸", "HELLO"),
        ("HEl‸", "Hello"),
        ("hel‸", "hello"),
        ("We say Hel‸", "Hello"),
        ("WE SAY ‸", "HELLO"),
        ("in lond‸", "London"),
        ("in london‸", "London"),
        ("das Ha‸", "Haus"),
        ("my iph‸", "iPhone"),
        ("and i'‸", "I'm"),
        ("She was born in ma‸", "May"),
        ("You ma‸", "may"),
        ("They like the ‸", "US"),
        ("Come with ‸", "us"),
        ("I dont‸", "don't"),
        ("I think we'‸", "we're"),
        ("I think we’‸", "we’re"),
        ("uber‸", "über"),
        ("a sim‸on here", "simple"),
        ("😊🚀 a sim‸", "simple"),
        ('We say "hel‸"', "hello"),
        ("We live (in lo‸)", "London"),
        ("a non-legi‸", "legislation"),
    ],
)
def test_the_first_suggestion(tiny, text, first):
    assert tiny.predict(*sides(text))[0] == first


@pytest.mark.parametrize(
    "text", ["", *(f"It works.{gap}" for gap in ["", " ", "  ", "\t", "\u00a0", ' "']), "so\n"]
)
def test_a_sentence_starts_with_a_capital(tiny, text):
    assert [word[0].isupper() for word in tiny.predict(text)] == [True] * 3


@pytest.mark.parametrize("text", ["It works ", "It works, ", "We eat fruit, e.g. ", "it, etc. "])
def test_no_capital_in_mid_sentence(tiny, text):
    assert all(word.islower() for word in tiny.predict(text))


def test_abbreviations_come_from_the_models_language(tmp_path):
    path = model_from(tmp_path, "das ist evtl. gut. das ist evtl. besser. es geht", language="de")
    assert all(word.islower() for word in Predictor(path).predict("das ist evtl. "))


def test_a_capital_offers_the_same_words(tiny):
    for prefix in ["t", "he", "w", "ho", "s"]:
        small, capital = tiny.predict(prefix), tiny.predict(prefix.title())
        assert [word.lower() for word in small] == [word.lower() for word in capital]


def test_a_rare_acronym_stays_below_common_words(english):
    assert all(word.islower() for word in english.predict("so"))


def test_an_apostrophe_keeps_to_completions(tiny):
    assert set(tiny.predict("so we'")) == {"we're", "we've", "we'll"}


def test_a_closing_apostrophe_leads_to_the_next_word(tiny):
    assert tiny.predict("the walks'") == tiny.predict("the walks' ")


def test_a_typed_accent_is_kept(tiny):
    assert [word for word, chance in tiny.rank("ü") if chance] == ["über"]


def test_the_finished_word_only_takes_a_spare_slot(tiny):
    words = tiny.predict("the worst")
    assert (words[0], len(set(words))) == ("worsted", 3)
    assert set(tiny.predict("the hospi")) == {"hospital", "hospitality", "hospice"}
    assert "we" not in tiny.predict("so we")


def test_three_distinct_words_wherever_the_cursor_is(tiny):
    rng = random.Random(8)
    parts = [
        "we",
        "may",
        "US",
        "zq",
        "12",
        "@a",
        "#b",
        "www.a.org",
        "😊",
        "\ud83d",
        *"'\"(.,-\n\0  ",
    ]
    for _ in range(1500):
        text = "".join(rng.choices(parts, k=rng.randint(0, 8)))
        cursor = rng.randint(0, len(text))
        words = tiny.predict(text[:cursor], text[cursor:])
        assert len({word.lower() for word in words}) == 3
        assert all(word.replace("'", "").isalpha() for word in words)


@pytest.mark.parametrize("text", ["Thank you ", "You m", "Zorvik and Zorvik and "])
def test_probabilities_descend_and_sum_to_one(tiny_model, text):
    ranked = Predictor(tiny_model, filter_profanity=False).rank(text, count=1000)
    probabilities = [probability for _, probability in ranked]
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Thank you very ", "much"),
        ("Let me know if you have any ", "questions"),
        ("I'm looking forward ", "to"),
        ("Happy birth", "birthday"),
        ("We flew to lond", "London"),
        ("I live in New ", "York"),
        ("See you on mon", "Monday"),
    ],
)
def test_the_shipped_model_on_everyday_messages(english, text, word):
    assert english.predict(text)[0] == word


def test_an_unknown_language_is_named():
    with pytest.raises(NextwordError, match=r"'xx'.*en"):
        Predictor(language="xx")


def test_importing_the_package_loads_neither_numpy_nor_qt():
    code = "import sys, nextword_desktop; print({'numpy', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
