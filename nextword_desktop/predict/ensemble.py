"""The models that are on at once, and the weight of each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.request import Request
from nextword_desktop.predict.sources.cache_model import total
from nextword_desktop.predict.sources.document import Document, DocumentSource
from nextword_desktop.predict.sources.source import Mix
from nextword_desktop.text.cursor import last_chunks
from nextword_desktop.text.tokenizer import CASE_HIDING, is_word, starts_sentence

# How far back the language being written is judged.
_RECENT_CHARACTERS = 120
_RECENT_WORDS = 6
# Each word further back says this much less about the language.
_FADING = 0.5
_RAREST = 2e-8
_LEAST_SHARE = 0.002
_LEAST_SHARE_FOR_NEURAL = 0.1
_FIRST_WEIGHT = 0.4
_LEAST_WEIGHT = 0.03
_WEIGHT_RATE = 0.04


class Component(NamedTuple):
    """What one model expects."""

    language: Language
    document: DocumentSource
    mix: Mix
    weight: float
    """Turns a score into a probability among all models."""


class Distribution(NamedTuple):
    """What word comes next, by all the models."""

    components: list[Component]
    leading: Component
    """Of the language that the text seems to be in."""
    tokens: list[str]
    """Of the sentence so far."""
    sentence_start: bool
    case_hidden: bool
    shouting: bool
    is_neural: bool

    def is_complete(self) -> bool:
        """Not if a source gave up, or if words have come since that have no score."""
        return not any(
            mix.is_provisional or len(mix.scores) != len(model.lexicon)
            for model, _, mix, _ in self.components
        )


class Ensemble:
    """Languages are weighted by the last few words, and models of one language by their record."""

    def __init__(self, models: Sequence[Language]) -> None:
        self._models = models
        codes = dict.fromkeys(model.code for model in models)
        self._groups = [[model for model in models if model.code == code] for code in codes]
        self._weights = {
            model: _FIRST_WEIGHT if place else 1.0
            for group in self._groups
            for place, model in enumerate(group)
        }

    def distribution(
        self,
        request: Request,
        document: Document,
        more: str = "",
        learned: float | None = None,
        after: str = "",
    ) -> Distribution:
        """After the request's text and `more`, perhaps with another weight for learned words.

        `after` is the text that the word has to lead into.
        """
        head, typed = request.cursor.head + more, "" if more else request.cursor.prefix
        chunks = last_chunks(head)
        shares = self._shares(head) if len(self._groups) > 1 else [1.0]
        components = []
        for group, share in zip(self._groups, shares, strict=True):
            weights = sum(map(self._weights.__getitem__, group))
            for model in group:
                source, own = document.sources[self._models.index(model)], model.context(chunks)
                reads = model.neural and share > _LEAST_SHARE_FOR_NEURAL
                text = request.above + head if reads else None
                mix = model.mix(
                    own,
                    model.tokens_after(after),
                    source,
                    typed,
                    text,
                    learned,
                    request.options.variety,
                )
                weight = share * self._weights[model] / weights / total(mix.scores)
                components.append(Component(model, source, mix, weight))
                if model is self._groups[shares.index(max(shares))][0]:
                    tokens, leading = own, components[-1]
        hidden, neural = tokens[-1] in CASE_HIDING, any(each.mix.is_neural for each in components)
        return Distribution(
            components,
            leading,
            tokens,
            starts_sentence(tokens),
            hidden,
            leading.language.is_shouting(tokens),
            neural,
        )

    def commit(self, distribution: Distribution, word: str) -> None:
        """One step of online expectation maximisation."""
        chances = {}
        for model, document, mix, weight in distribution.components:
            if model.code == distribution.leading.language.code:
                found = model.lexicon.find(word, distribution.case_hidden)
                chances[model] = weight * mix.scores.item(found) * (found != UNKNOWN_ID)
                for source in model.sources(document) if chances[model] else ():
                    source.commit(mix, found)
        if len(chances) > 1 and (chance := sum(chances.values())):
            weights = sum(map(self._weights.__getitem__, chances))
            for model, own in chances.items():
                weight = self._weights[model] / weights
                weight += _WEIGHT_RATE * (own / chance - weight)
                self._weights[model] = max(weight, _LEAST_WEIGHT)

    def _shares(self, head: str) -> list[float]:
        """How likely each language is to be the one that `head` ends in."""
        tokens = self._models[0].model.tokenizer.tokens(head[-_RECENT_CHARACTERS:])
        words = list(filter(is_word, tokens))[-_RECENT_WORDS:]
        evidence = [
            sum(
                _FADING**back * math.log(max(model.frequency(word) for model in group) + _RAREST)
                for back, word in enumerate(reversed(words))
            )
            for group in self._groups
        ]
        # With nothing to go by, the first language leads.
        evidence[0] += 1.0
        odds = [math.exp(each - max(evidence)) for each in evidence]
        return [max(each / sum(odds), _LEAST_SHARE) for each in odds]
