"""Has the neural model read the places that the compact model leaves in doubt."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from nextword_desktop.spelling.review import Place, Reading, Review

if TYPE_CHECKING:
    from nextword_desktop.neural.scoring import Scorer

# Gains and distances between scores, at which the compact model's word is final.
_HOPELESS, _SURE, _FAR_BEHIND = 4.0, 7.0, 6.0
_MOST_OF_A_PLACE = 4
_ENDING = re.compile(r"\S*(?:\s+\S+){0,3}")
_CHARACTERS_BEFORE = 120
# What the network reads at a time, in characters and in readings. Its memory grows with both.
_LONGEST_STRETCH, _MOST_READINGS = 400, 30
_LONGEST_ENDING = 60


class _Question(NamedTuple):
    place: Place
    readings: list[Reading]


def rescore(review: Review, scorer: Scorer, tokens_at_once: int) -> Iterator[bool]:
    """In steps of one pass. It sets the readings' neural fits."""
    for questions in _stretches(sorted(_questions(review), key=lambda each: each.place.start)):
        first = questions[0].place.start
        start = review.text.rfind(" ", 0, max(first - _CHARACTERS_BEFORE, 0)) + 1
        texts, readings = [], []
        for place, own in questions:
            before = review.corrected(start, place.start)
            after = _ENDING.findall(review.corrected(place.end, place.end + _LONGEST_ENDING))[0]
            # A space belongs to the token after it.
            cut = max(before.rfind(" "), 0)
            texts += [(before[:cut], before[cut:] + each.text + after) for each in own]
            readings += own
        if fits := (yield from scorer.scores(texts, tokens_at_once)):
            for reading, fit in zip(readings, fits, strict=True):
                reading.neural_fit = fit


def _questions(review: Review) -> Iterator[_Question]:
    for place in review.places:
        ranked = place.ranked()[:_MOST_OF_A_PLACE]
        ranked = [each for each in ranked if each.score() > ranked[0].score() - _FAR_BEHIND]
        if not ranked:
            continue
        gain = review.gain(place, ranked[0])
        if place.is_no_word:
            if len(ranked) > 1:
                yield _Question(place, ranked)
        elif gain > -_HOPELESS and (gain < _SURE or len(ranked) > 1):
            close = [each for each in ranked if review.gain(place, each) > -_HOPELESS]
            yield _Question(place, [place.written, *close])


def _stretches(questions: list[_Question]) -> Iterator[list[_Question]]:
    stretch: list[_Question] = []
    for question in questions:
        if stretch and (
            question.place.start - stretch[-1].place.end > _CHARACTERS_BEFORE
            or question.place.end - stretch[0].place.start > _LONGEST_STRETCH
            or sum(len(each.readings) for each in stretch) > _MOST_READINGS
        ):
            yield stretch
            stretch = []
        stretch.append(question)
    if stretch:
        yield stretch
