import random

import pytest

from nextword_desktop.neural.prompt import prompt_before, safe_cut


@pytest.mark.parametrize(
    ("head", "text", "spaced"),
    [
        ("", "", False),
        ("Thank you ", "Thank you", True),
        ("Thank  you,", "Thank you,", True),
        ("One.\r\n\r\n  ", "One.\n\n", False),
        ("a well-", "a well-", False),
        ("She’s (", "She's (", False),
        ("the 2nd 30-year-old ", "the 2nd 30-year-old", True),
        ("use Tr0ub4dor&3 there ", "use *** there", True),
        ("my password is ", "my password is", True),
        ("my password is walrus\nmy password is ", "my password *** ***\nmy password is", True),
        ("password: a b c d e f ", "password: *** *** *** *** *** f", True),
        ("Password:\nwalrus\nSee ", "Password:\n***\nSee", True),
        ("I forgot my password.\nCan ", "I forgot my password.\nCan", True),
    ],
)
def test_what_is_read(head, text, spaced):
    assert prompt_before(head) == (text, spaced)


@pytest.mark.parametrize("length", range(1185, 1202))
def test_a_password_is_blanked_wherever_the_text_is_cut(length):
    head = f"{'.' * length} Password:\nwalrus\n{'so ' * 810}"
    assert "walrus" not in prompt_before(head).text


def test_a_long_text_is_cut_at_a_start_that_seldom_moves():
    rng, gaps = random.Random(1), "   \n"
    text = "".join(f"{rng.randrange(999)}{rng.choice(gaps)}" for _ in range(3000))
    passages = [prompt_before(text[:end]).text for end in range(2500, len(text), 7)]
    assert all(2300 < len(prompt) <= 3600 for prompt in passages)
    assert len({prompt[:50] for prompt in passages}) <= len(text) // 1200
    for line_start in range(0, len(text) - 3000, 517):
        head = text[: line_start + rng.randrange(3000)]
        assert prompt_before(head[safe_cut(line_start) :]) == prompt_before(head)
