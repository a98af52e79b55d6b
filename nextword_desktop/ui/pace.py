"""How fast the user types, and so how long an answer may take."""

import statistics
import time
from collections import deque

_SHORTEST_WAIT, _LONGEST_WAIT = 0.05, 0.5
_SHARE_OF_A_GAP = 1 / 3


class Pace:
    def __init__(self) -> None:
        self._last: float | None = None
        self._gaps: deque[float] = deque(maxlen=9)

    def note_key(self) -> None:
        now = time.monotonic()
        if self._last is not None:
            self._gaps.append(now - self._last)
        self._last = now

    def deadline(self) -> float:
        """By `time.monotonic`, for the answer to a key pressed now."""
        usual = statistics.median_low(self._gaps) if self._gaps else 0
        return time.monotonic() + min(max(usual * _SHARE_OF_A_GAP, _SHORTEST_WAIT), _LONGEST_WAIT)
