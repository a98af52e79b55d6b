"""Whether a word belongs to another language, judged by the word alone.

It does if it has a letter that the language lacks, or if it is common in another shipped language
and rare in this one. So most names and slang are not foreign, nor is Spanish without accents.
"""

from functools import cache, lru_cache

import numpy as np

from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.storage import paths
from nextword_desktop.text import folding

# Probabilities of single words. A loan such as "café" is at home above the last.
_COMMON = 2e-5
_RARE = 5e-6
_AT_HOME = 5e-7
_TIMES_COMMONER = 1000


@lru_cache(maxsize=300_000)
def is_foreign(word: str, language: str = "en") -> bool:
    """Nothing is foreign to a language that has no shipped model."""
    if not (alphabet := paths.profile(language).alphabet):
        return False
    spelling = folding.spelling(word)
    if any(map(str.isalpha, set(spelling).difference(alphabet))):
        return _probability(spelling, language) < _AT_HOME
    elsewhere = _common_elsewhere(language).get(spelling)
    if elsewhere is None:
        return False
    return _probability(spelling, language) < min(elsewhere / _TIMES_COMMONER, _RARE)


@cache
def _model(language: str) -> NgramModel:
    return NgramModel(paths.shipped_model(language))


def _probability(spelling: str, language: str) -> float:
    model = _model(language)
    forms = model.vocabulary.forms_with_key(folding.key(spelling))
    return sum(float(model.unigram[id_]) for form, id_ in forms.items() if form.lower() == spelling)


@cache
def _common_elsewhere(language: str) -> dict[str, float]:
    common: dict[str, float] = {}
    for other in set(paths.shipped_languages()) - {language}:
        model = _model(other)
        for word in np.flatnonzero(model.unigram > _COMMON).tolist():
            spelling = model.vocabulary.form(word).lower()
            common[spelling] = max(common.get(spelling, 0.0), float(model.unigram[word]))
    return common
