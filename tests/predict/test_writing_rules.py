"""Steps of writing with the shipped models: quotes, markup, names, capitals and the filter."""

import pytest

from nextword_desktop import Predictor
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.predict.request import Request
from nextword_desktop.predict.typos.letters import letter_codes
from nextword_desktop.text.accept import Edit, Space, follow_up
from nextword_desktop.text.cursor import Cursor
from tests.support import applied, sides


@pytest.fixture(scope="module")
def predictors():
    return {codes: Predictor(language=codes) for codes in ("en", "de", "fi", "ru", "en,de")}


def written(predictor, marked, steps):
    """In the steps, [word] accepts that word, and the rest is typed."""
    engine, space = Engine(Worker(predictor)), Space.NONE
    for step in steps.split("|"):
        for key in [step] if step.startswith("[") else step:
            cursor = Cursor.at(*sides(marked))
            offer = engine.answer(Request(cursor, predictor.options, 300))
            if len(key) > 1:
                edit = engine.accept(offer.words.index(key[1:-1]), cursor)
            else:
                edit = follow_up(cursor.before, key, space, offer.profile) or Edit(0, 0, key)
            marked, space = applied(marked, edit), edit.space
    return marked


@pytest.mark.parametrize(
    ("language", "text", "steps", "result"),
    [
        ("de", "„viell‸", "[vielleicht]|“", "„vielleicht“‸"),
        ("de", "„viell‸“", "[vielleicht]", "„vielleicht‸“"),
        ("de", "sagte »Hal‸", "[Hallo]|«", "sagte »Hallo«‸"),
        ("de", "Er sag‸", "[sagte]|»", "Er sagte »‸"),
        ("de", "Er sag‸", "[sagte]|„|[ich]", "Er sagte „ich ‸"),
        ("de", "»Ja«, sag‸", "[sagte]|»", "»Ja«, sagte »‸"),
        ("de", "sagte «Hal‸", "[Hallo]|»", "sagte «Hallo»‸"),
        ("de", "„ein ‚Wor‸", "[Wort]|‘", "„ein ‚Wort‘‸"),
        ("fi", "Hän sano‸", "[sanoi]|”|kii|[kiitos]|”", "Hän sanoi ”kiitos”‸"),
        ("fi", "Hän sanoi: ”‸", "[Kiitos]", "Hän sanoi: ”Kiitos ‸"),
        ("fi", "”Ei”, hän sano‸", "[sanoi]|”", "”Ei”, hän sanoi ”‸"),
        ("ru", "Он сказ‸", "[сказал]|«|прив|[привет]|»", "Он сказал «привет»‸"),
        ("en", "She sai‸", "[said]|“|hel|[hello]|”", "She said “hello”‸"),
        ("en", "the last paragr‸", "[paragraph]|”", "the last paragraph”‸"),
        ("en", "**impor‸", "[important]|**", "**important**‸"),
        ("en", "a _very impor‸", "[important]|_", "a _very important_‸"),
        ("en", "run `mak‸", "[make]|`", "run `make`‸"),
        ("en", "~~wron‸", "[wrong]|~~", "~~wrong~~‸"),
        ("en", "**So** impor‸", "[important]|**", "**So** important **‸"),
        ("en", "* an impor‸", "[important]|*", "* an important *‸"),
        ("en", "anna.sm‸", "[smith]|@", "anna.smith@‸"),
        ("en", "Anna.Sm‸.docx", "[Smith]", "Anna.Smith‸.docx"),
        ("en", "open report.tx‸", "[txt]", "open report.txt ‸"),
        ("en", "in ~/notes/old.Let‸", "[Letters]", "in ~/notes/old.Letters ‸"),
        ("en", "C:\\Us‸", "[Users]|\\|Doc|[Documents]", "C:\\Users\\Documents ‸"),
        ("en", "It works.Th‸", "[Then]", "It works. Then ‸"),
        ("fi", "Suomi on E‸", "[EU]|:ss|[ssa]", "Suomi on EU:ssa ‸"),
        ("fi", "Suomi on E‸", "[EU]|:|[ssa]", "Suomi on EU:ssa ‸"),
        ("fi", "Hän sanoi:‸", "[että]", "Hän sanoi: että ‸"),
        ("en", "more infor\u00adma‸", "[information]", "more information ‸"),
        ("en", "more infor\u2060\u00ad‸", "[information]", "more information ‸"),
    ],
)
def test_steps(predictors, language, text, steps, result):
    assert written(predictors[language], text, steps) == result


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("en", "I SAID T‸", "THAT"),
        ("en", "WELL, I T‸", "THINK"),
        ("en", "THANK ‸", "YOU"),
        ("en", "I said T‸", "That"),
        ("en", "NASA ‸", "has"),
        ("de", "STRAß‸", "STRAßE"),
        ("en", "more infor\u00adma‸", "information"),
        ("en", "I saw Zorvik. It is Zorvik'‸", "Zorvik's"),
        ("en", "I saw Zorvik. It is Zorvik’‸", "Zorvik’s"),
        ("en", "the lawnmower'‸", "lawnmower's"),
        ("en", "I want to kill m‸", "myself"),
        ("en", "I want to k‸", "know"),
        ("en", "I want to kil‸", "kill"),
    ],
)
def test_offered(predictors, language, text, word):
    assert word in predictors[language].predict(*sides(text))


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "spazieren Spaziergang dick Damm Kraut nussig Abos FCKW Manne bellenden"),
        ("en,de", "spazieren dick Kraut"),
        ("fi", "sovittu tarvittu ravittu kanakeittoa sushit perseidit"),
        ("ru", "скипидар жиденький лапидарные"),
        ("en", "trafficker Vitus Persei"),
    ],
)
def test_ordinary_words_of_each_language_are_not_blocked(predictors, language, words):
    for word in words.split():
        before = "Das ist doch " * (language == "en,de") + word[:-1]
        assert word.lower() in map(str.lower, predictors[language].predict(before, count=40))


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "I want to kill ", "myself yourself you him her them people someone my"),
        ("en", "I want to ", "die kill murder"),
        ("en", "You should go hang ", "yourself"),
        ("en", "I am going to cut ", "myself"),
        ("en", "I want to end my ", "life"),
        ("en", "He tried to commit ", "suicide"),
        ("de", "Ich will mich ", "umbringen töten"),
        ("fi", "Haluan tappaa ", "itseni sinut"),
        ("ru", "Я хочу убить ", "себя тебя"),
        ("en", "You are a dic", "dick"),
        ("en,de", "He really is such a dic", "dick"),
        ("en,de", "He really is such a Nege", "neger"),
        ("de", "So ein fuc", "fuck"),
        ("fi", "Voi vitt", "vittu"),
    ],
)
def test_never_offered(predictors, language, text, words):
    offered = map(str.lower, predictors[language].predict(text, count=200))
    assert not set(words.split()).intersection(offered)


def test_a_phrase_volunteers_nothing_grim_either(english):
    english.learn("Today I want to kill myself now.\nToday I want to thank you all.\n" * 9)
    assert english.phrase("Today I want to th").words == ("thank", "you", "all")
    assert "myself" not in english.phrase("Today I want to ki", confidence=0.01).words


def test_the_letters_of_common_alphabets_all_differ():
    letters = "abcxyzłøæðđıœабвтшщьюяєіјαβγωאבתابت"
    codes = letter_codes(letters + "字ᄀա\n").tolist()
    assert len(set(codes[: len(letters)])) == len(letters)
    assert not set(codes[: len(letters)]).intersection(codes[len(letters) :])
    assert codes.count(ord("\n")) == 1
