"""nextword-cli speak: say a text aloud, or write its sound to a file."""

import argparse
import io
import sys
import threading
import wave
from collections.abc import Iterator
from pathlib import Path

from nextword_desktop.cli.voice import HOW_TO_INSTALL
from nextword_desktop.errors import NextwordError
from nextword_desktop.speech.sound import SAMPLE_BYTES, SAMPLE_RATE, Sound
from nextword_desktop.speech.voices import Voices
from nextword_desktop.storage import decoding
from nextword_desktop.storage.atomic import replacing
from nextword_desktop.storage.outputs import check_output
from nextword_desktop.storage.paths import user_folder
from nextword_desktop.storage.settings import clamped

_LONGEST_INPUT = 1_000_000
_LARGEST_WAV = 2**32 - 2**20


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("speak", help="say a text aloud", description=__doc__)
    add = parser.add_argument
    add("text", metavar="TEXT", help="or - to read it from stdin")
    add("-o", "--output", type=Path, metavar="FILE.wav", help="write the sound, and play nothing")
    add("--language", default="en", metavar="L", help="such as en-GB or de (default: en)")
    add("--speed", type=_percent, default=100, metavar="PERCENT", help="50 to 200 (default: 100)")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.output:
        check_output(options.output, [])
    text = _read_stdin() if options.text == "-" else options.text
    voices = Voices(user_folder(), _report_fallback)
    sounds = voices.say(text.splitlines(), options.language, options.speed / 100)
    if options.output:
        _write(sounds, options.output)
    else:
        from nextword_desktop.speech.playback import play  # Other commands need no sound library.

        play(sounds, lambda _word: None, lambda: None, threading.Event())


def _percent(written: str) -> int:
    if not written.isdecimal() or clamped("speech_percent", int(written)) != int(written):
        raise argparse.ArgumentTypeError("it must be a whole number from 50 to 200")
    return int(written)


def _read_stdin() -> str:
    data = sys.stdin.buffer.read(_LONGEST_INPUT + 1)
    if len(data) > _LONGEST_INPUT:
        raise NextwordError(f"The text is too long: the limit is {_LONGEST_INPUT:,} bytes.")
    try:
        return "".join(decoding.text_blocks(io.BytesIO(data)))
    except decoding.UnreadableError as error:
        raise NextwordError(f"Cannot read stdin: {error}.") from error


def _report_fallback(damage: str) -> None:
    remark = damage or f"The English voice is not installed. {HOW_TO_INSTALL}"
    print(f"{remark}\nTrying the system's voice instead.", file=sys.stderr)


def _write(sounds: Iterator[Sound], path: Path) -> None:
    try:
        with replacing(path) as file, wave.open(file, "wb") as wav:
            wav.setparams((1, SAMPLE_BYTES, SAMPLE_RATE, 0, "NONE", ""))
            for sound in sounds:
                if file.tell() > _LARGEST_WAV:
                    raise NextwordError(f"Cannot write {path}: a WAV file holds at most 4 GB.")
                wav.writeframesraw(sound.samples)
    except OSError as error:
        raise NextwordError(f"Cannot write {path}: {error.strerror}.") from error
