import pytest

from nextword_desktop import Predictor
from nextword_desktop.model.profanity import ProfanityFilter

NEUTRAL = """gay lesbian queer Jew black god kill sex hell Scunthorpe Sussex class assassin assess
cocktail cockpit peacock Dickens shiitake Matsushita who're snigger Niger Nigeria spice raccoon
Pakistan Japan retardant title analysis scrap therapist Penistone homosexual cumin pistachio
dam bass passes Fagin butter Shiite Peshitta vagina breast transgender disabled Åbo"""


@pytest.mark.parametrize(
    "word",
    ["shit", "SHIT", "Shit’s", "bullshit", "shiiiit", "fück", "motherfuckers", "faggot", "Niggers"],
)
def test_swearing_and_slurs_are_blocked_in_any_form(word):
    assert ProfanityFilter().blocks(word)


def test_no_neutral_word_is_blocked():
    assert list(filter(ProfanityFilter().blocks, NEUTRAL.split())) == []


@pytest.mark.parametrize(("prefix", "word"), [("ga", "gay"), ("Scunth", "Scunthorpe")])
def test_neutral_words_are_offered(tiny, prefix, word):
    assert word in tiny.predict(prefix)


@pytest.mark.parametrize(
    "text", ["You ", "You fa", "You FAGG", "You faggx", "That is shi", "a faggots, faggots, fa"]
)
def test_nothing_blocked_comes_by_any_route(tiny, text):
    offered = {word.lower() for word in tiny.predict(text, count=500)}
    assert len(offered) > 100
    assert not offered & {"faggot", "faggots", "shit", "damn"}


def test_one_swear_word_can_be_allowed_but_no_slur(tiny_model):
    offered = Predictor(tiny_model, allowed_words=["Shit", "faggot"]).predict("so ", count=500)
    assert {"shit", "damn", "faggot"}.intersection(offered) == {"shit"}


def test_the_filter_can_be_turned_off(tiny_model):
    assert Predictor(tiny_model, filter_profanity=False).predict("That is sh")[0] == "shit"
