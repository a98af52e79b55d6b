"""American or British spelling: each word's probability goes to the spelling that is wanted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.sources.source import Context, Mix, Source


class VarietySource(Source):
    def __init__(self, varieties: NDArray[Any]) -> None:
        american, british, is_american_only = varieties.T.astype(np.intp)
        # "check" is British too, so only "cheque" has to move.
        moving = is_american_only > 0
        self._moves = {"US": (british, american), "GB": (american[moving], british[moving])}

    def of_text(self, uses: Vector) -> str:
        """The variety that a text has more words of, if there is one."""
        british, american = (uses.take(self._moves[each][0]).sum() for each in ("US", "GB"))
        return "GB" if british > american else "US" if american > british else ""

    def mix(self, mix: Mix, context: Context) -> Mix:
        if context.variety:
            unwanted, wanted = self._moves[context.variety]
            np.add.at(mix.scores, wanted, mix.scores.take(unwanted))
            mix.scores[unwanted] = 0
        return mix
