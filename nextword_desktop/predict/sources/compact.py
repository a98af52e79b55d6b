"""The n-gram model as the first source."""

import numpy as np

from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.predict.lexicon import EXTRA_WORD_RARITY, Lexicon
from nextword_desktop.predict.sources.source import Context, Mix, Source


class CompactSource(Source):
    def __init__(self, model: NgramModel, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon

    def mix(self, mix: Mix, context: Context) -> Mix:
        lexicon, scores = self._lexicon, mix.scores
        ids = list(map(lexicon.model_id, context.ids))
        self._model.distribution(ids, out=scores[: lexicon.known])
        # An extra word is due where an unknown one is.
        each = np.float32(EXTRA_WORD_RARITY * lexicon.level(scores))
        np.multiply(context.extras_in_use, each, out=scores[lexicon.known :])
        return mix
