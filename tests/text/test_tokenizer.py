import random

import pytest

from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import Tokenizer, is_word, starts_sentence

TOKENIZER = Tokenizer(["Mr", "etc.", "evtl"])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, world", "Hello , world"),
        ("don't don’t I'm rock'n'roll", "don't don't I'm rock'n'roll"),
        ("Größe sää привет déjà हिन्दी", "Größe sää привет déjà हिन्दी"),
        ("de\u0301ja\u0300", "déjà"),
        ("well-known", "well - known"),
        ("a - b -- c—d", "a — b — c — d"),
        ("It works. It does! Really?! Yes", "It works . <s> It does ! <s> Really ! <s> Yes"),
        ('"Stop." He did (now). So', "“ Stop . ” <s> He did ( now ) . <s> So"),
        ("“Hi” ‘there’", "“ Hi ” “ there ”"),
        ("the dogs' bowl", "the dogs ” bowl"),
        ("wait... no", "wait … no"),
        ("Mr. Smith, etc. and J. Doe", "Mr Smith , etc and J Doe"),
        ("So do I. Yes", "So do I . <s> Yes"),
        ("e.g. the U.S. at 7:30 p.m. or", "e.g. the u.s. at <time> p.m. or"),
        ("end.Next report.txt", "end . <s> Next report . txt"),
        ("3,5 1,000.50 $5 2nd 1984 10km", "<number> <number> $ <number> <ordinal> <year> <number>"),
        ("in 2010. Then", "in <year> . <s> Then"),
        ("see https://example.org/a?b=c.", "see <url> . <s>"),
        ("(www.example.org), example.org/x", "( <url> ) , <url>"),
        ("some.one+x@example.org, hi", "<email> , hi"),
        ("@some_one #big2day", "<handle> <hashtag>"),
        ("mp3 snake_case", "<code> <code>"),
        ("ok😊🚀 :) 👩‍💻", "ok <emoji> <emoji> <emoji>"),
        ("a\u00a0b\tc", "a b c"),
        ("one\ntwo\r\nthree\u2028four", "one <s> two <s> three <s> four"),
        ("\ufeffword", "word"),
        ("x" * 100, "<code>"),
    ],
)
def test_tokens(text, tokens):
    assert TOKENIZER.tokens(text) == ["<s>", *tokens.split()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", True),
        ("It works.", True),
        ('He said "stop."', True),
        ('It works. "', True),
        ("It works! 😊", True),
        ("-", True),
        ('He said, "', True),
        ('the so-called "', False),
        ("It works", False),
        ("It works,", False),
        ("fruit, e.g.", False),
        ("das ist evtl.", False),
        ("well...", False),
        ("It is (", False),
        ("42", False),
    ],
)
def test_sentence_starts(text, expected):
    assert starts_sentence(TOKENIZER.context(text.split())) is expected


@pytest.mark.parametrize(
    ("word", "key", "marks"),
    [
        ("London", "london", 0),
        ("Über", "uber", 0b1),
        ("déjà", "deja", 0b1010),
        ("We’re", "were", 0b100),
        ("we'", "we", 0b100),
        ("Straße", "strasse", 0),
    ],
)
def test_folding(word, key, marks):
    assert (folding.key(word), folding.marks(word)) == (key, marks)


def test_any_text_gives_tokens_that_a_model_can_store():
    rng = random.Random(1)
    alphabet = "abAZ äß я.,!?'’\"()-@#:/_1\n\0\u0301\u200d😊\ud83d²ǅİ"
    for _ in range(3000):
        for token in TOKENIZER.tokens("".join(rng.choices(alphabet, k=12))):
            assert token.encode().split() == [token.encode()]
            assert not is_word(token) or TOKENIZER.chunk_tokens(token) == (token,)


def test_the_short_cuts_change_no_token():
    tokenizer, rng = Tokenizer(["mr", "z"]), random.Random(3)
    parts = ["a", "I", "J", "Mr", "www", "WWW", "com", "é", "я", "x" * 47, "th", ".", ".", ","]
    for _ in range(5000):
        chunk = "".join(rng.choices(parts, k=rng.randint(1, 3)))
        assert tokenizer.chunk_tokens(chunk) == tokenizer._cut_up(chunk), chunk
