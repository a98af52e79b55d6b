import random
import string

import numpy as np
import pytest

from nextword_desktop import Predictor
from nextword_desktop.predict.typos.edit_costs import EditCosts
from nextword_desktop.predict.typos.letters import LetterTable, letter_codes


@pytest.fixture(scope="module")
def english():
    return Predictor()


@pytest.mark.parametrize(
    ("kind", "text", "word"),
    [
        ("apostrophe", "dont", "don't"),
        ("apostrophe", "Dont", "Don't"),
        ("apostrophe", "ill", "I'll"),
        ("apostrophe", "I think your'e", "you're"),
        ("accent", "deja", "déjà"),
        ("slip", "recie", "receive"),
        ("slip", "lwft", "left"),
        ("slip", "nother", "another"),
        ("after emoji", "😊🚀 it is smp", "simple"),
        ("swapped", "see you tomrorow", "tomorrow"),
        ("doubled", "a beauutif", "beautiful"),
        ("missing", "it is diffrent", "different"),
        ("first letter", "it is wuite", "quite"),
        ("sound", "techneeks", "techniques"),
        ("sound", "on the fone", "phone"),
        ("sound", "that is enuf", "enough"),
        ("case", "I live in Lnodon", "London"),
        ("case", "THE WETAHER", "WEATHER"),
    ],
)
def test_the_word_that_was_meant_is_offered(english, kind, text, word):
    assert word in english.predict(text)


@pytest.mark.parametrize(
    ("text", "word"), [("I read a good bok", "book"), ("I will be right bck", "back")]
)
def test_the_context_ranks_the_repairs(english, text, word):
    assert english.predict(text)[0] == word


def test_a_name_in_the_document_is_repaired_too(english):
    assert english.predict("I saw Zorvik today. We met Zrovik")[0] == "Zorvik"


def test_repair_can_be_turned_off():
    assert "left" not in Predictor(repair=False).predict("lwft")


@pytest.mark.parametrize("typo", ["fagot", "faggto", "phaggot", "nigegr", "niger", "fukc", "shti"])
def test_no_repair_leads_to_a_blocked_word(english, typo):
    offered = {word.lower() for word in english.predict(f"you {typo}", count=40)}
    assert not offered & {"faggot", "fagot", "nigger", "fuck", "shit"}


@pytest.mark.parametrize("typo", ["recieve", "definately", "seperate", "teh", "alot", "tommorow"])
def test_the_model_offers_no_common_misspelling(english, typo):
    assert typo not in english.predict(f"it is {typo[:-1]}", count=50)


def costs(typed, words):
    letters = letter_codes(typed)
    columns = LetterTable("".join(word + "\n" for word in words))
    count = EditCosts.letters_needed(letters)
    return EditCosts("en").costs(letters, *columns.letters(np.arange(len(words)), count))


def test_costs_by_hand():
    words = ["form", "from", "foorm", "for", "firm", "fprm", "formal"]
    as_prefix, as_whole = costs("form", words)
    # The same; a swap; a double typed once; an extra letter; a vowel; the next key; two left out.
    assert as_whole == pytest.approx([0, 3.6, 3.4, 9.5, 5.8, 5, 7.6], abs=1e-3)
    assert as_prefix[-1] == pytest.approx(0, abs=1e-3)


def test_no_single_slip_hides_a_word_from_the_sieve():
    rng = random.Random(15)
    for _ in range(1000):
        word = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 14)))
        at, new = rng.randrange(len(word) - 1), rng.choice(string.ascii_lowercase)
        middle = rng.choice(["", new, new + word[at], None])
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        typed = swapped if middle is None else word[:at] + middle + word[at + 1 :]
        assert LetterTable(word + "\n").lacking(letter_codes(typed), slice(1))[0] <= 1
