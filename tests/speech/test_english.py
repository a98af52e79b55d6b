"""From English text to words, and from words to symbols."""

import random

import pytest

from nextword_desktop.speech import lexicon, normalise, numbers
from nextword_desktop.speech.lexicon import Lexicon
from nextword_desktop.speech.phonemes import pronounce
from nextword_desktop.speech.rules import RULES
from tests.speech.tiny import SYMBOLS


@pytest.fixture(scope="module")
def cmudict():
    return Lexicon()


def words(text, **options):
    return [word for token in normalise.tokens(text, **options) for word in token.words]


READINGS = """
0, 13, 40 or 101 = zero , thirteen , forty or one hundred one
2,000,015 = two million fifteen
3.14 and .5 = three point one four and point five
-5 and 5-10 = minus five and five to ten
1st 22nd 30th 112th = first twenty second thirtieth one hundred twelfth
1905, 2000, 2007, 2024 = nineteen oh five , two thousand , two thousand seven , twenty twenty four
the 1990s or '80s = the nineteen nineties or eighties
1/2 or 2 3/4 or 1½ = one half or two and three quarters or one and a half
pain 7/10 = pain seven out of ten
120/80 = one hundred twenty over eighty
$1 = one dollar
$12.50 = twelve dollars and fifty cents
£0.01 or 50p = one penny or fifty pence
$1.5M = one point five million dollars
$3 billion = three billion dollars
$20/hr = twenty dollars per hour
Mon-Fri = Monday to Friday
A&E = A. and E
20€ = twenty euros
3:30pm = three thirty P. M.
at 9 a.m. today = at nine A. M. today
7:05, 12:00, 14:00 = seven oh five , twelve o'clock , fourteen hundred
9am-5pm = nine A. M. to five P. M.
I am 5 = I am five
Jan. 5, 2024 = January fifth , twenty twenty four
on 21 March = on the twenty first of March
the 2nd of June = the second of June
I may 5 times = I may five times
3/4/2025 = March fourth , twenty twenty five
25/12/2025 = December twenty fifth , twenty twenty five
2025-01-02 = January second , twenty twenty five
1 kg, 500mg, 45% = one kilogram , five hundred milligrams , forty five percent
98.6°F = ninety eight point six degrees Fahrenheit
5'10" = five foot ten
call 911 = call nine one one
555-1234 = five five five , one two three four
CA 90210 = CA nine zero two one zero
25000 = twenty five thousand
Dr. Lee of 221B Baker St. = doctor Lee of two twenty one B. Baker street .
to St. Louis = to saint Louis
at 12 Elm Dr. = at twelve Elm drive .
I told Dr. Lee = I told doctor Lee
Mrs. Ng, e.g. = missus Ng , for example .
No. 5 or #6 = number five or number six
No. I sat. = No . I sat .
Henry VIII, World War II, an IV = Henry the eighth , World War two , an IV
the U.S.A. = the U. S. A.
jo_2@example.co.uk = jo underscore two at example dot co dot U. K.
see https://example.org/a. = see example dot org slash a .
tea & cake = tea and cake
well-known café = well known cafe
it’s **bold** = it's bold
─🇫🇮 yes 😀😀 = yes grinning face
v1.2.10 = v one point two point ten
"""


@pytest.mark.parametrize("case", READINGS.strip().splitlines())
def test_what_is_not_a_word_is_read_as_people_say_it(case):
    written, said = case.split(" = ")
    assert words(written) == said.split()


def test_british_dates_have_the_day_first():
    assert words("3/4/25", day_first=True)[:2] == ["April", "third"]


def test_a_token_knows_what_it_stands_for():
    text = "Pay $5 at 3 pm."
    parts = [text[token.start : token.end] for token in normalise.tokens(text)]
    assert parts == ["Pay", "$5", "at", "3 pm", "."]


def test_every_number_can_be_added_up_again():
    values = {numbers.cardinal(number): number for number in (*range(20), *range(20, 100, 10))}
    scales = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
    rng = random.Random(1)
    for number in (rng.randrange(10 ** rng.randint(1, 15)) for _ in range(500)):
        total = group = 0
        for word in numbers.cardinal(number).split():
            if word in scales:
                total, group = total + group * scales[word], 0
            else:
                group = group * 100 if word == "hundred" else group + values[word]
        assert total + group == number


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("hot father", "hˈɒt fˈɑːðəɹ"),
        ("long thought", "lˈɒŋ θˈɔːt"),
        ("about here", "ɐbˈaʊt hˈiəɹ"),
        ("the cat and the egg", "ðə kˈat and ðɪ ˈɛɡ"),
        ("I can go, I can", "aɪ kan ɡˈəʊ , aɪ kˈan"),
        ("a plan A", "ɐ plˈan ˈeɪ"),
        ("tell us, US", "tˈɛl ˌʌs , jˈuː ˈɛs"),
        ("HELP US NOW", "hˈɛlp ˌʌs nˈaʊ"),
        ("DO IT", "dˈuː ɪt"),
        ("NHS", "ˈɛn ˈeɪtʃ ˈɛs"),
        ("NASA", "nˈasə"),
        ("close it, too close", "klˈəʊz ɪt , tˈuː klˈəʊs"),
        ("to read, have read", "tə ɹˈiːd , hav ɹˈɛd"),
        ("we record a record", "wiː ɹɪkˈɔːɹd ɐ ɹˈɛkəd"),
        ("Ms wifi", "mˈɪz wˈaɪ fˈaɪ"),
        ("lead on", "lˈiːd ˈɒn"),
        ("dont", "dˈəʊnt"),
        ("helllllp", "hˈɛlp"),
        ("Blick's", "blˈɪks"),
        ("Zorblat", "zˈɔːɹblˌat"),
    ],
)
def test_pronunciation(cmudict, text, symbols):
    assert " ".join(pronounce(words(text), cmudict)) == symbols


def test_an_unknown_word_sounds_like_the_words_that_share_its_letters(tmp_path):
    known = {
        "cat": ["K", "AE1", "T"],
        "cell": ["S", "EH1", "L", ""],
        "make": ["M", "EY1", "K", ""],
    }
    lexicon.write(tmp_path / "words", known)
    small = Lexicon(tmp_path / "words")
    assert [small.find(word) for word in known] == list(known.values())
    assert [small.find(word) for word in ("a", "ca", "cake", "zoo")] == [None] * 4
    assert small.guess("cake") == ["K", "EY1", "K", ""]
    assert " ".join(small.guess("cellcat")).count("1") == 1, "one main stress"


def test_any_text_gives_tokens_in_order_and_symbols_that_the_voice_has(cmudict):
    parts = [*"0123456789 .,:/-$£%'’\"@#()xIVé字ж²½٣😀\0\udc80\u0301ßſİK", "  ", "00", "1999", "th"]
    parts += ["pm", "St", "May", "www.", "s", "kg", "a", "'s", "Wed", "etc", "ſt", "ok", "Auguſt "]
    rng = random.Random(1)
    for _ in range(1500):
        text = "".join(rng.choices(parts, k=rng.randint(1, 10)))
        ends = [end for token in normalise.tokens(text) for end in token[:2]]
        assert ends == sorted(ends)
        assert set("".join(pronounce(words(text), cmudict))) <= set(SYMBOLS), text


def test_the_lists_use_only_symbols_that_the_voice_has():
    forms = [*RULES["weak"].values(), *RULES["linked"].values(), *RULES["usual"].values()]
    forms += [form for each in RULES["homographs"].values() for form in each[:2]]
    assert set("".join(forms)) <= set(SYMBOLS)
