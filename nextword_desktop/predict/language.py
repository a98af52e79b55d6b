"""One model, with everything that goes by its ids."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_desktop.model.ngrams import NgramModel, Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.neural.prompt import prompt_before
from nextword_desktop.predict.encoder import Reader
from nextword_desktop.predict.lexicon import EXTRA_WORD_RARITY, Described, Lexicon
from nextword_desktop.predict.matching import Matcher
from nextword_desktop.predict.sources.cache_model import CacheModel
from nextword_desktop.predict.sources.learned import Personal, Rivals
from nextword_desktop.predict.sources.neural import NeuralSource
from nextword_desktop.predict.typos.repair import Repairer
from nextword_desktop.text.tokenizer import CASE_HIDING


class Mix(NamedTuple):
    scores: Vector
    """For every id, a number proportional to its probability."""
    rivals: Rivals | None
    is_neural: bool
    lacks_neural: bool = False
    """The neural model was asked, and gave up."""


class Language:
    def __init__(self, path: Path) -> None:
        self.model = NgramModel(path)
        self.code = str(self.model.metadata.get("language", ""))
        self.context = self.model.tokenizer.context
        self.lexicon = Lexicon(self.model)
        self.reader = Reader(self.model.tokenizer, self.lexicon)
        self.matcher = Matcher(self.lexicon)
        self.repairer = Repairer(self.lexicon, self.code)
        self.personal: Personal | None = None
        self.neural: NeuralSource | None = None
        self.frequency = lru_cache(maxsize=2000)(self._frequency)

    def mix(
        self, tokens: list[str], document: CacheModel, head: str | None, trust: float | None
    ) -> Mix:
        """All sources after `tokens`. `head` is the same text and more, for the neural model."""
        lexicon = self.lexicon
        context = lexicon.ids(tokens)
        lexicon.update_columns()
        scores = np.empty(len(lexicon), np.float32)
        self.model.distribution(list(map(lexicon.model_id, context)), out=scores[: lexicon.known])
        # An extra word is due where an unknown one is, for as long as some source has it.
        present = document.uses()[lexicon.known :] > 0
        if self.personal:
            present |= self.personal.uses()[lexicon.known :] > 0
        each = EXTRA_WORD_RARITY * self.level(scores)
        np.multiply(present, np.float32(each), out=scores[lexicon.known :])
        rivals = None
        if self.neural and head is not None:
            lifted = np.empty_like(scores)
            document.mix_into(scores, context, out=lifted)
            hidden = tokens[-1] in CASE_HIDING
            mixed = self.neural.mix(
                lifted, document.lifts(), lexicon, prompt_before(head), case_hidden=hidden
            )
            if mixed is not None:
                if self.personal:
                    mixed, rivals = self.personal.mix(mixed, context, trust)
                return Mix(mixed, rivals, is_neural=True)
        if self.personal:
            scores, rivals = self.personal.mix(scores, context, trust)
        document.mix_into(scores, context, out=scores)
        return Mix(scores, rivals, is_neural=False, lacks_neural=head is not None)

    def level(self, scores: Vector) -> float:
        """By what the context multiplies the frequency of a word that nothing is known about."""
        return scores.item(UNKNOWN_ID) / self.lexicon.unigram.item(UNKNOWN_ID)

    def is_unconfirmed_slip(self, extra: Described, document: CacheModel) -> bool:
        """A likely slip needs two uses. The document's may be the very ones that were learned."""
        sources = [document.uses(), *([self.personal.times_used()] if self.personal else [])]
        uses = max(sum(map(source.item, (extra.word, *extra.twins))) for source in sources)
        return uses < 2 and self.repairer.is_likely_slip(extra.word)

    def _frequency(self, word: str) -> float:
        """Of all its forms, and only as it is spelt: "für" is no use of "fur"."""
        vocabulary = self.lexicon.vocabulary
        found = vocabulary.find(word)
        if found == UNKNOWN_ID:
            return 0.0
        spelt_so = vocabulary.form(found).lower() == word.lower()
        return sum(map(self.model.unigram.item, vocabulary.twins(found))) * (
            1 if spelt_so else 0.02
        )
