import pytest

from nextword_desktop.model import dictionary
from nextword_desktop.model.dictionary import Dictionary, Entry

SMALL, CAPITAL = Entry.SMALL, Entry.CAPITAL
GERMAN = {
    "zimmer": CAPITAL,
    "straße": CAPITAL,
    "frei": SMALL,
    "essen": SMALL | CAPITAL,
    "wieder": SMALL,
    "schwafel": Entry.RARE_CAPITAL,
    "arbeits-": SMALL,
    "hotel-": SMALL,
    "arbeitsessen": 0,
}
FINNISH = {"talo": SMALL, "talossa": SMALL, "kylässä": SMALL, "oulussa": CAPITAL, "puu-": SMALL}


def written(folder, entries, language):
    dictionary.write(folder / "dictionary.nwd", entries)
    return Dictionary(folder / "dictionary.nwd", language)


@pytest.mark.parametrize(
    ("word", "entry"),
    [
        ("Zimmer", CAPITAL),
        ("essen", SMALL | CAPITAL),
        ("Zimer", 0),
        ("STRASSE", CAPITAL),
        ("Strasse", 0),
        ("Arbeitszimmer", Entry.RARE_CAPITAL),
        ("arbeitsfrei", Entry.RARE_SMALL),
        ("Hotelarbeitszimmer", Entry.RARE_CAPITAL),
        ("HOTELSTRASSE", Entry.RARE_CAPITAL),
        ("Arbeitzimmer", 0),
        ("Arbeits", 0),
        ("Zimmerhotel", 0),
        ("Hotelwieder", 0),  # A stop word ends no compound,
        ("Hotelschwafel", 0),  # and nor does a rare word.
        ("Arbeitsessen", 0),  # It is listed as a mistake.
        ("hotel" * 4 + "zimmer", 0),
        ("S" * 200, 0),
        ("", 0),
    ],
)
def test_a_compound_is_a_rare_word_with_the_case_of_its_last_part(tmp_path, word, entry):
    assert written(tmp_path, GERMAN, "de").entry(word) == entry


@pytest.mark.parametrize(
    ("word", "entry"),
    [
        ("talossakin", Entry.RARE_SMALL),
        ("talommeko", Entry.RARE_SMALL),
        ("puutalostaanhan", Entry.RARE_SMALL),
        ("kylältä", Entry.RARE_SMALL),
        ("Oululle", Entry.RARE_CAPITAL),
        ("kylälta", 0),
        ("talokö", 0),
        ("talokinni", 0),
    ],
)
def test_endings_are_taken_in_their_order_and_in_harmony(tmp_path, word, entry):
    assert written(tmp_path, FINNISH, "fi").entry(word) == entry


def test_english_has_only_what_is_listed(tmp_path):
    words = written(tmp_path, {"room": SMALL, "hotel-": SMALL}, "en")
    assert (words.entry("room"), words.entry("hotelroom")) == (SMALL, 0)
