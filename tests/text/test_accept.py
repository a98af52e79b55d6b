import random

import pytest

from nextword_desktop.storage.paths import profile
from nextword_desktop.text.accept import Space, accept, follow_up
from nextword_desktop.text.cursor import Cursor
from tests.support import applied, sides

EN = profile("en")


@pytest.mark.parametrize(
    ("text", "word", "result"),
    [
        ("‸", "The", "The ‸"),
        ("hel‸", "hello", "hello ‸"),
        ("say ‸", "hello", "say hello ‸"),
        ("in lond‸", "London", "in London ‸"),
        ("we'‸", "we're", "we're ‸"),
        ("dont‸", "don't", "don't ‸"),
        ("de\u0301j‸", "déjà", "déjà ‸"),
        ("well-kn‸", "known", "well-known ‸"),
        ("well-‸", "known", "well-known ‸"),
        ("and/‸", "or", "and/or ‸"),
        # Never two spaces, and never none after a comma or a full stop.
        ("hello,‸", "world", "hello, world ‸"),
        ("hello,wor‸", "world", "hello, world ‸"),
        ("Done.‸", "Next", "Done. Next ‸"),
        ("Done.Ne‸", "Next", "Done. Next ‸"),
        ("hello,‸ you", "dear", "hello, dear ‸you"),
        ("a ‸ b", "big", "a big ‸b"),
        ("Mr.‸", "Smith", "Mr. Smith ‸"),
        # Inside a word.
        ("a func‸tion here", "functional", "a functional ‸here"),
        ("a f‸unction here", "functional", "a functional ‸here"),
        ("h‸appy", "happy", "happy ‸"),
        ("a ‸cat", "big", "a big ‸cat"),
        ("a bi‸cat", "big", "a big ‸cat"),
        ("a ‸cat", "cat", "a cat ‸cat"),
        ("don‸'t go", "don't", "don't ‸go"),
        # After emoji.
        ("😊🚀 smp‸", "simple", "😊🚀 simple ‸"),
        ("😊‸", "yes", "😊 yes ‸"),
        ("😊ye‸", "yes", "😊yes ‸"),
        # Quotes and brackets.
        ('say "‸', "hi", 'say "hi ‸'),
        ('say "‸"', "hi", 'say "hi‸"'),
        ('say "hi"‸', "now", 'say "hi" now ‸'),
        ('say ‸"hi"', "just", 'say just ‸"hi"'),
        ("say 'hel‸", "hello", "say 'hello ‸"),
        ("say 'we'‸", "were", "say 'we' were ‸"),
        ("the dogs'‸", "bowl", "the dogs' bowl ‸"),
        ("(‸)", "so", "(so‸)"),
        ("[he‸]", "hello", "[hello‸]"),
        ("(so)‸", "we", "(so) we ‸"),
        ("a ‸(b)", "big", "a big ‸(b)"),
        ("hel‸, you", "hello", "hello‸, you"),
        ("hel‸\nyou", "hello", "hello ‸\nyou"),
        ("**‸**", "bold", "**bold‸**"),
        ("*so*‸", "good", "*so* good ‸"),
        ("so—‸", "good", "so—good ‸"),
        ("so —‸", "good", "so — good ‸"),
        # Numbers and addresses are never cut or completed.
        ("12‸", "cats", "12 cats ‸"),
        ("1‸2 here", "cats", "12 cats ‸here"),
        ("www.exa‸mple.org", "is", "www.example.org is ‸"),
        ("me‸@example.org", "is", "me@example.org is ‸"),
        ("@som‸", "hello", "@som hello ‸"),
    ],
)
def test_accept(text, word, result):
    assert applied(text, accept(Cursor.at(*sides(text)), word, EN)) == result


def test_the_rest_of_a_known_word_goes():
    text = "a hel‸p here"
    assert (
        applied(text, accept(Cursor.at(*sides(text)), "hello", EN, one_word=True))
        == "a hello ‸here"
    )


@pytest.mark.parametrize(
    ("text", "result"), [("wa‸", "walk‸"), ("so,‸", "so,walk‸"), ("wa‸ on", "walk‸ on")]
)
def test_no_space_is_added_when_off(text, result):
    edit = accept(Cursor.at(*sides(text)), "walk", EN, auto_space=False)
    assert (applied(text, edit), edit.space) == (result, Space.NONE)


@pytest.mark.parametrize(
    ("text", "space", "typed", "result"),
    [
        *(("hello ‸", Space.ADDED, mark, f"hello{mark}‸") for mark in ",.?!);:-'\n\t"),
        ("hello ‸", Space.ADDED, " ", "hello ‸"),
        ('"hello ‸', Space.ADDED, '"', '"hello"‸'),
        ("say ‸", Space.ADDED, '"', None),
        ('"a" say ‸', Space.ADDED, '"', None),
        ("hello ‸", Space.ADDED, "(", None),
        ("hello ‸", Space.ADDED, "a", None),
        ("hello ‸", Space.NONE, ",", None),
        ("hello ‸you", Space.STEPPED_OVER, ",", "hello,‸ you"),
        ("hello ‸you", Space.STEPPED_OVER, "\n", None),
    ],
)
def test_the_key_after_an_accepted_word(text, space, typed, result):
    edit = follow_up(sides(text)[0], typed, space, EN)
    assert (edit and applied(text, edit)) == result


def test_accepting_anywhere_removes_only_letters_and_doubles_no_space():
    rng = random.Random(2)
    parts = ["cat", "we're", "12", "😊", "a@b.org", '"', "(", ")", ",", ".", "-", "'", "\n", "é"]
    for _ in range(4000):
        text = "".join(part + rng.choice(["", " "]) for part in rng.choices(parts, k=5))
        cursor = rng.randint(0, len(text))
        before, after = text[:cursor], text[cursor:]
        edit = accept(Cursor.at(before, after), "word", EN, one_word=rng.random() < 0.5)
        removed = text[cursor + edit.start : cursor + edit.end]
        result = applied(f"{before}‸{after}", edit).replace("‸", "")
        assert all(character.isalpha() or character == "'" for character in removed)
        assert "word" in result
        assert "  " not in result
