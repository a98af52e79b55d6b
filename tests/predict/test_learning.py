import pytest

from nextword_desktop.predict.counting import HALF_LIFE


def test_words_their_case_and_phrases_are_learned(english):
    english.learn("We fed the purple walrus with Zorvik at McQuux.\n" * 3)
    assert english.predict("They fed the purple ")[0] == "walrus"
    assert (english.predict("so zor")[0], english.predict("so mcquu")[0]) == ("Zorvik", "McQuux")


@pytest.mark.parametrize("stored", [False, True])
def test_recent_use_counts_more(tiny, learner, stored):
    texts = ["We like Zorvik.\n" * 3, "so so so so .\n" * (HALF_LIFE // 5), "We like Zorbat.\n" * 2]
    for text in texts:
        learner.learn_typed([text]) if stored else tiny.learn(text)
    if stored:
        list(tiny.add_learned(learner.store.everything()))
    assert tiny.predict("We like Zor")[:2] == ["Zorbat", "Zorvik"]


def test_a_name_comes_where_a_name_fits(english):
    lines = ["Please talk to Rajesh.", "I sent the file to Rajesh.", "Say hi to Rajesh today"]
    english.learn("\n".join(lines * 8))
    for before in ("I have to ", "We need to ", "She wants to "):
        assert "Rajesh" not in english.predict(before)
    assert english.predict("I gave it to ")[0] == "Rajesh"


def test_words_of_another_language_stay_out_of_this_one(english):
    german = "Ich glaube, dass es so ist und was wir wollen.\nVielen Dank für die Nachricht.\n"
    english.learn(german * 30)
    words = set(german.replace(",", "").split()) - {"so", "was"}
    for before in ("", "I think, ", "It was ", "It is so ", "I d"):
        assert not words.intersection(english.predict(before))
    assert (english.predict("Vielen ")[0], english.predict("Nachr")[0]) == ("Dank", "Nachricht")


def test_a_phrase_is_found_whatever_the_capitals_of_its_new_word(english):
    english.learn("Blorp zibble.\n" * 5)
    assert english.predict("a blorp ")[0] == english.predict("BLORP ")[0].lower() == "zibble"


@pytest.mark.parametrize(
    ("text", "typed", "word", "is_offered"),
    [
        ("We spoke to Entergy today.", "Enterg", "Entergy", True),
        ("We spoke in Febuary too.", "Febu", "Febuary", False),
        ("Becuase we spoke.", "Becu", "Becuase", False),
        ("We spoke to Freind and a freind.", "Frei", "Freind", False),
    ],
)
def test_a_name_is_no_misspelling_of_an_ordinary_word(english, text, typed, word, is_offered):
    english.learn(f"{text}\n" * 3)
    assert (word in english.predict(f"We heard from {typed}")) == is_offered
