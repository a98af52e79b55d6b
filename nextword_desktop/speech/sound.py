"""What every voice makes: pieces of sound, each with the word that it belongs to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

from nextword_desktop.speech.sentences import Extent, Utterance

SAMPLE_RATE = 22050
SAMPLE_BYTES = 2


class Sound(NamedTuple):
    samples: bytes
    """One channel of 16 bits."""
    word: Extent


class Voice(Protocol):
    def say(self, utterances: Iterable[Utterance], language: str, speed: float) -> Iterator[Sound]:
        """The work is done as the sounds are asked for."""
