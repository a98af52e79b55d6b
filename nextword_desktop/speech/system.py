"""The system's voices: a program that is given a sentence on stdin, and answers with sound.

They do not say when each word comes, so that is estimated from the words' lengths.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import wave
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import miniaudio

from nextword_desktop.errors import NextwordError
from nextword_desktop.speech.sentences import Extent, Utterance
from nextword_desktop.speech.sound import SAMPLE_BYTES, SAMPLE_RATE, Sound
from nextword_desktop.storage import paths

_LANGUAGE = re.compile(r"[a-z]{2,3}(-[A-Z]{2})?")
_WORD = re.compile(r"\w(?:\S*\w)?")
_LETTERS_IN_A_DIGIT = 5
_PATIENCE_SECONDS = 20
_WORDS_A_MINUTE = 165
_POWERSHELL = """
$ErrorActionPreference = 'Stop'
Add-Type -AssemblyName System.Speech
$speaker = [System.Speech.Synthesis.SpeechSynthesizer]::new()
$voice = $speaker.GetInstalledVoices() |
    Where-Object {{ $_.Enabled -and $_.VoiceInfo.Culture.Name -like '{language}-*' }} |
    Select-Object -First 1
$speaker.SelectVoice($voice.VoiceInfo.Name)
$speaker.Rate = [Math]::Round(10 * [Math]::Log({speed}, 3))
$sound = [IO.MemoryStream]::new()
$speaker.SetOutputToWaveStream($sound)
$speaker.Speak([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())
$speaker.SetOutputToNull()
$sound.WriteTo([Console]::OpenStandardOutput())
"""


class NoVoiceError(NextwordError):
    def __init__(self, language: str) -> None:
        name = paths.profile(language.partition("-")[0]).name or f"“{language}”"
        if sys.platform == "win32":
            remedy = "Add one in Windows's settings, under Time & language and then Speech."
        elif shutil.which("espeak-ng"):
            remedy = "The program espeak-ng has none, or does not work."
        else:
            remedy = "To get one, install the program espeak-ng."
        if name == "English":
            remedy += " Or install Nextword's own voice."
        super().__init__(f"This computer has no voice for {name}. {remedy}")


class SystemVoice:
    def say(self, utterances: Iterable[Utterance], language: str, speed: float) -> Iterator[Sound]:
        for text, (line, start, _), _ in utterances:
            if not (words := list(_WORD.finditer(text))):
                continue
            samples = _synthesise(text, language, speed)
            spoken = len(samples.rstrip(b"\0")) // SAMPLE_BYTES
            ends = list(accumulate(map(_duration, words)))
            cuts = [SAMPLE_BYTES * (spoken * end // ends[-1]) for end in ends[:-1]]
            for word, (first, last) in zip(words, pairwise([0, *cuts, None]), strict=True):
                extent = Extent(line, start + word.start(), start + word.end())
                yield Sound(samples[first:last], extent)


def _duration(word: re.Match[str]) -> int:
    return 1 + sum(_LETTERS_IN_A_DIGIT if each.isdecimal() else 1 for each in word[0])


def _command(language: str, speed: float) -> list[str]:
    if sys.platform == "win32":
        script = _POWERSHELL.format(language=language.partition("-")[0], speed=speed)
        return ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", script]
    pace = str(round(_WORDS_A_MINUTE * speed))
    return ["espeak-ng", "--stdin", "--stdout", "-b", "1", "-v", language.lower(), "-s", pace]


def _synthesise(text: str, language: str, speed: float) -> bytes:
    if not _LANGUAGE.fullmatch(language):
        raise NoVoiceError(language)
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        # The system's program must not be given a bundle's libraries.
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    # To eSpeak, double brackets hold phonemes and control characters begin commands.
    plain = re.sub(r"[\[\]\0-\x1f]", " ", text)
    try:
        answer = subprocess.run(
            _command(language, speed),
            input=f"{plain}\n".encode(errors="ignore"),
            capture_output=True,
            env=environment,
            timeout=_PATIENCE_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        with wave.open(io.BytesIO(answer.stdout)) as file:
            channels, rate = file.getnchannels(), file.getframerate()
            samples = file.readframes(len(answer.stdout))
    except (OSError, subprocess.SubprocessError, wave.Error, EOFError) as error:
        raise NoVoiceError(language) from error
    kind = miniaudio.SampleFormat.SIGNED16
    return bytes(miniaudio.convert_frames(kind, channels, rate, samples, kind, 1, SAMPLE_RATE))
