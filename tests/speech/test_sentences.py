import random

import pytest

from nextword_desktop.speech import echo
from nextword_desktop.speech.sentences import LONGEST_UTTERANCE, sentence_at, utterances
from tests.support import sides


@pytest.mark.parametrize(
    ("marked", "sentence"),
    [
        ("One. Tw‸o three. Four.", "Two three."),
        ("One. ‸Two.", "Two."),
        ("One.‸ Two.", "One."),
        ("One. Two! ‸", "Two!"),
        ("‸  One", "One"),
        ("Ask Dr. Lee‸ now. Go.", "Ask Dr. Lee now."),
        ("“Stop.” He‸ did", "He did"),
        ("  ‸", ""),
    ],
)
def test_the_sentence_at_the_cursor(marked, sentence):
    before, after = sides(marked)
    assert (before + after)[slice(*sentence_at(before + after, len(before), "en"))] == sentence


def test_a_long_sentence_is_cut_at_a_comma():
    first, second = utterances(["word " * 20 + "and, " + "word " * 30], "en")
    assert (first.text[-4:], first.is_cut, second.is_cut) == ("and,", True, False)


def test_utterances_are_short_and_leave_nothing_out():
    rng, parts = random.Random(1), ["word", "x" * 150, " ", " ", ",", ".", "\t", "😀"]
    for _ in range(200):
        lines = ["".join(rng.choices(parts, k=rng.randrange(40))) for _ in range(3)]
        found = list(utterances(lines, "en"))
        assert all(lines[line][start:end] == text for text, (line, start, end), _ in found)
        assert all(0 < len(each.text) <= LONGEST_UTTERANCE for each in found)
        said = "".join(each.text for each in found)
        assert "".join(said.split()) == "".join("".join(lines).split())


def typed(text, find):
    """What is found as each character of the lines is typed."""
    found = (find(text[:at].rpartition("\n")[2], "", key) for at, key in enumerate(text))
    return list(filter(None, found))


def test_each_word_is_finished_once():
    text = "Hi,  I'm well-fed... no no 3.50 at 2:30\nyes!"
    words = ["Hi", "I'm", "well-fed", "no", "no", "3.50", "at", "2:30", "yes"]
    assert typed(text, echo.finished_words) == words


def test_each_sentence_is_finished_once():
    text = "Ask Dr. Lee?! Pay 3.50. Go.\nno stop\n\n"
    found = typed(text, lambda *edit: echo.finished_sentence(*edit, "en"))
    assert found == ["Ask Dr. Lee?", "Pay 3.50.", "Go.", "no stop"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("I ", "wa", "want "), "want"),
        (("I ", "", "want to go "), "want to go"),
        (("I want", " ", ". "), ""),
        (("I ", "wa", "want"), ""),
    ],
)
def test_what_accepting_finishes(edit, words):
    assert echo.finished_words(*edit) == words
