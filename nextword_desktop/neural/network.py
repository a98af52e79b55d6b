"""Runs the converted graph, and keeps what it has read so that only new tokens cost time."""

import math
import mmap
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from nextword_desktop.neural.installed import BLOCK, GRAPH, MOST_TOKENS, WEIGHTS, ZERO, Installed
from nextword_desktop.neural.prompt import Branch

Rows = NDArray[np.float32]

MOST_BRANCHES = 32
_UNSEEN = np.float32(-1e9)
# A cut can change a text's first token, so texts are matched by these places.
_ANCHOR = slice(2, 10)


def open_session(graph: Path | bytes, threads: int) -> onnxruntime.InferenceSession:
    # On Windows it ignores the environment's switch.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The graph is already as the optimiser would leave it.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Network:
    def __init__(self, installed: Installed, threads: int) -> None:
        self.shape = installed.shape
        self.session = open_session(installed.folder / GRAPH, threads)
        # Read and not mapped, or the whole matrix would soon be in memory a second time.
        self._weights = (installed.folder / WEIGHTS).open("rb", buffering=0)
        weakref.finalize(self, self._weights.close)

    def embedding(self, token: int) -> Rows:
        width = self.shape.width
        blocks = width // BLOCK
        self._weights.seek(token * width)
        codes = np.frombuffer(self._weights.read(width), np.uint8).astype(np.float32)
        self._weights.seek(self.shape.scales_at + 4 * token * blocks)
        scales = np.frombuffer(self._weights.read(4 * blocks), np.float32)
        return (codes - ZERO) * scales.repeat(BLOCK)


class KvCache:
    """The network's memory of one text, and of the branches that have been tried at its end."""

    def __init__(self, network: Network, options: onnxruntime.RunOptions | None = None) -> None:
        self._network, self._options = network, options
        self.tokens: list[int] = []
        self._branches: dict[Branch, Rows] = {}
        """For each, what it may attend to."""
        shape = network.shape
        size = shape.layers, 2, 1, shape.cache_heads, MOST_TOKENS, shape.head_size
        # Unlike numpy's own, this memory is only taken page by page as the text grows.
        self._cache = np.frombuffer(mmap.mmap(-1, 4 * math.prod(size)), np.float32).reshape(size)
        self._binding = network.session.io_binding()
        for layer, pair in enumerate(self._cache):
            for kind, array in zip(("keys", "values"), pair, strict=True):
                # The same memory goes in and comes out, so the runtime only appends.
                value = onnxruntime.OrtValue.ortvalue_from_numpy(array)
                self._binding.bind_ortvalue_input(f"{kind}{layer}", value)
                self._binding.bind_ortvalue_output(f"new_{kind}{layer}", value)

    def shared(self, tokens: Sequence[int]) -> int:
        """How many of `tokens` have been read already."""
        pairs = enumerate(zip(self.tokens, tokens, strict=False))
        differing = (place for place, (ours, theirs) in pairs if ours != theirs)
        return next(differing, min(len(tokens), len(self.tokens)))

    def continued(self, tokens: list[int]) -> list[int]:
        """`tokens` from where this cache's text starts, if that is an earlier or a later place."""
        ours, theirs = ("".join(map(chr, each)) for each in (self.tokens, tokens))
        if min(len(ours), len(theirs)) >= _ANCHOR.stop:
            if (place := ours.find(theirs[_ANCHOR])) > 0:
                return self.tokens[:place] + tokens[_ANCHOR.start :]
            if (place := theirs.rfind(ours[_ANCHOR])) > 0:
                return self.tokens[: _ANCHOR.start] + tokens[place:]
        return tokens

    def read_on(self, tokens: list[int], count: int) -> None:
        self.read(tokens[: self.shared(tokens) + count])

    def read(self, tokens: list[int]) -> Rows:
        """The probability of each token to come next."""
        known = min(self.shared(tokens), len(tokens) - 1)
        self.tokens, self._branches = tokens[:known], {}
        hidden = np.zeros((len(tokens) - known, len(tokens)), np.float32)
        rows = self._run(tokens[known:], range(known, len(tokens)), hidden, [len(hidden) - 1])
        self.tokens = tokens
        probabilities: Rows = rows[0]
        return probabilities

    def follow(self, tokens: list[int], branches: list[Branch]) -> Rows:
        """What comes after each branch, if it comes after `tokens`, which have been read."""
        steps = list(dict.fromkeys(each[: at + 1] for each in branches for at in range(len(each))))
        is_full = len(self._branches) + len(steps) > MOST_BRANCHES
        if is_full or self.tokens != tokens or not self._branches.keys().isdisjoint(branches):
            self.tokens, self._branches = tokens, {}
        steps = [each for each in steps if each not in self._branches]
        return self.branch(steps, list(map(steps.index, branches)))

    def branch(self, new: list[Branch], wanted: Sequence[int] | None = None) -> Rows:
        """What follows each wanted branch. All of a branch but its last token came before."""
        start, branches = len(self.tokens), dict(self._branches)
        first = start + len(branches)
        hidden = np.full((len(new), first + len(new)), _UNSEEN)
        for number, (branch, row) in enumerate(zip(new, hidden, strict=True)):
            earlier = branches[branch[:-1]] if branch[1:] else np.zeros(start, np.float32)
            row[: len(earlier)], row[first + number] = earlier, 0
            branches[branch] = row[: first + number + 1]
        positions = [start + len(branch) - 1 for branch in new]
        ends = [branch[-1] for branch in new]
        rows = self._run(ends, positions, hidden, wanted or range(len(new)))
        self._branches = branches
        return rows

    def clear(self) -> None:
        self.tokens, self._branches = [], {}

    def _run(
        self, tokens: list[int], positions: Sequence[int], hidden: Rows, wanted: Sequence[int]
    ) -> Rows:
        length = hidden.shape[1]
        logits = np.empty((1, len(wanted), self._network.shape.tokens), np.float32)
        inputs = {
            "embeddings": np.array([list(map(self._network.embedding, tokens))]),
            "positions": np.array([positions], np.int64),
            "hidden": hidden[None, None],
            "wanted": np.array(wanted, np.int64),
            "last": np.array([length - 1], np.int32),
            "length": np.array(length, np.int32),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        output = onnxruntime.OrtValue.ortvalue_from_numpy(logits)
        self._binding.bind_ortvalue_output("logits", output)
        self._network.session.run_with_iobinding(self._binding, self._options)
        rows: Rows = logits[0]
        rows -= rows.max(axis=1, keepdims=True)
        np.exp(rows, out=rows)
        rows /= rows.sum(axis=1, keepdims=True)
        return rows
