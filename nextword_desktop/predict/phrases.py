"""Whole phrases: the likeliest word, again and again, for as long as all are likely together."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from nextword_desktop.predict.habit import Habit
from nextword_desktop.predict.ranking import Ranking, Situation

FEWEST_WORDS, MOST_WORDS = 2, 6
# By whether the neural model has a part. Both make about two phrases in three wholly right.
_CONFIDENCE = {True: 0.5, False: 0.7}


class Phrase(NamedTuple):
    words: tuple[str, ...] = ()
    """The first one is the word being typed, if one is begun."""
    probability: float = 0.0


def grow(
    situation: Situation,
    situation_after: Callable[[str, float | None], Situation],
    typed: str,
    blocks: Callable[[str], bool],
    habit: Habit,
    confidence: float | None,
) -> Iterator[Phrase]:
    """Ever longer phrases. `situation_after` is given the words so far, and a trust in learning."""
    confidence = confidence or _CONFIDENCE[situation.is_neural()]
    words: tuple[str, ...] = ()
    probability, finished = 1.0, 0
    while not situation.lacks_neural():
        prefix = "" if words else typed
        ranking = Ranking(situation, prefix, 1, blocks)
        ranking.add_completions(prefix)
        best = max(ranking.suggestions().values(), key=lambda each: each.probability, default=None)
        if best is None or not best.word.startswith(prefix) or best.word in words[-1:]:
            return
        if words:
            probability *= best.probability * ranking.total  # The sentence may end instead.
        else:
            probability = habit.weigh(best.word, typed, best.probability)
        if probability < confidence:
            return
        finished += best.word == prefix
        words = (*words, best.word)
        if len(words) - finished >= FEWEST_WORDS:
            yield Phrase(words, probability)
        if len(words) - finished == MOST_WORDS:
            return
        # A phrase that began as a learned one is likely to go on as one.
        rivals = situation.leading.mix.rivals
        trust = rivals.credit_for(situation.id_of(best.word)) if rivals else None
        situation = situation_after("".join(f"{word} " for word in words), trust)
