"""Speaking in the background, one text at a time."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from nextword_desktop.errors import NextwordError, explain
from nextword_desktop.speech.sentences import Extent
from nextword_desktop.speech.voices import Voices


class Listener(NamedTuple):
    on_word: Callable[[Extent], object]
    on_end: Callable[[NextwordError | None], object]
    """Neither is called once the text has been stopped."""


class Speaker:
    """Each text has a thread of its own, so it never waits for the one that it interrupts."""

    def __init__(
        self, voices: Voices, post: Callable[[Callable[[], object]], object], listener: Listener
    ) -> None:
        """`post` calls a function on the thread that uses this."""
        self._voices, self._post, self._listener = voices, post, listener
        self._stop: threading.Event | None = None
        self._threads: list[threading.Thread] = []

    def say(self, lines: Sequence[str], language: str, speed: float) -> None:
        self.stop()
        self._stop = threading.Event()
        job = partial(self._play, lines, language, speed, self._stop)
        thread = threading.Thread(target=job, name="speech", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def stop(self) -> None:
        if self._stop:
            self._stop.set()
            self._stop = None

    def wait(self, seconds: float) -> None:
        """Only on leaving, for the device to be closed."""
        for thread in self._threads:
            thread.join(seconds)

    def _play(
        self, lines: Sequence[str], language: str, speed: float, stop: threading.Event
    ) -> None:
        def tell[T](callback: Callable[[T], object], news: T) -> None:
            self._post(lambda: stop is self._stop and callback(news))

        try:
            from nextword_desktop.speech.playback import play  # Its libraries are slow to load.

            sounds = self._voices.say(lines, language, speed)
            play(
                sounds, partial(tell, self._listener.on_word), partial(tell, self._end, None), stop
            )
        except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
            tell(self._end, explain(error))

    def _end(self, error: NextwordError | None) -> None:
        # The next text must not cut off the end of this one, which is still in the device.
        self._stop = None
        self._listener.on_end(error)
