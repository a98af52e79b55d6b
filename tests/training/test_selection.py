import argparse

import pytest

from nextword_desktop.cli.input_options import add_input_options, selection_from
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import decoding
from nextword_desktop.training.cleaning import STEPS, Cleaning
from nextword_desktop.training.foreign import is_foreign
from nextword_desktop.training.sources import find_sources

LINES = [f"line number {number}" for number in range(5000)]


def selection(arguments, part="train"):
    parser = argparse.ArgumentParser()
    add_input_options(parser, part)
    return selection_from(parser.parse_args(arguments.split()))


@pytest.fixture
def source_of(tmp_path):
    def source_of(lines, end="\n"):
        (tmp_path / "text.txt").write_bytes(end.join(lines).encode())
        return find_sources([tmp_path / "text.txt"])[0]

    return source_of


@pytest.fixture
def chosen(source_of):
    def chosen(arguments, part="train", lines=LINES, end="\n"):
        return "".join(selection(arguments, part).blocks(source_of(lines, end))).splitlines()

    return chosen


def test_the_default_keeps_everything(chosen):
    assert chosen("", lines=["a", "", "a"]) == ["a", "", "a"]


def test_every_nth_line(chosen):
    assert chosen("--every 7") == LINES[::7]


@pytest.mark.parametrize(("arguments", "slack"), [("--sample 0.1", 70), ("--max-lines 500", 0)])
def test_samples_are_seeded_ordered_and_from_all_over(chosen, arguments, slack):
    lines = chosen(arguments)
    assert len(lines) == pytest.approx(500, abs=slack)
    assert lines == chosen(arguments) != chosen(arguments + " --seed 1")
    places = [int(line.split()[-1]) for line in lines]
    assert places == sorted(set(places))
    assert sum(places) / len(places) == pytest.approx(2500, abs=250)


def test_a_cap_above_the_size_keeps_all(chosen):
    assert chosen("--max-lines 99999999999999999999") == LINES


def test_blocks_line_ends_and_blank_lines_change_no_choice(chosen, monkeypatch):
    arguments = "--every 3 --sample 0.7 --max-lines 900 --split 0.8 --clean duplicates"
    expected = chosen(arguments, lines=LINES * 2)
    monkeypatch.setattr(decoding, "BLOCK", 999)
    assert chosen(arguments, lines=LINES * 2, end="\r\n \r\n") == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_split_parts_the_sample_and_keeps_copies_together(chosen, seed):
    sample = f"--max-lines 8000 --seed {seed}"
    train, test = (chosen(f"{sample} --split 0.8", part, LINES * 2) for part in ("train", "test"))
    assert not set(train) & set(test)
    assert sorted(train + test) == sorted(chosen(sample, "all", LINES * 2))
    assert len(test) == pytest.approx(1600, abs=150)
    assert chosen(f"--split 0.8 --seed {seed}") != chosen(f"--split 0.8 --seed {seed + 1}")


def test_invisible_differences_move_no_line_to_the_other_side(chosen):
    lines = [f"café {line}" for line in LINES[:200]]
    recoded = [line.replace("é ", "e\u0301\u00a0") + " " for line in lines]
    places = [
        [line.split()[-1] for line in chosen("--split 0.5", lines=each)]
        for each in (lines, recoded)
    ]
    assert places[0] == places[1]
    assert chosen("--clean duplicates", lines=lines + recoded) == lines


def test_duplicates_go_after_cleaning_and_across_blocks(chosen):
    lines = [*LINES, "RT @ann: " + LINES[0], "RT", *LINES]
    assert chosen("--clean duplicates,retweets", lines=lines) == LINES


@pytest.mark.parametrize(
    "arguments",
    [
        *("--sample 0", "--sample 10", "--sample nan", "--every 0", "--max-lines 0"),
        *("--split 80", "--split 1", "--seed -1", "--clean typos"),
    ],
)
def test_bad_options_are_refused(arguments):
    with pytest.raises(NextwordError, match=arguments.split()[1]):
        selection(arguments)


def test_all_steps_and_a_locale():
    assert selection("--clean all --language de_DE").cleaning == Cleaning(frozenset(STEPS), "de")


@pytest.mark.parametrize(
    ("step", "before", "after"),
    [
        ("retweets", "RT @ann: so true", "so true"),
        ("retweets", "Thanks! RT : good news", "Thanks! good news"),
        ("retweets", "rt @ann hi", "hi"),
        ("retweets", "ART and RT-PCR at Mt Hood, rt 66", "ART and RT-PCR at Mt Hood, rt 66"),
        ("profanity", "Oh SHIT, Scunthorpe lost", "Oh *, Scunthorpe lost"),
        ("foreign", "the café said привет nicht 你好", "the café said * * *"),
        (
            "contractions",
            "I can't, he won’t. They're Bob's",
            "I cannot, he will not. They are Bob's",
        ),
        ("contractions", "It's DON'T I'm I'd", "It is DO NOT I am I would"),
        ("contractions", "Let’s WON’T I’M shouldn't've", "Let us WILL NOT I AM should not have"),
        ("contractions", "five o'clock", "five o'clock"),
        ("accents", "“Café” Straße, Łódź… it’s мой", '"Cafe" Strasse, Lodz... it\'s мой'),
    ],
)
def test_cleaning_steps(step, before, after):
    assert Cleaning(frozenset({step})).line(before) == after


@pytest.mark.parametrize(
    ("language", "own", "foreign"),
    [
        ("en", "the die war hat Obama lol don’t café nun ½", "und nicht että это mañana"),
        ("de", "und Straße die Computer in", "because would että это"),
        ("ru", "это Ёлка", "because nicht"),
    ],
)
def test_foreign_words(language, own, foreign):
    words = f"{own} {foreign}".split()
    assert [word for word in words if is_foreign(word, language)] == foreign.split()


def test_examples_show_changed_lines_first(source_of):
    source = source_of(["plain", "I can't", "other"])
    examples = selection("--clean all").examples(source, 2)
    assert examples == [("I can't", "I cannot"), ("plain", "plain")]
