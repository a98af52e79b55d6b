"""Choosing the vocabulary: which words to keep, and in which written forms."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import MOST_TOKENS, Vocabulary
from nextword_desktop.text.tokenizer import CASE_HIDING, START, is_word
from nextword_desktop.training.corpus import Corpus
from nextword_desktop.training.misspellings import misspellings
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.recipe import Recipe
from nextword_desktop.training.word_forms import missing_forms

# What a second form needs: uses where case shows, and a share of the spelling's uses.
# Small letters need more, since people leave out capitals far more often than they add them.
_FORM_USES = 3
_CAPITAL_SHARE = 0.02
_SMALL_SHARE = 0.12


def choose_vocabulary(
    corpus: Corpus, recipe: Recipe, listed: Mapping[str, float], progress: Progress
) -> Vocabulary:
    size = len(corpus.tokens)
    uses, telling = np.zeros((2, size), np.int64)
    weighted, weighted_telling = np.zeros((2, size))
    for source, stream in zip(recipe.sources, corpus.streams, strict=True):
        counts = np.bincount(stream, minlength=size)
        shown = np.bincount(stream[_case_shows(corpus, stream)], minlength=size)
        uses += counts
        telling += shown
        weighted += counts * source.weight
        weighted_telling += shown * source.weight

    spellings = defaultdict(list)
    for number, token in enumerate(corpus.tokens):
        spellings[token.lower()].append(number)
    form_uses: dict[str, float] = {}
    form_weights: dict[str, float] = {}
    for numbers in progress(spellings.values(), "Choosing words", "word"):
        spelling_uses = uses[numbers].sum()
        if spelling_uses < recipe.min_word_count:
            continue
        forms = [corpus.tokens[number] for number in numbers]
        shares = _form_shares(forms, telling[numbers], weighted_telling[numbers], uses[numbers])
        for form, share in shares.items():
            form_uses[form] = share * spelling_uses
            form_weights[form] = share * weighted[numbers].sum()
    if recipe.drop_misspellings:
        for form in misspellings(form_uses, recipe.language):
            del form_weights[form]
    commonest = sorted(form_weights, key=form_weights.__getitem__, reverse=True)
    if listed:
        commonest += missing_forms(listed, form_weights, recipe.language, recipe.listed_words)
    return Vocabulary.of(commonest[: MOST_TOKENS - 3])


def to_ids(corpus: Corpus, vocabulary: Vocabulary) -> list[NDArray[np.int32]]:
    """The corpus as vocabulary ids, found just as the predictor finds them."""
    ids = np.empty((2, len(corpus.tokens)), np.int32)
    ids[:] = [vocabulary.find(token) for token in corpus.tokens]
    for number, token in enumerate(corpus.tokens):
        if token[0].isupper():
            ids[1, number] = vocabulary.find(token, case_hidden=True)
    return [ids[_case_hidden(corpus, stream).view(np.uint8), stream] for stream in corpus.streams]


def _case_hidden(corpus: Corpus, stream: NDArray[np.int32]) -> NDArray[np.bool_]:
    hiding = np.fromiter(map(CASE_HIDING.__contains__, corpus.tokens), bool)
    return np.roll(hiding[stream], 1)


def _case_shows(corpus: Corpus, stream: NDArray[np.int32]) -> NDArray[np.bool_]:
    """Mid-sentence places, but for small letters in sentences that begin with one."""
    small = np.fromiter(map(str.islower, corpus.tokens), bool)
    small &= np.fromiter(map(is_word, corpus.tokens), bool)
    starts = np.flatnonzero(stream == corpus.tokens.index(START))
    careless = small[stream.take(starts + 1, mode="clip")]
    careless = np.repeat(careless, np.diff(starts, append=len(stream))) & small[stream]
    hidden: NDArray[np.bool_] = _case_hidden(corpus, stream) | careless
    return ~hidden


def _form_shares(
    forms: list[str], telling: NDArray[Any], weights: NDArray[Any], uses: NDArray[Any]
) -> dict[str, float]:
    """The forms of one spelling that deserve an id, with their shares of its use."""
    if not telling.any():
        # Seen only where any word has a capital. Most such words have none of their own.
        form = forms[uses.argmax()]
        ordinary = form[1:] == form[1:].lower() and form.partition("'")[0] != "I"
        return {form.lower() if ordinary else form: 1.0}
    if len(forms) == 1:
        return {forms[0]: 1.0}
    shares = weights / weights.sum()
    least = [_SMALL_SHARE if form.islower() else _CAPITAL_SHARE for form in forms]
    kept = (shares >= least) & (telling >= _FORM_USES)
    kept[shares.argmax()] = True
    return {forms[index]: shares[index] for index in np.flatnonzero(kept)}
