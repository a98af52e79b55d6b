"""A sound server of one's own, whose only device is recorded and not heard."""

import contextlib
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.speech.sound import SAMPLE_RATE

AUDIBLE = 300
_PATIENCE_SECONDS = 15


class NullSink:
    """What has `environment` plays into it, and can reach no real device."""

    def __init__(self, folder: Path) -> None:
        self.environment = silent_environment(folder)
        self.first_sound: float | None = None
        """When something audible was first recorded, by `time.monotonic`."""
        self._played = bytearray()
        self._recorded = threading.Condition()
        own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder))
        environment = {"PATH": os.environ["PATH"], **own, **self.environment}
        sound = [f"rate={SAMPLE_RATE}", "channels=1", "format=s16le"]
        server = ["pulseaudio", "-n", "--exit-idle-time=-1", "--log-level=info", "--realtime=no"]
        server += ["-L", f"module-null-sink sink_name=recorded norewinds=1 {' '.join(sound)}"]
        server += ["-L", f"module-native-protocol-unix auth-anonymous=1 socket={folder}/socket"]
        # Its log goes to a pipe, to see when it is ready.
        self._server = subprocess.Popen(server, env=environment, stderr=subprocess.PIPE)
        log = self._server.stderr
        assert log
        assert any(b"Daemon startup complete" in line for line in log), "pulseaudio did not start"
        recorder = ["parec", "-d", "recorded.monitor", "--latency-msec=5"]
        recorder += [f"--{each}" for each in sound]
        self._recorder = subprocess.Popen(
            recorder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._threads = [threading.Thread(target=each) for each in (log.read, self._record)]
        for thread in self._threads:
            thread.start()
        self.wait_for_silence(0.01)

    def clear(self) -> None:
        with self._recorded:
            self._played, self.first_sound = bytearray(), None

    def samples(self) -> NDArray[np.int16]:
        return np.frombuffer(bytes(self._played), np.int16)

    def wait_for_sound(self) -> float:
        with self._recorded:
            at = self._recorded.wait_for(lambda: self.first_sound, _PATIENCE_SECONDS)
        assert at, "nothing was played"
        return at

    def wait_for_silence(self, seconds: float = 0.2) -> None:
        """Until so much silence has been recorded from now on."""
        begin, count = len(self.samples()), round(seconds * SAMPLE_RATE)

        def is_silent() -> bool:
            last = self.samples()[begin:][-count:]
            return len(last) == count and not last.any()

        with self._recorded:
            has_come = self._recorded.wait_for(is_silent, _PATIENCE_SECONDS)
        statuses = self._server.poll(), self._recorder.poll()
        assert has_come, f"no silence in {len(self.samples()) - begin} samples; exits: {statuses}"

    def unplug(self) -> None:
        for process in (self._server, self._recorder):
            process.kill()
            process.wait()
        for thread in self._threads:
            thread.join()
        for pipe in (self._server.stderr, self._recorder.stdout):
            assert pipe
            pipe.close()

    def _record(self) -> None:
        assert self._recorder.stdout
        while len(data := self._recorder.stdout.read(128)) == 128:
            with self._recorded:
                self._played += data
                if not self.first_sound and abs(np.frombuffer(data, np.int16)).max() > AUDIBLE:
                    self.first_sound = time.monotonic()
                self._recorded.notify_all()


def silent_environment(folder: Path) -> dict[str, str]:
    """With no sound device, until a server listens in `folder`."""
    return {
        "PULSE_SERVER": f"unix:{folder}/socket",
        "PULSE_COOKIE": f"{folder}/cookie",
        "ALSA_CONFIG_PATH": os.devnull,
    }


@contextlib.contextmanager
def null_sink() -> Iterator[NullSink]:
    # A socket's path has to be short.
    with tempfile.TemporaryDirectory() as folder:
        sink = NullSink(Path(folder))
        try:
            yield sink
        finally:
            sink.unplug()
