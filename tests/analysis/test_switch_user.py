import json
import random

import pytest

from nextword_desktop import Predictor
from nextword_desktop.analysis.switch_user import Cost, GridUser, SwitchUser, writable
from tests.support import model_from, run


def test_the_baseline_puts_the_commonest_characters_on_the_cheapest_places():
    user = GridUser(["aaabbc"])
    user.write("aaabbc")
    # a and b share the first row; c is alone in the second, which is taken without entering it.
    assert user.cost == Cost(characters=6, steps=3 * 2 + 2 * 3 + 2, presses=11)


def test_a_message_by_hand(tmp_path):
    user = SwitchUser(Predictor(model_from(tmp_path, 50 * "We like it a lot.\n")))
    user.write("we like it a lot.")
    assert user.chosen == ["We", "like it a lot", "."]
    # The first suggestion; a phrase, which is a row of its own; the first of the second row.
    assert user.cost == Cost(characters=17, steps=2 + 1 + 3, presses=2 + 1 + 2)


@pytest.mark.parametrize("late", [0, 0.2])
def test_any_message_gets_written(tiny, late):
    rng, user = random.Random(1), SwitchUser(tiny, late)
    pieces = ["thank", "you", "very", "zq", " ", " ", " ", *".,?!'\"-(3@é"]
    characters = 0
    for _ in range(20):
        message = writable("".join(rng.choices(pieces, k=8)), "en")
        user.write(message)
        characters += len(message)
    assert user.cost.characters == characters
    assert user.cost.steps > user.cost.presses > characters / 2


def test_what_has_no_key_is_left_out():
    assert writable("  It’s 😊 Дa OK ", "en") == "it's a ok"


def test_the_command(tiny_model, tmp_path):
    text = tmp_path / "messages.txt"
    text.write_text("Thank you very much.\nWe like it\n" * 10)
    command = "evaluate", text, "--scan", "--model", tiny_model, "--allow-seen"
    exact, late = (
        json.loads(run(*command, "--json", *more).stdout) for more in ([], ["--late", 0.2])
    )
    assert (
        exact["presses_per_character"] < exact["steps_per_character"] < late["steps_per_character"]
    )
    assert exact["steps_per_character"] < exact["baseline_steps_per_character"]
    assert exact["baseline_steps_per_character"] < late["baseline_steps_per_character"]
    assert f"{exact['steps_per_character']:.2f}" in run(*command).stdout
    assert "--late must be from 0" in run(*command, "--late", "5").stderr
