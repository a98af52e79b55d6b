"""What the neural model expects after a prompt: one pass, and rarely more to spell a word."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.neural.installed import MOST_TOKENS, TOKENIZER, Installed
from nextword_desktop.neural.network import KvCache, Network, Rows
from nextword_desktop.neural.prompt import Prompt
from nextword_desktop.neural.scoring import Scorer
from nextword_desktop.neural.tokens import Tokens

# A token is spelt out if it is this likely, and this many times likelier than the known words
# that begin with it.
_LIKELY = 0.05
_SURPRISE = 2000
_WORTH_FOLLOWING = 0.01
_WIDEST, _DEEPEST = 3, 5
_SURELY_WHOLE = 0.5
_LONGEST_PROMPT = MOST_TOKENS - _WIDEST * _DEEPEST
_CUT = 256
# Memory is the limit, and not arithmetic.
_MOST_THREADS = 4


class Forecast(NamedTuple):
    tokens: Rows
    """The probability that each comes next, less that of the `words`."""
    words: dict[str, float]
    """Spelt out to their end."""


class NeuralModel:
    """Use it from one thread at a time; its `tokens` can be used from any."""

    def __init__(self, folder: Path, share_of_cores: float = 1) -> None:
        threads = min(max(int((os.cpu_count() or 1) * share_of_cores), 1), _MOST_THREADS)
        self.installed = installed = Installed.open(folder)
        installed.verify()
        try:
            self.tokens = Tokens(folder / TOKENIZER, installed.shape.tokens)
            network = Network(installed, threads)
        except Exception as error:
            # The runtime's errors have no common base. No text of the user's is in them yet.
            raise NextwordError(f"The neural model cannot run here: {error}") from error
        # With two, neither a look at another place nor a step back over a cut costs a new reading.
        self._caches = [KvCache(network), KvCache(network)]
        self.scorer = Scorer(network, self.tokens)

    def forecast(self, prompt: Prompt, expected: Rows) -> Forecast:
        """`expected` has, for each token, how likely the known words that begin with it are."""
        return next(step for step in self.work_out(prompt, expected) if isinstance(step, Forecast))

    def work_out(self, prompt: Prompt, expected: Rows) -> Iterator[int | Forecast]:
        """As `forecast`, in short steps. Each gives the tokens left, and the last the result."""
        tokens = self.tokens.encode(prompt.text)
        excess = max(len(tokens) + 1 - _LONGEST_PROMPT, 0)
        tokens = [self.installed.shape.first_token, *tokens[-(-excess // _CUT) * _CUT :]]
        cache = self._cache_for(tokens)
        yield from cache.catch_up(tokens)
        forecast = Forecast(cache.read(tokens), {})
        likely = np.flatnonzero(forecast.tokens > _LIKELY)
        paths: dict[tuple[int, ...], float] = {
            (token,): forecast.tokens.item(token)
            for token in likely.tolist()
            if self.tokens.letters[token]
            and self.tokens.spaced[token] == prompt.spaced
            and forecast.tokens[token] > _SURPRISE * expected[token]
        }
        for _ in range(_DEEPEST):
            if paths:
                yield len(paths)
                paths = self._follow(cache, paths, forecast)
        yield forecast

    def _cache_for(self, tokens: list[int]) -> KvCache:
        recent, older = self._caches
        shared = recent.shared(tokens)
        if older.shared(tokens) > shared or len(recent.tokens) - shared > max(shared, _CUT // 4):
            self._caches.reverse()
        return self._caches[0]

    def _follow(
        self, cache: KvCache, paths: dict[tuple[int, ...], float], forecast: Forecast
    ) -> dict[tuple[int, ...], float]:
        """Move the words that end here into `forecast`, and return the longer paths."""
        best = sorted(paths, key=paths.__getitem__, reverse=True)[:_WIDEST]
        longer = {}
        for path, following in zip(best, cache.branch(best), strict=True):
            whole = float(following.sum(where=self.tokens.ends_word))
            if whole > _SURELY_WHOLE:
                chance = forecast.words[self.tokens.text(path).strip()] = paths[path] * whole
                forecast.tokens[path[0]] = max(forecast.tokens[path[0]] - chance, 0)
            for token in np.flatnonzero(following > _WORTH_FOLLOWING / paths[path]).tolist():
                if self.tokens.letters[token] and not self.tokens.spaced[token]:
                    longer[*path, token] = paths[path] * following.item(token)
        return longer
