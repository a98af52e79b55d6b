import pytest

from nextword_desktop import Predictor
from nextword_desktop.predict.counting import added_words


@pytest.mark.parametrize(
    ("typed", "never"),
    [
        ("nessis", "nessisary"),
        ("definen", "definently"),
        ("Wier", "wierd"),
        ("dose", "dosent"),
        ("recie", "recieve"),
        ("seper", "seperate"),
        ("alo", "alot"),
        ("did", "didn"),
        ("tommo", "tommorow"),
    ],
)
def test_no_misspelling_is_offered(english, typed, never):
    for before in ("", "It is ", f"So {never} it is. A {never} one. It is "):
        assert never not in map(str.lower, english.predict(before + typed, count=12))


@pytest.mark.parametrize(
    ("typed", "word"),
    [("I am gonn", "gonna"), ("so lo", "lol"), ("on Snapc", "Snapchat"), ("Dear Priy", "Priya")],
)
def test_names_and_informal_words_stay(english, typed, word):
    assert word in english.predict(typed, count=25)


def test_a_mistake_that_is_made_often_is_offered_only_once_it_is_added(english):
    english.learn("He is my frend.\n" * 20)
    assert "frend" not in english.predict("He is my fr", count=12)
    assert english.predict("He is my fr")[0] == english.predict("He is my fren")[0] == "friend"
    list(english.add_learned(added_words(["frend"])))
    assert english.predict("He is my fr")[0] == "frend"


@pytest.mark.parametrize(
    ("language", "before", "words"),
    [
        ("en-US", "", ("color", "realize", "center")),
        ("en-GB", "", ("colour", "realise", "centre")),
        ("en-GB", "My neighbor is here. ", ("colour", "realise", "centre")),
        ("en", "My neighbour is here. ", ("colour", "realise", "centre")),
        ("en", "My neighbor is here. ", ("color", "realize", "center")),
    ],
)
def test_suggestions_follow_the_variety_or_else_the_document(language, before, words):
    predictor = Predictor(language=language)
    spellings = {"color", "colour", "realize", "realise", "center", "centre"}
    for typed, word in zip(("What colo", "I did not reali", "In the cent"), words, strict=True):
        assert spellings.intersection(predictor.predict(before + typed, count=8)) == {word}


@pytest.mark.parametrize(
    ("typed", "word"),
    [("is nessisary", "necessary"), ("some choclit", "chocolate"), ("enuff", "enough")],
)
def test_a_word_that_is_spelt_by_ear_is_repaired_while_typing(english, typed, word):
    assert word in english.predict(typed)
