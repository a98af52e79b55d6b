"""Finding the part of a text that an edit changed."""

from collections.abc import Callable
from functools import cache

import regex

_MARGIN = r"\S*+(?:\s++\S++){0,%d}+"
_MARGIN_BEFORE = r"(?r)(?:\S++\s++){0,%d}+\S*+"
_compile = cache(regex.compile)


def common_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters the two share at their starts, and then at their ends."""
    shorter = min(len(old), len(new))
    if new.startswith(old) or old.startswith(new):
        return shorter, 0
    start = _longest(shorter, lambda low, high: old[low:high] == new[low:high])
    end = _longest(
        shorter - start,
        lambda low, high: (
            old[len(old) - high : len(old) - low] == new[len(new) - high : len(new) - low]
        ),
    )
    return start, end


def _longest(limit: int, same_between: Callable[[int, int], bool]) -> int:
    # Comparing halves runs at the speed of memcmp, and reads each character about once.
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        if same_between(low, middle):
            low = middle
        else:
            high = middle - 1
    return low


def narrow(old: str, new: str, chunks: int) -> tuple[str, str]:
    """Two versions of a text, cut down to what differs and so many whole chunks on each side."""
    start, end = common_ends(old, new)
    before = _compile(_MARGIN_BEFORE % chunks).match(old, 0, start)
    after = _compile(_MARGIN % chunks).match(old, len(old) - end)
    start = before.start() if before else 0
    end = len(old) - after.end() if after else 0
    return old[start : len(old) - end], new[start : len(new) - end]
