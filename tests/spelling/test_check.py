import random

import numpy as np
import pytest

from nextword_desktop import Predictor
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import CheckJob, Worker
from nextword_desktop.predict.counting import added_words
from nextword_desktop.predict.request import Request
from nextword_desktop.spelling.request import passages
from nextword_desktop.text.cursor import Cursor
from tests.spelling.checking import Checking


@pytest.fixture(scope="module")
def english():
    return Checking(Predictor())


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("It is not nessisary to come.", "nessisary", "necessary"),
        ("Wierd things happen.", "Wierd", "Weird"),
        ("THIS IS DEFINATELY TRUE", "DEFINATELY", "DEFINITELY"),
        ("She dosent like it.", "dosent", "doesn't"),
        ("I dont know.", "dont", "don't"),
        ("We had choclit cake.", "choclit", "chocolate"),
        ("He is my best frend.", "frend", "friend"),
        ("Thanks alot for that.", "alot", "a lot"),
        ("We went to london today.", "london", "London"),
        ("A well-knwon writer came.", "knwon", "known"),
        ("😊 She said “becuase,” and left.", "becuase", "because"),
        ("It was **realy** good.", "realy", "really"),
    ],
)
def test_a_word_that_is_none(english, text, wrong, right):
    ((written, mark),) = english.marks(text)
    assert (written, mark.suggestions[0], mark.is_word) == (wrong, right, False)


def test_the_sentence_decides_between_corrections(english):
    assert english.firsts("I am going to the bech to swim.") == {"bech": "beach"}
    assert english.firsts("We sat on a park bech.") == {"bech": "bench"}


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("I think their is a problem.", "their", "there"),
        ("It is much to late for that.", "to", "too"),
        ("Please turn of the lights.", "of", "off"),
        ("You should of told me.", "of", "have"),
        ("I hope your going to come.", "your", "you're"),
        ("This one is better then that.", "then", "than"),
        ("I go there, and some times I stay.", "some times", "sometimes"),
    ],
)
def test_a_real_word_that_was_not_meant(english, text, wrong, right):
    ((written, mark),) = english.marks(text)
    assert (written, mark.suggestions[0], mark.is_word) == (wrong, right, True)


@pytest.mark.parametrize(
    "text",
    [
        "Their house is over there, and it's too far to walk to.",
        "lol ok, gonna text you the wifi info",
        "Write to anna.smtih@exmple.org or see https://exmple.org/recieve and #teh_tag @frend.",
        "Open reprot.txt in /usr/lcoal/bin, and call get_vlaue or getVlaue or prnt(x).",
        "Type `git comit now` there.",
        "```python\nimprot teh\n```",
        "The password is velvetoter",
        "Password:\nvelvetoter",
        "Use hunter2!Xq today.",
        "We met Dr Kowalczyk and Oluwaseun at the NHSBT office.",
        "I saw Frend today. Frend said hello to Frend's dog.",
        "Привет, 你好 and so on.",
        "",
    ],
)
def test_what_is_left_alone(english, text):
    assert english.marks(text) == []


def test_the_text_after_a_block_of_code_is_checked(english):
    assert english.firsts("```\nteh\n```\nIt is teh end.") == {"teh": "the"}


def test_a_repeated_name_is_left_alone_while_the_cursor_is_in_it(english):
    worker, text, found = Worker(english.predictor), "I saw Frend today, and Frend", []
    worker.edit(0, [], [text])
    request = Request(Cursor.at(text), english.predictor.options)
    Engine(worker).ask(request, 0, [text])
    job = CheckJob([passage for _, passage in passages([text])], request.options)
    worker.check(job, lambda _, marks, __: found.append(marks))
    assert found == [[]]


def test_a_word_is_not_split_into_scraps(english):
    ((_, mark),) = english.marks("It is realy good.")
    assert " " not in "".join(mark.suggestions)


def test_added_and_ignored_words_are_words():
    checking = Checking(Predictor())
    text = "My frend has a frend's blorpy COVID-19 tset."
    assert set(checking.firsts(text)) == {"frend", "frend's", "blorpy", "tset"}
    list(checking.predictor.add_learned(added_words(["Frend"])))
    assert checking.firsts(text, ignored_words=frozenset({"blorpy"})) == {"tset": "test"}


def test_writing_a_mistake_often_does_not_make_it_right():
    checking = Checking(Predictor())
    checking.predictor.learn("He is my frend.\n" * 20)
    assert checking.firsts("He is my frend. My frend is here.") == {"frend": "friend"}


@pytest.mark.parametrize(
    ("variety", "expected"),
    [
        ("US", {"colour": "color", "realise": "realize", "cheque": "check"}),
        ("GB", {"color": "colour"}),
        ("", {}),
    ],
)
def test_varieties(english, variety, expected):
    text = "I like the colour and the color. I realise that I realize it. Pay by cheque."
    assert english.firsts(text, variety=variety) == expected


def test_corrections_follow_the_variety_or_else_the_document(english):
    assert english.firsts("My favorit one.", variety="GB") == {"favorit": "favourite"}
    assert english.firsts("My favorit one.", variety="US") == {"favorit": "favorite"}
    assert english.firsts("The colour of my favorit one.") == {"favorit": "favourite"}


def test_the_filter_holds_for_corrections(english):
    ((_, mark),) = english.marks("What a load of shitt.")
    assert "shit" not in mark.suggestions
    assert english.firsts("What a load of shitt.", filter_profanity=False) == {"shitt": "shit"}


def test_a_blocked_word_is_not_offered_with_a_capital(english):
    assert "London" in english.marks("We went to london.")[0][1].suggestions
    ((_, mark),) = english.marks("We went to london.", never_words=("london",))
    assert "London" not in mark.suggestions


def test_a_language_can_be_left_unmarked(english):
    assert english.marks("It is teh end.", spelling_languages=("de",)) == []


def test_checking_changes_no_suggestion():
    predictor = Predictor()
    before = predictor.rank("I think that ", count=20)
    Checking(predictor).marks("I think thet their is a problm with zorvik.")
    assert predictor.rank("I think that ", count=20) == before


def test_marks_lie_apart_on_letters_whatever_the_text(english):
    rng = random.Random(4)
    pieces = [
        *[
            "teh",
            "their",
            "is",
            "some",
            "times",
            "a",
            "lot",
            "alot",
            "I",
            "i",
            "Zorvik",
            "don't",
            "é",
            "ß",
            "😊",
            ".",
            ",",
            "-",
            "'",
            "`",
            "“",
            "3",
            "\x00",
        ]
    ]
    pieces += [" "] * 25 + [
        "\t",
        "\u00a0",
        "\u0301",
        "\u00ad",
        "\u2028",
        "\x1c",
        "x" * 70,
        "\udc80",
    ]
    for _ in range(150):
        text = "".join(rng.choices(pieces, k=rng.randrange(30)))
        end = 0
        for written, mark in english.marks(text):
            assert (mark.start >= end, written[0].isalpha()) == (True, True), text
            assert written not in mark.suggestions
            end = mark.end


def test_a_long_line_is_cut_at_sentences_and_loses_nothing():
    line = "  One two three four five six seven. " * 200 + "on " * 900 + " "
    cut = list(passages([line]))
    assert "".join(passage.text for _, passage in cut) == line.rstrip()
    for (_, column), passage in cut:
        assert line.startswith(passage.text, column)
        assert passage.text.split() == passage.screened.split()[:400]
    assert cut[0][1].text.endswith("seven.")


def test_single_probabilities_agree_with_the_whole_distribution(english, tiny):
    for language, tolerance in ((tiny.english, 1e-4), (english.predictor.english, 0.25)):
        model, find = language.model, language.model.vocabulary.find
        contexts = [
            list(map(find, text.split())) for text in ("<s>", "<s> thank you very", "of the")
        ]
        words = [list(map(find, ["much", "the", "walrus", "."]))] * 3
        whole = [model.distribution(context)[words[0]] for context in contexts]
        assert np.allclose(model.probabilities(contexts, words), whole, rtol=tolerance, atol=0)
