"""Playing sounds while the next ones are still being made."""

import contextlib
import ctypes
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator

import miniaudio

from nextword_desktop.errors import NextwordError
from nextword_desktop.speech.sentences import Extent
from nextword_desktop.speech.sound import SAMPLE_BYTES, SAMPLE_RATE, Sound

# Left to itself, miniaudio would fall back on a device that plays nothing.
_BACKENDS = [
    miniaudio.Backend[name] for name in ("WASAPI", "DSOUND", "COREAUDIO", "PULSEAUDIO", "ALSA")
]
_PERIOD_MS, _PERIODS = 20, 3
_BYTES_A_SECOND = SAMPLE_RATE * SAMPLE_BYTES
_AHEAD_BYTES = 3 * _BYTES_A_SECOND
# Closing a device cuts off what it still holds, and a wireless one holds a good deal.
_TAIL_SECONDS = 0.3
_PATIENCE_MS = 3000

# Without a sound card, ALSA would bury our message under dozens of its own.
_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)
with contextlib.suppress(OSError):
    ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_IGNORE)


class DeviceError(NextwordError):
    """There is no sound device, or it has gone."""


class _Queue:
    """One thread fills it, and the device's thread drains it."""

    def __init__(self, on_word: Callable[[Extent], object], stop: threading.Event) -> None:
        self._on_word, self._stop = on_word, stop
        self._sounds: deque[Sound] = deque()
        self.added = self.played = 0

    def add(self, sound: Sound) -> None:
        self._sounds.append(sound)
        self.added += len(sound.samples)

    def drain(self) -> Generator[bytes, int]:
        """Is sent how many samples the device wants. It plays silence for any that are missing."""
        rest, word, block = memoryview(b""), None, b""
        while True:
            wanted, block = SAMPLE_BYTES * (yield block), b""
            while len(block) < wanted and (rest or self._sounds) and not self._stop.is_set():
                if not rest:
                    sound = self._sounds.popleft()
                    rest = memoryview(sound.samples)
                    if sound.word != word:
                        self._on_word(word := sound.word)
                block, rest = block + rest[: wanted - len(block)], rest[wanted - len(block) :]
            self.played += len(block)


def play(
    sounds: Iterator[Sound],
    on_word: Callable[[Extent], object],
    on_end: Callable[[], object],
    stop: threading.Event,
) -> None:
    """Until all is played, which `on_end` is told, or `stop` is set.

    `on_word` is called on the device's thread, and must be quick.
    """
    queue = _Queue(on_word, stop)
    queue.add(next(sounds))
    if stop.is_set():
        return
    # Opened each time, so that it is the device that the user has now.
    with _open_device(queue) as device:

        def wait_until_left(most: int) -> None:
            # Looks are counted, and not time, which also passes while the process is suspended.
            played, idle = queue.played, 0
            while queue.added - queue.played > most and not stop.wait(_PERIOD_MS / 1000):
                played, idle = queue.played, idle + 1 if queue.played == played else 0
                if not device.running or idle * _PERIOD_MS > _PATIENCE_MS:
                    raise DeviceError("The sound device has stopped. Check that it is connected.")

        while not stop.is_set() and (sound := next(sounds, None)):
            queue.add(sound)
            wait_until_left(_AHEAD_BYTES)
        wait_until_left(0)
        if not stop.is_set():
            on_end()
            stop.wait(_TAIL_SECONDS)


def _open_device(queue: _Queue) -> miniaudio.PlaybackDevice:
    source = queue.drain()
    next(source)
    try:
        device = miniaudio.PlaybackDevice(
            nchannels=1,
            sample_rate=SAMPLE_RATE,
            buffersize_msec=_PERIOD_MS,
            callback_periods=_PERIODS,
            backends=_BACKENDS,
            app_name="Nextword",
        )
        device.start(source)
    except miniaudio.MiniaudioError as error:
        raise DeviceError(
            "There is no sound device. Connect one, or check the system's sound settings."
        ) from error
    return device
