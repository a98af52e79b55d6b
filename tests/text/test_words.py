import random

import pytest

from nextword_desktop.text import words
from nextword_desktop.text.buffer import Buffer, Place
from nextword_desktop.text.words import count_words, word_at, words_added


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("late—very", 2),
        ("late — very", 2),
        ("late...very/soon", 3),
        ("don't don’t", 2),
        ("“Fred", 1),
        ("* * * :D 😊", 0),
        ("3,5 km at 10:30, e.g. anna@example.org https://example.org/a-b", 7),
        ("cafe\u0301 дом", 2),
        ("x" * 400, 1),
    ],
)
def test_counting(text, count):
    assert count_words(text) == count


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("la‸te—very", "late"),
        ("late‸—very", "late"),
        ("late—‸very", "very"),
        ("I don'‸t", "don't"),
        ("‸“Fred", "“"),
        ("“‸Fred”", "Fred"),
        ("to anna@ex‸ample.org.", "anna@example.org"),
        ("a  ‸  b", "    "),
        ("  ‸  ", "    "),
        ("‸", ""),
    ],
)
def test_the_word_at_a_place(marked, word):
    line = marked.replace("‸", "")
    assert line[slice(*word_at(line, marked.index("‸")))] == word


def test_an_edit_corrects_the_count_exactly():
    rng = random.Random(5)
    parts = ["a", "don't", "—", " ", " ", "\n", "1.", "\u00ad", "@", "b-" * 80, "\u00a0", "\x1c"]
    buffer, total = Buffer([""], []), 0
    for _ in range(1500):
        line = rng.randrange(len(buffer.lines))
        start = Place(line, rng.randint(0, len(buffer.lines[line])))
        end = max(start, buffer.clamp(Place(line + (rng.random() < 0.2), start.column + 9)))
        change = buffer.change(start, end, "".join(rng.choices(parts, k=rng.randint(0, 3))))
        total += words_added(change, buffer.apply(change)[0])
        if rng.random() < 0.1:
            assert total == count_words("\n".join(buffer.lines))


@pytest.mark.parametrize("unit", ["a", "ab, "])
def test_a_key_in_a_long_line_counts_only_its_surroundings(monkeypatch, unit):
    read = []
    monkeypatch.setattr(words, "count_words", lambda text: read.append(len(text)) or 0)
    buffer = Buffer([unit * 50_000], [])
    change = buffer.change(Place(0, 25_000), Place(0, 25_000), "x")
    words_added(change, buffer.apply(change)[0])
    assert 0 < max(read) < 1000
