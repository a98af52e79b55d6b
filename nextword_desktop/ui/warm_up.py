"""Starting slow libraries at the moments when that holds up no key."""

from functools import partial

from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.neural import installed
from nextword_desktop.storage.encoding import detect_codec
from nextword_desktop.ui.suggestions.controller import SuggestionController
from nextword_desktop.ui.system.background import IoQueue
from nextword_desktop.ui.system.services import Services

# On a cold disk, a late window would be worse than one late key.
_LONGEST_WAIT_SECONDS = 0.15


class WarmUp:
    def __init__(self, services: Services) -> None:
        self._queue = IoQueue(services.dispatcher)
        self._queue.run(partial(_start_neural_runtime, services))
        self._is_neural_loading = False

    def before_showing(self, suggestions: SuggestionController) -> None:
        suggestions.neural_changed.connect(self._on_neural)
        suggestions.became_ready.connect(self._start_detector)
        self._queue.wait(_LONGEST_WAIT_SECONDS)

    def _on_neural(self, state: Neural, _problem: str) -> None:
        was_loading, self._is_neural_loading = self._is_neural_loading, state is Neural.LOADING
        if was_loading:
            self._start_detector()

    def _start_detector(self) -> None:
        """Its first use takes a tenth of a second. Beside a second busy thread, keys would wait."""
        if not self._is_neural_loading:
            self._queue.run(partial(detect_codec, "déjà vu".encode("cp1252")))


def _start_neural_runtime(services: Services) -> None:
    """It holds Python's lock for 20 ms as it starts, which is best done before keys can come."""
    settings = services.settings
    if settings.neural and "en" in settings.languages and installed.find(services.neural_home):
        # The runtime would enter numpy by an inner module, and could lock out another thread.
        import numpy  # noqa: F401
        import onnxruntime  # noqa: F401
