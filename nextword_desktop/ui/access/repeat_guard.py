"""The repeat guard, for hands that press twice when they mean once."""

import math
from time import monotonic

from nextword_desktop.ui.system.services import Services


class RepeatGuard:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._last = -math.inf
        self._target: object = None

    def allows(self, target: object = None) -> bool:
        """False if the same target was pressed only a moment ago."""
        now = monotonic()
        soon = 1000 * (now - self._last) < self._services.settings.repeat_guard_ms
        if soon and target == self._target:
            return False
        self._last, self._target = now, target
        return True
