"""What all sources of prediction have in common."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.matching import Initial


class Context(NamedTuple):
    """The place of the word to predict."""

    ids: list[int]
    """The tokens of the sentence so far."""
    after: list[int]
    """Its first tokens after the word."""
    case_hidden: bool
    typed: str
    """The word's letters so far. A source takes the most care over the words that they begin."""
    initial: Initial
    text: str | None
    """All the text so far; None if this language is too unlikely to be worth reading it."""
    extras_in_use: Vector
    """For each word that the model lacks, 1 if some source has it."""
    learned_weight: float | None
    """In the place of the fitted one."""
    variety: str
    """Whose spellings are wanted: US, GB, or neither's."""


class Interpolation(NamedTuple):
    """What was expected without the learned words and with them, each with its total."""

    general: Vector
    general_total: float
    own: Vector
    own_total: float
    weight: float

    def posterior(self, word: int) -> float:
        """The learned words' part in the probability of `word`."""
        ours = self.weight * self.own.item(word) / self.own_total
        both = ours + (1 - self.weight) * self.general.item(word) / self.general_total
        return ours / both if both else self.weight


class Mix(NamedTuple):
    """What the sources so far expect."""

    scores: Vector
    """For every id, a number proportional to its probability."""
    lifts: Vector | None = None
    """By what the document has multiplied each score."""
    unlisted: Mapping[str, float] = {}
    """Words that have no id, each with its share of the score of START."""
    interpolation: Interpolation | None = None
    is_neural: bool = False
    is_provisional: bool = False
    """A source gave up, and may do better when it is asked again."""


class Source(Protocol):
    def mix(self, mix: Mix, context: Context) -> Mix:
        """Add what this source expects. It may write over `mix.scores`, and change nothing else."""
        ...

    def uses(self) -> Vector | None:
        """By id, how much this source has seen each word, if it brings words of its own."""
        return None

    def commit(self, mix: Mix, word: int) -> None:
        """`word` was written where the sources expected `mix`."""
        return
