"""How likely the neural model finds each word, token by token, as far as that matters.

Words form a tree of tokens. The words under a node share its probability as the other sources
would have it, until a pass of the network tells what follows that node. A best-first search spends
a few passes on the nodes that fit the typed letters and leave the most in doubt.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.neural.prompt import Branch
from nextword_desktop.predict.lexicon import NO_IDS, Ids
from nextword_desktop.predict.matching import Initial, case_weight

if TYPE_CHECKING:
    from nextword_desktop.neural.tokens import Tokens

DEPTH = 4
"""Of a word's tokens, so many are told apart."""
# By the letters typed. Long words come within reach later, and then the first passes are known.
_PASSES = (1, 1, 2, 3, 4)
_NODES_A_PASS = 4
# Past those, only a node that leaves this much of all probability in doubt is followed.
_ALWAYS_WORTH_A_PASS, _MOST_PASSES = 0.03, 5
_CHILDREN = 8
# A node is followed if it leaves this much of the probability of what fits in doubt.
_WORTH_A_PASS = 0.01
_WORTH_A_PASS_WITHOUT_LETTERS = 0.04
# Once there is a pass, a few more nodes cost little.
_WORTH_JOINING = 1 / 3
# The part of the probability of an unknown word that a first token, and each later one, begins.
_UNKNOWN_PER_FIRST_TOKEN, _UNKNOWN_PER_LATER_TOKEN = 1e-5, 0.02
# A few words begin with a token such as a space alone, which mostly begins something else.
_NO_WORD = 0.01
# How often a token that is shorter than the typed letters is taken to go on with them.
_GOES_ON = 0.05
_LEAST_DOUBT = 0.01
_SURELY_WHOLE = 0.5

Follow = Callable[[list[Branch]], list[Vector] | None]
"""For each branch, the probability of each token to follow it. It may give up."""


class WordTree:
    """The words of a table from `Tokens.of_words`, after one pass of the network."""

    def __init__(
        self, tokens: Tokens, table: NDArray[np.uint16], priors: Vector, unknown: float, row: Vector
    ) -> None:
        """`priors` and `unknown` are by the other sources, and `row` is by the network."""
        self.tokens, self.table, self.priors, self.row = tokens, table, priors, row
        self.unknown = unknown * _UNKNOWN_PER_FIRST_TOKEN + 1e-20
        firsts = table[0].astype(np.intp)
        expected = np.where(tokens.is_letters, np.float32(self.unknown), np.float32(_NO_WORD))
        np.add.at(expected, firsts, priors)
        self.chances: Vector = (row / expected).take(firsts, mode="wrap") * priors


class _Node(NamedTuple):
    worth: float
    branch: Branch
    text: str
    chance: float
    words: Ids
    unknown: float
    """How likely the other sources find a word that begins so and that they do not know."""


class TokenSearch:
    def __init__(self, tree: WordTree, typed: str, initial: Initial) -> None:
        self._tree, self._tokens, self._typed, self._initial = tree, tree.tokens, typed, initial
        self.chances = tree.chances.copy()
        """For each word of the table."""
        self.spelt: dict[str, float] = {}
        """Words that the table lacks."""
        self._frontier: list[_Node] = []
        self._least = 0.0

    def run(self, spaced: bool, follow: Follow) -> bool:
        """Says whether `follow` never gave up."""
        tree, share = self._tree, _WORTH_A_PASS if self._typed else _WORTH_A_PASS_WITHOUT_LETTERS
        least = share * float(tree.row.take(self._tokens.fitting(self._typed, spaced)[0]).sum())
        self._least = least * _WORTH_JOINING
        root = _Node(0, (), "", 1, NO_IDS, tree.unknown)
        self._add_children(root, tree.row, tree.table[0], spaced)
        passes = _PASSES[min(len(self._typed), len(_PASSES) - 1)]
        for number in range(_MOST_PASSES):
            if number == passes:
                least = self._least = _ALWAYS_WORTH_A_PASS
            self._frontier = [node for node in self._frontier if node.worth > self._least]
            self._frontier.sort(key=lambda node: -node.worth)
            nodes, self._frontier = self._frontier[:_NODES_A_PASS], self._frontier[_NODES_A_PASS:]
            if not nodes or nodes[0].worth <= least:
                break
            if (rows := follow([node.branch for node in nodes])) is None:
                return False
            for node, row in zip(nodes, rows, strict=True):
                self._expand(node, row)
        return True

    def _expand(self, node: _Node, row: Vector) -> None:
        end, depth = self._tokens.end, len(node.branch)
        words = node.words if depth < DEPTH else NO_IDS
        node = node._replace(words=words, unknown=node.unknown * _UNKNOWN_PER_LATER_TOKEN)
        following, priors = self._tree.table[depth % DEPTH][words], self._tree.priors.take(words)
        expected = np.bincount(following, priors).take(following) + node.unknown
        self.chances[words] = node.chance * row.take(following) * priors / expected
        if row.item(end) > _SURELY_WHOLE and end not in following:
            self.spelt[node.text] = node.chance * row.item(end)
        self._add_children(node, row, following, False)

    def _add_children(
        self, node: _Node, row: Vector, following: NDArray[np.uint16], spaced: bool
    ) -> None:
        """`following` has the next token of each of the node's words."""
        covering, shorter = self._tokens.fitting(self._typed[len(node.text) :], spaced)
        covering = covering[row.take(covering) * node.chance > self._least]
        covering = covering.take(row.take(covering).argsort()[-_CHILDREN:])
        for token in (*covering.tolist(), *shorter.tolist()):
            text = node.text + self._tokens.text([token]).lstrip()
            chance, is_short = node.chance * row.item(token), len(text) < len(self._typed)
            worth = chance * case_weight(self._initial, text[0].isupper()) * _GOES_ON**is_short
            if worth <= self._least:
                continue
            places = (following == token).nonzero()[0]
            words = node.words.take(places) if node.branch else places
            if not is_short:
                priors = self._tree.priors.take(words)
                lead = float(priors.max(initial=0) / (priors.sum() + node.unknown))
                worth *= max(1 - lead, _LEAST_DOUBT)
            if worth > self._least:
                branch = (*node.branch, token)
                self._frontier.append(_Node(worth, branch, text, chance, words, node.unknown))
