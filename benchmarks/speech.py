"""How well the voice is understood, how soon it begins, and what it costs the typist."""

import itertools
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import window
from nextword_desktop import Predictor
from nextword_desktop.speech.sound import SAMPLE_BYTES, SAMPLE_RATE
from nextword_desktop.speech.voices import Voices
from nextword_desktop.storage.paths import user_folder
from tests.null_sink import null_sink

WHISPER = "openai/whisper-tiny"
# Whisper takes as long for one message as for 30 seconds of them.
_MESSAGES_A_CLIP = 8
_GAP = bytes(SAMPLE_BYTES * SAMPLE_RATE // 2)
_WAV_HEADER = 44
_PRESSES, _KEYS, _ROUNDS = 40, 250, 4


def mishearing(texts: Path, torch: Path, whisper: Path | None) -> None:
    messages = (texts / "aac.txt").read_text("utf-8").splitlines()
    counts = []
    for name, say in (("Nextword", own_voice()), ("eSpeak NG", espeak)):
        pairs = list(transcripts(messages, say, torch, whisper))
        counts.append(sum(itertools.starmap(Levenshtein.distance, pairs)))
        words = sum(len(meant) for meant, _ in pairs)
        print(f"{name}: {counts[-1]} of {words} words misheard", flush=True)
    print(f"ratio: {counts[0] / counts[1]:.2f}")


def first_sound(texts: Path) -> None:
    """From a click on the window's Speak key until a sound server has something audible."""
    from nextword_desktop.text.buffer import Place
    from nextword_desktop.ui.self_test import wait_until
    from nextword_desktop.ui.speech.speak_key import SpeakKey
    from nextword_desktop.ui.system import process
    from nextword_desktop.ui.system.services import Services
    from nextword_desktop.ui.window import Window

    messages = (texts / "aac.txt").read_text("utf-8").splitlines()[:_PRESSES]
    kinds = {
        "a message": (messages, ""),
        "1 MB without a mark": (messages, window.prose(10**6, 1).replace(".", "")),
        "10 MB": (window.prose(10**4, 2).splitlines()[:_PRESSES], window.prose(10**7, 1)),
    }
    _application = process.make_application()
    with null_sink() as sink, tempfile.TemporaryDirectory() as home:
        os.environ.update(sink.environment)
        top = Window(Services(Path(home), user_folder()), lambda _: Predictor())
        top.show()
        top.suggestions.worker.start()
        key, editor = top.findChild(SpeakKey), top.tabs.current.editor
        assert key

        def press(line: str) -> float:
            end = Place(0, len(editor.buffer.lines[0]))
            editor.edit([editor.buffer.change(Place(0, 0), end, line)])
            wait_until(lambda: False, 0.3)
            sink.clear()
            since = time.monotonic()
            key.click()
            assert wait_until(lambda: sink.first_sound)
            if key.label == "Stop":
                key.click()
            sink.wait_for_silence()
            return 1000 * (sink.wait_for_sound() - since)

        print(f"with loading the voice: {press('Hello.'):.0f} ms")
        for name, (starts, rest) in kinds.items():
            editor.edit([editor.buffer.change(Place(0, 0), editor.buffer.end(), f"\n{rest}")])
            # The first sentence is as long as the voice takes at once.
            tail = " ".join(rest[:300].split())
            times = [press(f"{start.rstrip('.?!')} {tail}" if rest else start) for start in starts]
            p50, p95, worst = np.percentile(times, [50, 95, 100])
            print(f"{name}: p50 {p50:.0f}, p95 {p95:.0f}, worst {worst:.0f} ms", flush=True)
        top.finish()


def typing() -> None:
    """In a text of 1 MB with spelling marks, silent and speaking in turn."""
    times: dict[str, list[float]] = {"nextword": [], "speaking": []}
    with null_sink() as sink, window.text_file(1, window.misspelt) as path:
        os.environ.update(sink.environment)
        for seed, subject in itertools.product(range(_ROUNDS), times):
            times[subject] += window.key_to_paint(subject, _KEYS, seed, path)
    for name, own in zip(("silent", "speaking"), times.values(), strict=True):
        p50, p99, worst = np.percentile(own, [50, 99, 100])
        print(f"key to paint, {name}: p50 {p50:.1f}, p99 {p99:.1f}, worst {worst:.1f} ms")


def own_voice() -> Callable[[str], bytes]:
    voices = Voices(user_folder(), print)
    if not voices.load_english():
        raise SystemExit("First run: nextword-cli voice install")
    return lambda message: b"".join(sound.samples for sound in voices.say([message], "en"))


def espeak(message: str) -> bytes:
    """As it comes: its English voice at its own speed."""
    command = ["espeak-ng", "--stdin", "--stdout"]
    wav = subprocess.run(command, input=f"{message}\n".encode(), capture_output=True, check=True)
    return wav.stdout[_WAV_HEADER:]


def transcripts(
    messages: Sequence[str], say: Callable[[str], bytes], torch: Path, whisper: Path | None
) -> Iterator[list[list[str]]]:
    """The words meant and the words heard, for each clip."""
    script = Path(__file__).with_name("recogniser.py")
    command = [torch / "bin" / "python", "-P", script, whisper or WHISPER]
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, text=True) as child,
    ):
        assert child.stdin
        assert child.stdout
        clip = Path(folder, "clip")
        for some in itertools.batched(messages, _MESSAGES_A_CLIP, strict=False):
            clip.write_bytes(_for_whisper(_GAP.join(map(say, some))))
            print(json.dumps([str(clip), " ".join(some)]), file=child.stdin, flush=True)
            yield json.loads(child.stdout.readline())


def _for_whisper(samples: bytes) -> bytes:
    """Resampled by cutting the spectrum."""
    sound = np.frombuffer(samples, np.int16) / 2**15
    length = len(sound) * 16000 // SAMPLE_RATE
    if length > 30 * 16000:
        raise SystemExit("A clip is longer than the 30 seconds that Whisper hears.")
    resampled = np.fft.irfft(np.fft.rfft(sound), length) * length / len(sound)
    return resampled.astype(np.float32).tobytes()
