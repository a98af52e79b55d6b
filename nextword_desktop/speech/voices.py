"""Which voice speaks a language: our own for English if it is there, or else the system's."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.speech import installed
from nextword_desktop.speech.sentences import utterances
from nextword_desktop.speech.sound import Sound, Voice


class NothingToSayError(NextwordError):
    """The text has no words, or none in letters that the voice can read."""


class Voices:
    """Loads a voice and its libraries when it is first wanted. Several threads may use it."""

    def __init__(self, home: Path, on_fallback: Callable[[str], object]) -> None:
        """`on_fallback` is told when English goes to the system: of the damage, or "" for none."""
        self._home, self._on_fallback = home, on_fallback
        self._loading = threading.Lock()
        self._english: Voice | None = None

    def say(self, lines: Sequence[str], language: str, speed: float = 1) -> Iterator[Sound]:
        """The work is done as the sounds are asked for."""
        sounds = self.choose(language).say(utterances(lines, language), language, speed)
        if not (first := next(sounds, None)):
            raise NothingToSayError("There are no words here that the voice can say.")
        yield first
        yield from sounds

    def choose(self, language: str) -> Voice:
        if language.partition("-")[0] == "en":
            try:
                if voice := self.load_english():
                    return voice
                self._on_fallback("")
            except NextwordError as error:
                self._on_fallback(str(error))
        from nextword_desktop.speech.system import SystemVoice

        return SystemVoice()

    def load_english(self) -> Voice | None:
        with self._loading:
            if not self._english and (folder := installed.find(self._home)):
                from nextword_desktop.speech.piper import PiperVoice

                self._english = PiperVoice(installed.Installed.open(folder))
            return self._english

    def unload(self) -> None:
        """The files have changed."""
        self._english = None
