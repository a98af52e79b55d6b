from functools import cache

import pytest

from nextword_desktop import Predictor
from nextword_desktop.model import dictionary
from nextword_desktop.storage import paths
from tests.spelling.checking import Checking


@pytest.fixture(scope="module")
def predictors():
    return cache(lambda language: Predictor(language=language))


@pytest.fixture
def firsts(predictors, language):
    """What is marked in a line, each with its first suggestion."""
    return Checking(predictors(language)).firsts


@pytest.mark.parametrize(
    ("language", "line", "wrong", "right"),
    [
        ("de", "Das ist warscheinlich richtig.", "warscheinlich", "wahrscheinlich"),
        ("de", "Wir suchen eine wohnung.", "wohnung", "Wohnung"),
        ("de", "Sie wohnt in dieser Strasse.", "Strasse", "Straße"),
        ("de", "Ich weiß, daß du kommst.", "daß", "dass"),
        ("de", "Ich wohne hier seid zwei Jahren.", "seid", "seit"),
        ("fi", "Se on todenäköisesti totta.", "todenäköisesti", "todennäköisesti"),
        ("fi", "En asu enään siellä.", "enään", "enää"),
        ("fi", "Asun nyt helsingissä.", "helsingissä", "Helsingissä"),
        ("ru", "Это очень интиресно.", "интиресно", "интересно"),
        ("ru", "Мне кажеться, что он прав.", "кажеться", "кажется"),
        ("ru", "Он живёт в москве.", "москве", "Москве"),
    ],
)
def test_a_mistake_is_corrected(firsts, line, wrong, right):
    assert firsts(line) == {wrong: right}


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("de", "Der Gartenzaunlieferant musste gestern absagen."),
        ("de", "DIE GROSSE STRASSE"),
        ("fi", "Puutarhakalustekaupassammekin on nyt alennusmyynti."),
        ("fi", "Mä en tiiä, onko se sellanen."),
        ("ru", "Зелёная ёлка стоит в углу."),
        ("ru", "Зеленая елка стоит в углу."),
    ],
)
def test_what_is_right_is_not_marked(firsts, line):
    assert firsts(line) == {}


@pytest.mark.parametrize(
    ("language", "typed", "word", "never"),
    [
        ("de", "Nur ein bisch", "bisschen", "bischen"),
        ("de", "Ein grosse", "großer", "grosser"),
        ("fi", "Minä mielumm", "mieluummin", "mielummin"),
        ("fi", "En ole enä", "enää", "enään"),
        ("ru", "Я был в краснодар", "Краснодаре", "краснодаре"),
    ],
)
def test_only_real_words_are_suggested(predictors, language, typed, word, never):
    offered = predictors(language).predict(typed, count=12)
    assert word in offered
    assert never not in offered


@pytest.mark.parametrize("language", ["de", "fi", "ru"])
def test_each_confused_word_is_a_word_and_is_in_its_example(language):
    groups = paths.profile(language).confused
    assert groups
    for word, example in (each for group in groups for each in group.items()):
        assert dictionary.shipped(language).entry(word) & dictionary.COMMON
        assert word in example.lower()
