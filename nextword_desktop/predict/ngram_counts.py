"""What is learned from some text, in the form that is both stored and predicted from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HALF_LIFE = 150_000
"""A use counts half once the user has typed this many more tokens."""


class NgramCounts(NamedTuple):
    tokens: list[str]
    """As they were written. The first is the start of a sentence, and the second a blank."""
    uses: NDArray[np.int64]
    """How often each token was used. It never fades, and tells a slip from a word."""
    phrases: NDArray[np.int64]
    """Rows of four places in `tokens`: three of context, and the token that followed."""
    weights: NDArray[np.float32]
    """How much each phrase counts; 1 for a use just now."""
    typed: int = 0
    """By how many tokens it makes everything before it older."""
