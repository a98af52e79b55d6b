"""The models that are on at once, and how much say each has."""

import math
from collections.abc import Sequence

from nextword_desktop.predict.language import Language
from nextword_desktop.predict.ranking import Outlook, Situation
from nextword_desktop.predict.sources.cache_model import CacheModel, total
from nextword_desktop.text import case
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
_FIRST_STANDING = 0.4
_LEAST_STANDING = 0.03
_STANDING_RATE = 0.04


class Ensemble:
    """Languages share by the last few words. Models of one language share by their record."""

    def __init__(self, models: Sequence[Language]) -> None:
        self._models = models
        codes = dict.fromkeys(model.code for model in models)
        self._teams = [[model for model in models if model.code == code] for code in codes]
        self._standing = {
            model: _FIRST_STANDING if place else 1.0
            for team in self._teams
            for place, model in enumerate(team)
        }

    def size_up(
        self, head: str, above: str, usages: Sequence[CacheModel], trust: float | None = None
    ) -> Situation:
        chunks = last_chunks(head)
        shares = self._shares(head) if len(self._teams) > 1 else [1.0]
        outlooks = []
        for team, share in zip(self._teams, shares, strict=True):
            standings = sum(map(self._standing.__getitem__, team))
            for model in team:
                usage, own_tokens = usages[self._models.index(model)], model.context(chunks)
                reads = model.neural and share > _LEAST_SHARE_FOR_NEURAL
                mix = model.mix(own_tokens, usage, above + head if reads else None, trust)
                weight = share * self._standing[model] / standings / total(mix.scores)
                outlooks.append(Outlook(model, usage, mix, weight))
                if model is team[0] and team is self._teams[shares.index(max(shares))]:
                    tokens, leading = own_tokens, outlooks[-1]
        shouting = len(tokens) > 2 and all(
            is_word(token) and case.is_shouted(token) for token in tokens[-2:]
        )
        hidden = tokens[-1] in CASE_HIDING
        return Situation(outlooks, leading, starts_sentence(tokens), hidden, shouting)

    def observe(self, situation: Situation, word: str) -> None:
        """`situation` was followed by `word`: one step of online expectation maximisation."""
        chances = {}
        for model, _, mix, weight in situation.outlooks:
            if model.code == situation.leading.language.code:
                found = model.lexicon.id_of(word, situation.case_hidden)
                chances[model] = weight * mix.scores.item(found) if found < len(mix.scores) else 0
                if model.personal and mix.rivals:
                    model.personal.observe(mix.rivals, found)
        if len(chances) > 1 and (chance := sum(chances.values())):
            standings = sum(map(self._standing.__getitem__, chances))
            for model, own in chances.items():
                standing = self._standing[model] / standings
                standing += _STANDING_RATE * (own / chance - standing)
                self._standing[model] = max(standing, _LEAST_STANDING)

    def _shares(self, head: str) -> list[float]:
        """How likely each language is to be the one that `head` ends in."""
        tokens = self._models[0].model.tokenizer.tokens(head[-_RECENT_CHARACTERS:])
        words = list(filter(is_word, tokens))[-_RECENT_WORDS:]
        evidence = [
            sum(
                _FADING**back * math.log(max(model.frequency(word) for model in team) + _RAREST)
                for back, word in enumerate(reversed(words))
            )
            for team in self._teams
        ]
        # With nothing to go by, the first language leads.
        evidence[0] += 1.0
        odds = [math.exp(each - max(evidence)) for each in evidence]
        return [max(each / sum(odds), _LEAST_SHARE) for each in odds]
