"""How likely the neural model finds each of several ways in which a text goes on."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from itertools import accumulate

import numpy as np

from nextword_desktop.neural.network import KvCache, Network
from nextword_desktop.neural.prompt import STRAIGHT, Branch
from nextword_desktop.neural.tokens import Tokens

_MOST_TOKENS = 512


class Scorer:
    """It has a KV cache of its own, so that it never makes the predictor read anything again."""

    def __init__(self, network: Network, tokens: Tokens) -> None:
        self._cache, self._tokens = KvCache(network), tokens
        self._first = network.shape.first_token

    def scores(
        self, texts: Sequence[tuple[str, str]], tokens_at_once: int
    ) -> Generator[bool, None, list[float] | None]:
        """For each pair, the logarithm of the probability of the second text after the first.

        None if they have too many tokens, as odd characters can.
        """
        encoded = {
            text: self._tokens.encode(text.translate(STRAIGHT)) for pair in texts for text in pair
        }
        # All the texts form one tree, and the network reads each of its tokens once.
        askers: defaultdict[Branch, list[tuple[int, int]]] = defaultdict(list)
        for number, (before, after) in enumerate(texts):
            tokens, skipped = [self._first, *encoded[before], *encoded[after]], len(encoded[before])
            paths = accumulate((token,) for token in tokens[:-1])
            for place, path in enumerate(paths):
                askers[path] += [(number, tokens[place + 1])] * (place >= skipped)
        self._cache.clear()
        scores, tree = [0.0] * len(texts), list(askers)
        if len(tree) > _MOST_TOKENS:
            return None
        for first in range(0, len(tree), tokens_at_once):
            paths_now = tree[first : first + tokens_at_once]
            wanted = [place for place, path in enumerate(paths_now) if askers[path]] or [0]
            for place, row in zip(wanted, self._cache.branch(paths_now, wanted), strict=True):
                for number, token in askers[paths_now[place]]:
                    scores[number] += float(np.log(row[token] + 1e-30))
            yield True
        return scores
