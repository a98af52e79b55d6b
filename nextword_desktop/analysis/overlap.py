"""Whether a model was built from the text that it is to be measured on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.text.tokenizer import START, is_word
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource

_LINES = 300
_LEAST_WORDS = 6
_MOST_TOKENS = 40
# Fresh text has a few stock sentences too.
_MOST_KNOWN = 0.3


def refuse_seen_text(
    name: str, path: Path, sources: Sequence[TextSource], selection: Selection
) -> None:
    model = NgramModel(path)
    built_from = {(each["name"], each.get("bytes")) for each in model.metadata.get("sources", [])}
    split = model.metadata.get("split")
    # The lines that are left out at one share are left out at every smaller one.
    held_out = (
        split and selection.seed == split["seed"] and (selection.split or 0) >= split["share"]
    )
    for source in sources:
        if (source.file_name, source.size) in built_from:
            seen = not held_out
        else:
            seen = _knows_by_heart(model, replace(selection, max_lines=None).blocks(source))
        if seen:
            remedy = "Give build and evaluate the same --split, such as 0.8"
            if split:
                remedy = f"Test on the rest with --split {split['share']} --seed {split['seed']}"
            raise NextwordError(
                f"{name} was built from the text in {source}, so the figures would flatter it."
                f" {remedy}, or name another text. --allow-seen measures it all the same."
            )


def _knows_by_heart(model: NgramModel, blocks: Iterable[str]) -> bool:
    """For a copy or an excerpt, and for a model that does not record its sources' sizes."""
    # A large model of pairs has all those of many a fresh sentence.
    if model.order < 3:
        return False
    lines = (line for block in blocks for line in block.split("\n"))
    long_lines = (line for line in lines if len(line.split()) >= _LEAST_WORDS)
    known = [
        # With a tiny vocabulary every line is known, but then backwards too.
        _has_all(model, words) and not _has_all(model, words[::-1])
        for words in map(str.split, islice(long_lines, _LINES))
    ]
    return sum(known) > _MOST_KNOWN * len(known)


def _has_all(model: NgramModel, words: list[str]) -> bool:
    """Whether the model has each of the line's longest n-grams, give or take one in ten."""
    context: list[int] = []
    found = []
    for token in model.tokenizer.tokens(" ".join(words[:_MOST_TOKENS])):
        if token == START:
            context.clear()
        context.append(model.vocabulary.find(token, case_hidden=len(context) == 1))
        if is_word(token) and context[-1] >= model.vocabulary.first_word and len(context) > 2:
            found.append(model.has_ngram(context[-model.order :]))
    return len(found) >= _LEAST_WORDS - 2 and sum(found) >= 0.9 * len(found)
