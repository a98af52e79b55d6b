"""From counted branches to the file's tree of contexts: smoothing, pruning and laying out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Level, Vector
from nextword_desktop.training import pruning
from nextword_desktop.training.counts import Bigrams, Census, Contexts, Tally, contexts_in, grams_in
from nextword_desktop.training.parts import NEWEST, Branch, Part
from nextword_desktop.training.pruning import Budget, Candidates, Rules
from nextword_desktop.training.smoothing import Method
from nextword_desktop.training.sorting import sorted_order, sums
from nextword_desktop.training.spill import Spill, Spilled

_Stored = list[Spilled]


@dataclass(frozen=True)
class Priced:
    """A branch that waits for the final price."""

    bigrams: _Stored
    parts: list[list[_Stored]]


@dataclass(frozen=True)
class TreeMaker:
    """Call `price` for every branch, and then `lay_out`. Both may run on several threads."""

    census: Census
    method: Method
    unigram: Vector
    rules: Rules
    budget: Budget
    spill: Spill

    def price(self, branch: Branch) -> Priced:
        bigrams = self.census.bigrams(branch)
        tokens = np.arange(branch.tokens.start, branch.tokens.stop, dtype=np.int32)
        contexts = Contexts(np.zeros_like(tokens), tokens, bigrams.previous - np.intp(tokens[0]))
        lower = self.unigram.take(bigrams.newest)
        first, probabilities = self._level(2, bigrams.tally, True, contexts, bigrams.newest, lower)
        parts = []
        for part in branch.parts if branch.order > 2 else []:
            levels = self._longer_levels(branch, part, bigrams, probabilities)
            # A context stays for as long as one that extends it does.
            for shorter, longer in reversed(list(zip([first, *levels], levels, strict=False))):
                np.maximum.at(shorter.context_prices, longer.parents, longer.context_prices)
            levels = pruning.dearer_than(self.budget.price, levels)
            for length, level in enumerate(levels, 2):
                self.budget.offer(level, pruning.context_bytes(length, branch.order))
            parts.append([list(map(self.spill.put, level)) for level in levels])
        self.budget.offer(first, pruning.context_bytes(1, branch.order))
        return Priced(list(map(self.spill.put, first)), parts)

    def _longer_levels(
        self, branch: Branch, part: Part, bigrams: Bigrams, probabilities: Vector
    ) -> list[Candidates]:
        columns = part.columns.get()
        tables = grams_in(part, columns, branch.order, self.census.counting)
        probabilities = probabilities.take(bigrams.places_of(columns[NEWEST].take(tables[0].rows)))
        levels = []
        for order, contexts in enumerate(contexts_in(columns, tables, branch.tokens.start), 3):
            grams, lower = tables[order - 2], probabilities.take(tables[order - 3].owners)
            newest = columns[NEWEST].take(grams.rows)
            level, probabilities = self._level(
                order, grams.tally, grams.real, contexts, newest, lower
            )
            levels.append(level)
        return levels

    def _level(
        self,
        order: int,
        tally: Tally,
        real: NDArray[np.bool_] | bool,
        contexts: Contexts,
        newest: NDArray[Any],
        lower: Vector,
    ) -> tuple[Candidates, Vector]:
        owners, count = contexts.of_grams, len(contexts.parents)
        values, probabilities, worths = self.method.smooth(order, tally, owners, count, lower)
        worths *= sums(owners, tally.weighted_uses, count).take(owners)
        likelihoods = (probabilities, lower)
        worths = self.rules.apply(order, worths, real, tally.uses, owners, newest, likelihoods)
        own_bytes = pruning.context_bytes(order - 1, self.census.order)
        context_prices, prices = pruning.prices_of(
            worths, owners, count, own_bytes, self.budget.price
        )
        level = Candidates(*contexts[:2], context_prices, owners, newest, values, prices)
        return level, probabilities

    def lay_out(self, branch: Priced) -> list[Level]:
        price = self.budget.price
        first = _loaded(branch.bigrams)
        numbers = pruning.numbers_of(first.context_prices > price)
        parts = [
            pruning.dearer_than(price, list(map(_loaded, part)), numbers) for part in branch.parts
        ]
        levels: list[Level] = []
        for kept in [*pruning.dearer_than(price, [first]), *_joined(parts)]:
            order = sorted_order([kept.contexts])
            contexts, newest, values = kept.contexts[order], kept.newest[order], kept.values[order]
            lower = partial(self._backed_off, levels, kept.parents[contexts], newest)
            backoffs = self.method.backoffs(contexts, values, len(kept.parents), lower)
            levels.append(Level(kept.parents, kept.oldest, backoffs, contexts, newest, values))
        return levels

    def _backed_off(
        self, levels: Sequence[Level], contexts: NDArray[Any], words: NDArray[Any]
    ) -> Vector:
        """P(word | context of the last level) in a back-off model, as pruning has left it."""
        if not levels:
            return np.asarray(self.unigram.take(words))
        level, tokens = levels[-1], np.int64(len(self.unigram))
        probabilities = self._backed_off(levels[:-1], level.parents[contexts], words)
        probabilities *= level.backoffs[contexts]
        keys = np.append(level.follower_contexts * tokens + level.followers, 1 << 62)
        wanted = contexts * tokens + words
        places = keys.searchsorted(wanted)
        found = keys[places] == wanted
        probabilities[found] = level.values[places[found]]
        return probabilities


def _loaded(stored: _Stored) -> Candidates:
    return Candidates(*(spilled.get() for spilled in stored))


def _joined(parts: Sequence[Sequence[Candidates]]) -> list[Candidates]:
    """One run of levels from those of a branch's parts, whose first ones have the same parents."""
    joined = []
    parent_offsets = [0] * len(parts)
    for pieces in zip(*parts, strict=True):
        offsets = np.cumsum([0, *(len(piece.parents) for piece in pieces[:-1])]).tolist()
        moved = [
            piece._replace(parents=piece.parents + above, contexts=piece.contexts + own)
            for piece, above, own in zip(pieces, parent_offsets, offsets, strict=True)
        ]
        joined.append(Candidates(*map(np.concatenate, zip(*moved, strict=True))))
        parent_offsets = offsets
    return joined
