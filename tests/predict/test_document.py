import random

import pytest

from nextword_desktop import Predictor
from nextword_desktop.predict.sources import ngram_table
from tests.support import model_from, random_sentences

FILLER = "We say hello to you. It works so well. "


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_name_far_above_is_offered_until_it_is_deleted(english, gap):
    below = (FILLER + gap) * 5200 + "We met Zor"
    assert len(below) > 200_000
    assert english.predict("I saw Zorvik today. " + below)[0] == "Zorvik"
    assert "Zorvik" not in english.predict("I saw today. " + below)


def test_a_name_comes_before_the_repairs_of_its_first_letters(english):
    assert english.predict("I saw Zorvik today.\n" + (FILLER + "\n") * 500 + "Zor")[0] == "Zorvik"


def test_a_name_below_the_cursor_is_offered(english):
    assert english.predict("We met Zor", "\nI saw Zorvik today.")[0] == "Zorvik"


def test_reading_another_document_between_two_letters_disturbs_nothing(tiny):
    before = tiny.predict("we h")
    list(tiny.new_document().edit([], ["hzorvik " * 5000] * 30))
    assert tiny.predict("we h") == before


def test_a_phrase_counts_at_once(english):
    assert "walrus" not in english.predict("Then the purple ")
    assert english.predict("I fed the purple walrus. Then the purple ")[0] == "walrus"


def test_a_common_word_used_as_a_name_keeps_its_capital(english):
    assert "Teapot" in english.predict("Ask Mr. Teapot about it. I saw Mr. ")


def test_the_word_being_typed_is_no_evidence_for_itself(tiny):
    assert "Zorvik" not in tiny.predict("I saw Zor", "vik") + tiny.predict("I saw Zorvik")


def test_asking_teaches_nothing(tiny):
    tiny.predict("Zorvik and Zorvik and ")
    assert "Zorvik" not in tiny.predict("Zor")


@pytest.mark.parametrize(
    "slip", ["tbe", "recieve", "definatly", "hospita", "ofthe", "Lodnon", "becuase"]
)
def test_a_likely_slip_is_not_offered_however_often_it_is_made(english, slip):
    assert slip not in english.predict(f"It is {slip} now. " * 5 + f"It is {slip[:-1]}", count=20)


def test_the_word_that_a_slip_stands_for_is_offered_in_its_place(english):
    assert english.predict("They recieve it. They recieve it. They reci")[0] == "receive"


def test_without_a_dictionary_a_second_use_makes_a_word(tmp_path):
    predictor = Predictor(model_from(tmp_path, "vi har en katt\n" * 3, language="sv"))
    assert "kett" not in predictor.predict("en kett och ke", count=20)
    assert "kett" in predictor.predict("en kett och en kett och ke")


@pytest.mark.parametrize(
    ("text", "prefix"),
    [
        ("use hunter2!Xq", "hun"),
        ("use hunter2!Xq", "X"),
        ("use Zorvik!Quux99", "Zor"),
        ("use xKqPzLmW", "xK"),
        ("mail zorvik@example.org", "zor"),
        ("Password: zorvikquux", "zor"),
        ("my password for the bank is Zorvikquux", "Zor"),
        ("Password:\r\n\r\nzorvikquux", "zor"),
        ("my password is\nzorvik quuxly", "quu"),
    ],
)
def test_a_password_is_never_offered(tiny, text, prefix):
    document = f"{text}\n" * 3
    offered = tiny.predict(document + prefix, count=500)
    learned = set(offered).difference(tiny.predict(prefix, count=500))
    assert {word.lower() for word in learned} <= {"use", "mail", "password"}


def test_edits_give_what_reading_afresh_gives(tiny_model, monkeypatch):
    monkeypatch.setattr(ngram_table, "_MOST_RECENT", 10)
    rng = random.Random(9)
    words = 'we say Zorvik the . hello Quuxly password password: is\u2028 , May\u2028 a1b " us'
    edited = Predictor(tiny_model)
    text = ""
    for step in range(400):
        start = rng.randint(0, len(text))
        end = min(len(text), start + rng.choice([0, 0, 1, 5, 30]))
        insertion = " ".join(random_sentences(rng, 1, words)[0]) + rng.choice(
            ["", " ", "\n", "\n\n"]
        )
        text = text[:start] + insertion + text[end:]
        cursor = rng.randint(0, len(text))
        ranked = edited.rank(text[:cursor], text[cursor:], count=2000)
        if step % 20 == 0:
            afresh = Predictor(tiny_model).rank(text[:cursor], text[cursor:], count=2000)
            assert dict(ranked) == pytest.approx(dict(afresh), rel=1e-3)
