import random
import unicodedata

import pytest

from nextword_desktop.text.buffer import Span
from nextword_desktop.text.search import Matches, Query
from tests.text.test_search import replaced


@pytest.mark.parametrize(
    ("text", "query", "result"),
    [
        ("didn’t didn't didnʼt", "didn't", "x x x"),
        ("didn’t didn't", "didn’t", "x x"),
        ('“a” „a“ «a» "a"', '"a"', "x x x x"),
        ("“a”", "“", "xa”"),
        ("cafe\u0301 café", "café", "x x"),
        ("cafe\u0301 café", "cafe\u0301", "x x"),
        ("CAFE\u0301!", "café", "x!"),
        ("cafe\u0301 café cafe", "cafe", "cafe\u0301 café x"),
        ("доро\u0301га", "доро", "xга"),
        ("Vie\u0302\u0323t Viê\u0323t", "Việt", "x x"),
        ("\u1112\u1161\u11ab글", "한", "x글"),
        ("\u212b", "Å", "x"),
        ("I ❤\ufe0f it", "❤", "I x it"),
        ("infor\u00adma\u200btion.", "information", "x."),
        ("information", "infor\u00admation", "x"),
        ("\u200fa\u200f", "a", "\u200fx\u200f"),
        ("e\u0301\u00ade\u0301", "é", "x\u00adx"),
        ("10\u00a0km well\u2011known", "10 km well-known", "x"),
        ("a\u00adb", "\u00ad", "axb"),
        ("e\u0301", "\u0301", "ex"),
    ],
)
def test_what_looks_the_same_is_found_and_replaced_whole(text, query, result):
    assert replaced(text, Query(query), "x") == result


def test_a_soft_hyphen_ends_no_word():
    assert replaced("in\u00adform in", Query("in", whole_word=True), "x") == "in\u00adform x"


def test_one_match_is_replaced_in_its_own_place():
    matches = Matches(Span(["e\u0301 e\u0301 e\u0301"], []), Query("é"))
    (change,) = matches.replacing("x", "\n", only=1)
    assert (change.start.column, change.removed.text()) == (3, "e\u0301")


def test_every_way_to_write_a_text_gives_the_same_result():
    def seen(text):
        return unicodedata.normalize("NFC", text.replace("\u00ad", ""))

    rng = random.Random(30)
    for _ in range(300):
        plain = "".join(rng.choices("aéệ한 \n", k=20))
        query = "".join(rng.choices("aéệ한", k=rng.randint(1, 2)))
        written = "".join(
            unicodedata.normalize(rng.choice(["NFC", "NFD"]), letter) + rng.choice(["", "\u00ad"])
            for letter in plain
        )
        assert seen(replaced(written, Query(query), "x")) == plain.replace(query, "x")
