import pytest

from nextword_desktop.predict.counting import HALF_LIFE


def test_words_their_case_and_phrases_are_learned(english):
    english.learn("We fed the purple walrus with Zorvik at McQuux.\n" * 3)
    assert english.predict("They fed the purple ")[0] == "walrus"
    assert (english.predict("so zor")[0], english.predict("so mcquu")[0]) == ("Zorvik", "McQuux")


def test_a_slip_learned_once_is_not_offered_even_beside_itself(english):
    english.learn("It is tbe one.")
    assert "tbe" not in english.predict("It is tbe one. It is tb", count=30)
    english.learn("It is tbe other.")
    assert "tbe" in english.predict("It is tb")


@pytest.mark.parametrize("stored", [False, True])
def test_recent_use_counts_more(tiny, learner, stored):
    texts = ["We like Zorvik.\n" * 3, "so so so so .\n" * (HALF_LIFE // 5), "We like Zorbat.\n" * 2]
    for text in texts:
        learner.learn_typed([text]) if stored else tiny.learn(text)
    if stored:
        list(tiny.add_learned(learner.store.everything()))
    assert tiny.predict("We like Zor")[:2] == ["Zorbat", "Zorvik"]
