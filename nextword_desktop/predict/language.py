"""One model, with everything that goes by its ids."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from nextword_desktop.model.ngrams import NgramModel, Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.lexicon import EXTRA_WORD_RARITY, Described, Lexicon
from nextword_desktop.predict.matching import Matcher
from nextword_desktop.predict.personal import Personal
from nextword_desktop.predict.reader import Reader
from nextword_desktop.predict.repair import Repairer
from nextword_desktop.predict.usage import Usage

# Each word further back says this much less about the language being written.
_FADING = 0.5
_RAREST = 2e-8
_LEAST_SHARE = 0.002


class Language:
    def __init__(self, path: Path) -> None:
        self.model = NgramModel(path)
        self.code = str(self.model.metadata.get("language", ""))
        self.lexicon = Lexicon(self.model)
        self.reader = Reader(self.model.tokenizer, self.lexicon)
        self.matcher = Matcher(self.lexicon)
        self.repairer = Repairer(self.lexicon, self.code)
        self.personal: Personal | None = None
        self.frequency = lru_cache(maxsize=2000)(self._frequency)

    def scores(self, tokens: list[str], document: Usage) -> Vector:
        """For every id, a number proportional to its probability after `tokens`."""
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
        if self.personal:
            scores = self.personal.mix(scores, context)
        document.mix_into(scores, context, out=scores)
        return scores

    def level(self, scores: Vector) -> float:
        """By what the context multiplies the frequency of a word that nothing is known about."""
        return scores.item(UNKNOWN_ID) / self.lexicon.unigram.item(UNKNOWN_ID)

    def is_unconfirmed_slip(self, extra: Described, document: Usage) -> bool:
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


def shares(languages: Sequence[Language], words: Sequence[str]) -> list[float]:
    """How likely each language is to be the one that `words` end in."""
    evidence = [
        sum(
            _FADING**back * math.log(language.frequency(word) + _RAREST)
            for back, word in enumerate(reversed(words))
        )
        for language in languages
    ]
    # With nothing to go by, the first language leads.
    evidence[0] += 1.0
    odds = [math.exp(each - max(evidence)) for each in evidence]
    return [max(each / sum(odds), _LEAST_SHARE) for each in odds]
