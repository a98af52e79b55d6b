"""What the neural model expects after a prompt, from all of it or in a hurry from its end."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from nextword_desktop.errors import NextwordError
from nextword_desktop.neural.installed import MOST_TOKENS, TOKENIZER, Installed
from nextword_desktop.neural.network import MOST_BRANCHES, KvCache, Network, Rows
from nextword_desktop.neural.prompt import Branch, Prompt
from nextword_desktop.neural.scoring import Scorer
from nextword_desktop.neural.tokens import Tokens

_LONGEST_TEXT = MOST_TOKENS - MOST_BRANCHES
# The difference lets a cache go on with its text while the other reads from a later start.
_LONGEST_PROMPT = _LONGEST_TEXT - 96
_CUT = 256
_PIECE, _PIECE_IN_THE_BACKGROUND = 24, 8
# Memory is the limit, and not arithmetic.
_MOST_THREADS = 4


def threads_for(share_of_cores: float) -> int:
    return min(max(int((os.process_cpu_count() or 1) * share_of_cores), 1), _MOST_THREADS)


class Plan(NamedTuple):
    """A text that ends as a prompt does, and the cache that is to read it."""

    cache: KvCache
    tokens: list[int]

    @property
    def unread(self) -> int:
        return len(self.tokens) - self.cache.shared(self.tokens)


class NeuralModel:
    """Use it from one thread at a time; `tokens` and `interrupt` can be used from any."""

    def __init__(self, folder: Path, share_of_cores: float = 1) -> None:
        self.installed = installed = Installed.open(folder)
        installed.verify()
        try:
            self.tokens = Tokens(folder / TOKENIZER, installed.shape.tokens)
            network = Network(installed, threads_for(share_of_cores))
        except Exception as error:
            # The runtime's errors have no common base. No text of the user's is in them yet.
            raise NextwordError(f"The neural model cannot run here: {error}") from error
        self._run_options = onnxruntime.RunOptions()
        self._run_options.log_severity_level = 4
        # With two, one can answer while the other reads, or keep a place that was left.
        self._caches = [KvCache(network, self._run_options) for _ in range(2)]
        self.backlog: Plan | None = None
        """The whole of the last prompt, if only its end has been read."""
        self.scorer = Scorer(network, self.tokens)

    @property
    def is_interrupted(self) -> bool:
        return bool(self._run_options.terminate)

    def interrupt(self) -> None:
        """Until `resume`, reading raises the runtime's error at once."""
        self._run_options.terminate = True

    def resume(self) -> None:
        self._run_options.terminate = False

    def forecast(self, prompt: Prompt, branches: list[Branch]) -> list[Rows]:
        """For each branch, the probability of each token to follow it.

        The empty branch is asked for alone. After another, `tokens.end` stands for all tokens
        that end a word.
        """
        # Whoever waits has no use for two long texts, which would only take memory.
        plan = self._whole(prompt, longest_second=_CUT)
        while plan.unread > _PIECE:
            plan.cache.read_on(plan.tokens, _PIECE)
        return self.carry_out(plan, branches)

    def hurry(self, prompt: Prompt, affordable: int) -> Plan:
        """A plan with at most so many unread tokens. What it leaves out becomes the backlog."""
        whole, self.backlog = self._whole(prompt, _LONGEST_PROMPT), None
        if whole.unread <= affordable:
            return whole
        other = self._caches[1]
        plans = [Plan(cache, cache.continued(whole.tokens)) for cache in (other, whole.cache)]
        plans.append(Plan(other, [whole.tokens[0], *whole.tokens[1 - affordable :]]))
        plan = next(
            plan
            for plan in plans
            if plan.unread <= affordable and len(plan.tokens) <= _LONGEST_TEXT
        )
        self.backlog = Plan(other, whole.tokens) if plan.cache is whole.cache else whole
        return plan

    def carry_out(self, plan: Plan, branches: list[Branch]) -> list[Rows]:
        if branches == [()]:
            return [plan.cache.read(plan.tokens)]
        if plan.unread:
            plan.cache.read(plan.tokens)
        rows = plan.cache.follow(plan.tokens, branches)
        rows[:, self.tokens.end] = np.einsum("ij,j->i", rows, self.tokens.ends_word)
        return list(rows)

    def read_backlog(self) -> None:
        """A little more of it."""
        if plan := self.backlog:
            plan.cache.read_on(plan.tokens, _PIECE_IN_THE_BACKGROUND)
            self.backlog = plan if plan.unread else None

    def _whole(self, prompt: Prompt, longest_second: int) -> Plan:
        """Its cache becomes the first. A prompt of up to so many tokens spares the last text."""
        tokens = self.tokens.encode(prompt.text)
        excess = max(len(tokens) + 1 - _LONGEST_PROMPT, 0)
        tokens = [self.installed.shape.first_token, *tokens[-(-excess // _CUT) * _CUT :]]
        recent, older = self._caches
        shared = recent.shared(tokens)
        is_other_text = len(recent.tokens) - shared > max(shared, _CUT // 4)
        if older.shared(tokens) > shared or (is_other_text and len(tokens) <= longest_second):
            self._caches.reverse()
        return Plan(self._caches[0], tokens)
