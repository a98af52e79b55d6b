import random
import re

import pytest

from nextword_desktop import NextwordError
from nextword_desktop.text import search
from nextword_desktop.text.buffer import Buffer
from nextword_desktop.text.search import Matches, Query


def replaced(text, query, replacement):
    parts = re.split("(\r\n|\n)", text)
    buffer = Buffer(parts[::2], parts[1::2])
    for change in Matches(buffer.copy(), query).replacing(replacement, "\n"):
        buffer.apply(change)
    return "".join(map(str.__add__, buffer.lines, [*buffer.ends, ""], strict=False))


@pytest.mark.parametrize(
    ("text", "query", "replacement", "result"),
    [
        ("Cat cat", Query("cat"), "x", "x x"),
        ("Cat cat", Query("cat", match_case=True), "x", "Cat x"),
        ("don don't Don's dons", Query("don", whole_word=True), "x", "x don't x's dons"),
        ("ÄPFEL", Query("äpfel"), "x", "x"),
        ("a.c abc", Query("a.c"), r"\1", r"\1 abc"),
        ("a b a\u00a0b", Query("a\u00a0b"), "x", "a b x"),
        ("a\r\nb\nc", Query("^", is_pattern=True), "> ", "> a\r\n> b\n> c"),
        ("a\r\nb\r\nc", Query(r"a\nb", is_pattern=True), "x", "x\r\nc"),
        ("a,b\r\n", Query(",", is_pattern=True), r"\n", "a\nb\r\n"),
        ("ab", Query("(a)(b)", is_pattern=True), r"\2\1", "ba"),
    ],
)
def test_replace_all(text, query, replacement, result):
    assert replaced(text, query, replacement) == result


def test_replacing_keeps_every_line_end(monkeypatch):
    monkeypatch.setattr(search, "_NEAR", 4)
    rng = random.Random(14)
    for _ in range(300):
        text = "".join(rng.choices(["a", "b", " ", "\n", "\r\n"], k=30))
        assert replaced(text, Query("a+", is_pattern=True), "xy") == re.sub("a+", "xy", text)


def test_a_runaway_expression_is_given_up(monkeypatch):
    monkeypatch.setattr(search, "MOST_SECONDS", 0.05)
    with pytest.raises(NextwordError, match="too long"):
        replaced("a" * 60 + "!", Query("(a|aa)+$", is_pattern=True), "")


def test_a_missing_group_is_named():
    with pytest.raises(NextwordError, match="Not a valid replacement"):
        replaced("a", Query("a", is_pattern=True), r"\3")
