import pytest

from nextword_desktop import Predictor
from tests.support import model_from

TEXT = (
    "Thank you very much for your help.\n" * 30
    + "We go home now.\nWe go out now.\nWe go up now.\n" * 10
    + "We go under.\n" * 2
    + "What a fucking mess it is.\n" * 30
    + "one two three four five six seven eight nine\n" * 30
)


@pytest.fixture
def predictor(tmp_path):
    return Predictor(model_from(tmp_path, TEXT))


@pytest.mark.parametrize(
    ("before", "phrase"),
    [
        ("Thank you ", "very much for your help"),
        ("Thank you ve", "very much for your help"),
        ("Thank you very", "very much for your help"),
        ("Thank you very much for your ", ""),
        ("Thank you very much for your", ""),
        ("Thank you vrey", ""),
        ("Thank you,", ""),
        ("We ", ""),
        ("We go h", "home now"),
        ("What ", ""),
        ("one ", "two three four five six seven"),
    ],
)
def test_phrases(predictor, before, phrase):
    assert " ".join(predictor.phrase(before).words) == phrase


def test_a_learned_phrase(predictor):
    predictor.learn("With kind regards from the whole crew.\n" * 8)
    assert predictor.phrase("With kind r").words == ("regards", "from", "the", "whole", "crew")


ADDRESS = "Please send it to 14 Willow Lane, Stratford-upon-Avon, Warwickshire."


@pytest.mark.parametrize(
    ("learned", "times", "before", "phrase"),
    [
        (ADDRESS, 2, "I live at 7 Willow ", "Lane, Stratford-upon-Avon, Warwickshire"),
        (ADDRESS, 2, "I live at 7 Willow La", "Lane, Stratford-upon-Avon, Warwickshire"),
        (ADDRESS, 2, "I live at 7 Willow R", ""),
        (ADDRESS, 1, "I live at 7 Willow ", ""),
        ("Warm wishes from all of us", 2, "Warm ", "wishes from all of us"),
        ("Warm wishes from all of us", 2, "War", "Warm wishes from all of us"),
        ("Warm wishes from all of us", 2, "It is warm ", ""),
        (
            "Our orchard sells plums, quinces and pears every autumn.",
            1,
            "Our orchard sells plums, ",
            "quinces and pears every autumn",
        ),
        ("I think that the bus is late.", 1, "I think that ", ""),
        ("Warm wishes from the whole fucking crew", 2, "Warm ", "wishes from the whole"),
        ("Warm wishes from your best frend Sam", 3, "Warm ", "wishes from your best"),
    ],
)
def test_a_phrase_that_the_writer_repeats_comes_whole(english, learned, times, before, phrase):
    english.learn(f"{learned}\n" * times)
    assert " ".join(english.phrase(before).words) == phrase


def test_a_recalled_phrase_stops_where_the_writer_has_gone_on_in_two_ways(english):
    english.learn("Warm wishes from all of us here\nWarm wishes from all of us today\n" * 2)
    assert english.phrase("Warm ").words == ("wishes", "from", "all", "of", "us")


def test_asking_for_phrases_changes_no_suggestion(tmp_path):
    plain, asked = (Predictor(model_from(tmp_path, TEXT)) for _ in range(2))
    text = "Thank you very much indeed. We go home now"
    for predictor in (plain, asked):
        predictor.learn("Thank you very much indeed.\n" * 3)
    for end in range(len(text)):
        assert asked.rank(text[:end]) == plain.rank(text[:end])
        asked.phrase(text[:end])
