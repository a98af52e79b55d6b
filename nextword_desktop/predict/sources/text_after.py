"""The words after the cursor, as evidence for a word that is missing before them.

They may go on from that word, or be old text that has nothing to do with it. The two are weighed by
how well they explain those words, so that old text leaves the scores almost as they were.
"""

from functools import lru_cache

import numpy as np

from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.matching import Matcher
from nextword_desktop.predict.sources.source import Context, Mix, Source

TOKENS = 3
_CANDIDATES = 30
# The odds that the text after the cursor does not go on from the word.
_UNRELATED = 0.4
# How well a word is taken to fit if it is not among the candidates, or begins no stored pair.
_UNLIKELY_FIT, _UNSEEN_PAIR = 0.1, 0.3


class TextAfterSource(Source):
    def __init__(self, model: NgramModel, lexicon: Lexicon, matcher: Matcher) -> None:
        self._model, self._lexicon, self._matcher = model, lexicon, matcher
        self._lifts = lru_cache(maxsize=1)(lambda token: model.lifts_before(token) + _UNSEEN_PAIR)

    def mix(self, mix: Mix, context: Context) -> Mix:
        if not context.after:
            return mix
        lexicon, scores = self._lexicon, mix.scores
        before, after = (list(map(lexicon.model_id, ids)) for ids in (context.ids, context.after))
        rough = scores.copy()
        rough[: lexicon.known] *= self._lifts(after[0])
        words = self._matcher.completions(rough, context.typed, context.initial).best(_CANDIDATES)
        # Unrelated text begins a sentence, or goes on from some word or other.
        starts = [[START_ID], [UNKNOWN_ID]]
        starts += ([*before, lexicon.model_id(word)] for word in words.tolist())
        contexts = [start + after[:at] for start in starts for at in range(len(after))]
        chances = self._model.probabilities(contexts, [[token] for token in after] * len(starts))
        fits = np.reshape(chances, (len(starts), -1)).prod(axis=1)
        fits = fits[2:] / (fits[:2].mean() + 1e-30)
        scores[words] *= (fits + _UNRELATED) / (_UNLIKELY_FIT + _UNRELATED)
        return mix
