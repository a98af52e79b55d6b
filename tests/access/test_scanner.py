import random

import pytest

from nextword_desktop.access.layouts import LIKELY, Shape, layout
from nextword_desktop.access.scanner import Scanner, cheapest_first
from nextword_desktop.access.ways import NAMES, changes_for, starting_with, way_of
from nextword_desktop.storage.settings import Settings


def play(moves, rows=("abc", "", "de", "f"), **rounds):
    """A dot is a step and P a press. It returns what is lit after each, or chosen in capitals."""
    scanner, seen = Scanner(**rounds), []
    scanner.start(rows)
    for move in moves:
        chosen = scanner.step() if move == "." else scanner.press()
        lit = "-" if scanner.is_resting else "".join(scanner.lit)
        seen.append(chosen.upper() if chosen else lit)
    return " ".join(seen)


@pytest.mark.parametrize(
    ("moves", "rounds", "seen"),
    [
        ("...", {}, "de f abc"),
        (".P.P.", {}, "de d e E de"),
        ("..P", {}, "de f F"),
        (".P..", {}, "de d e abc"),
        (".P....", {"row_rounds": 2}, "de d e d e abc"),
        ("....PP", {"rest_rounds": 1}, "de f - - abc a"),
        ("...P......", {"rest_rounds": 2}, "de f abc a b c abc de f abc"),
    ],
)
def test_steps_and_presses(moves, rounds, seen):
    assert play(moves, **rounds) == seen


def test_a_single_row_needs_no_press_to_enter_it_and_no_rows_do_no_harm():
    assert play(".P", ["abc"]) == "b B"
    assert play(".P", []) == " "


def test_a_target_costs_its_row_plus_its_column():
    rng = random.Random(1)
    for _ in range(200):
        lengths = [rng.randint(2, 7) for _ in range(rng.randint(2, 7))]
        wanted, scanner, steps = rng.choice(cheapest_first(lengths)), Scanner(), 1
        scanner.start([[(row, at) for at in range(n)] for row, n in enumerate(lengths)])
        while (scanner.press() if wanted in scanner.lit else scanner.step()) != wanted:
            steps += 1
        assert steps == sum(wanted) + 2


@pytest.mark.parametrize("code", ["en", "de", "fi", "ru"])
def test_only_the_likeliest_keys_ever_change(code):
    page = layout(code, Shape.SCAN)
    usual, now = page.names(""), page.names("q.")
    assert (now[0][:2], now[1][0], usual[2:]) == (["q", "."], page.commonest[0], now[2:])
    assert LIKELY not in usual[0] + usual[1]
    assert len(set(now[0] + now[1])) == 13


@pytest.mark.parametrize("way", NAMES)
def test_each_way_but_the_keyboard_starts_with_five_words_that_do_not_come_again(way):
    settings = starting_with(way)
    expected = (3, False) if way == "keyboard" else (5, True)
    assert (way_of(settings), settings.suggestion_count, settings.skip_passed_over) == (
        way,
        *expected,
    )


def test_the_same_way_again_keeps_what_was_adjusted_but_turns_its_aid_on():
    changes = changes_for("dwell", Settings(access="dwell", suggestion_count=7))
    assert (changes["dwell"], "suggestion_count" in changes) == (True, False)
