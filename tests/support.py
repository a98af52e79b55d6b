"""Helpers for tests that are written as text with a cursor mark in it."""

import subprocess
import sys

from nextword_desktop.predict.request import Request
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.training.build import build
from nextword_desktop.training.recipe import Recipe, Source

CURSOR = "‸"


def run(*arguments, stdin=""):
    """The command line, in a process of its own."""
    command = [sys.executable, "-m", "nextword_desktop.cli", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)


def sides(marked):
    before, after = marked.split(CURSOR)
    return before, after


def answer(predictor, before, **wants):
    """With no document."""
    request = Request(Cursor.at(before), predictor.options, **wants)
    return predictor.suggest(request, predictor.new_document())


def applied(marked, edit):
    before, after = sides(marked)
    text, cursor = before + after, len(before)
    text = text[: cursor + edit.start] + edit.text + text[cursor + edit.end :]
    cursor += edit.start + len(edit.text) + edit.step
    return text[:cursor] + CURSOR + text[cursor:]


def model_from(folder, *texts, weights=None, **settings):
    """Build a model with one source for each text, and return its path."""
    sources = []
    for number, text in enumerate(texts):
        path = folder / f"source{number}.txt"
        path.write_text(text, encoding="utf-8")
        sources.append(Source(path, weights[number] if weights else 1.0))
    output = folder / "model.nwm"
    build(Recipe(tuple(sources), **settings), output)
    return output


def random_sentences(rng, count, words="the a cat dog saw ran to big red it we go home now up"):
    words = words.split()
    frequencies = [1 / rank for rank in range(1, len(words) + 1)]
    return [rng.choices(words, frequencies, k=rng.randint(1, 9)) for _ in range(count)]


def as_text(sentences):
    return "\n".join(map(" ".join, sentences))


def probabilities(model, context):
    vector = model.distribution([model.vocabulary.find(token) for token in context])
    return {model.vocabulary.form(index): value for index, value in enumerate(vector)}
