"""The English voice: a Piper network, run so that the first sound comes before the rest is made."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from nextword_desktop.speech import normalise
from nextword_desktop.speech.installed import DECODER, ENCODER, Installed
from nextword_desktop.speech.lexicon import Lexicon
from nextword_desktop.speech.phonemes import MARKS, pronounce
from nextword_desktop.speech.sentences import Extent, Utterance
from nextword_desktop.speech.sound import SAMPLE_BYTES, SAMPLE_RATE, Sound

FRAME = 256
"""In samples."""

# Less chance than the voice is published with, and none in its durations, makes it clearer.
_NOISE = 0.3
_GAIN = 1.7
# The start of an utterance is encoded in steps, each of which reads a little beyond its end.
_FIRST_SYMBOLS, _LOOKAHEAD = (16, 52), 12
# The decoder makes so many frames at a time. Each piece is ready before the last has been played.
_FIRST_PIECES, _PIECE = (16, 20, 36, 64), 112
# Frames further away than this have no audible effect on one another.
_MARGIN = 22
_SENTENCE_PAUSE, _CUT_PAUSE = 0.25, 0.05


class _Symbol(NamedTuple):
    sign: str
    token: int


class _Frames(NamedTuple):
    latents: NDArray[np.float32]
    tokens: NDArray[np.intp]
    """The number of the token that each frame belongs to."""


class PiperVoice:
    """Several threads may use it at once."""

    def __init__(self, installed: Installed) -> None:
        self._symbols = installed.symbols
        self._lexicon = Lexicon()
        self._encoder = _session(installed.folder / ENCODER)
        self._decoder = _session(installed.folder / DECODER)

    def say(self, utterances: Iterable[Utterance], language: str, speed: float) -> Iterator[Sound]:
        sizes = itertools.chain(_FIRST_PIECES, itertools.repeat(_PIECE))
        pause = None
        for text, (line, start, _), is_cut in utterances:
            tokens = list(normalise.tokens(text, day_first=language == "en-GB"))
            symbols = self._transcribe(tokens, "," if is_cut else ".")
            if not (first := next(symbols, None)):
                continue
            if pause:
                yield pause
            for samples, owner in self._decode(self._encode(first, symbols, speed), sizes):
                word = Extent(line, start + tokens[owner].start, start + tokens[owner].end)
                yield Sound(samples, word)
            seconds = (_CUT_PAUSE if is_cut else _SENTENCE_PAUSE) / speed
            pause = Sound(bytes(SAMPLE_BYTES * round(seconds * SAMPLE_RATE)), word)

    def _transcribe(self, tokens: list[normalise.Token], end: str) -> Iterator[_Symbol]:
        """Nothing if there is no word. Marks and spaces go with the word before them."""
        words = [word for token in tokens for word in token.words]
        owners = (number for number, token in enumerate(tokens) for _ in token.words)
        last, mark = None, ""
        for signs, owner in zip(pronounce(words, self._lexicon), owners, strict=True):
            if signs in MARKS:
                mark = signs if mark in ("", ",") else mark
            elif signs:
                if last is None:
                    yield _Symbol("^", owner)
                else:
                    yield from (_Symbol(sign, last) for sign in f"{mark} ")
                yield from (_Symbol(sign, owner) for sign in signs)
                last, mark = owner, ""
        if last is not None:
            yield _Symbol(mark if mark in ("?", "!") else end, last)
            yield _Symbol("$", last)

    def _encode(self, first: _Symbol, rest: Iterator[_Symbol], speed: float) -> Iterator[_Frames]:
        read, done = [first], 0
        for end in _FIRST_SYMBOLS:
            read += itertools.islice(rest, end + _LOOKAHEAD - len(read))
            if len(read) < end + _LOOKAHEAD:
                break
            yield self._frames(read, slice(2 * done, 2 * end), speed)
            done = end
        yield self._frames([*read, *rest], slice(2 * done, None), speed)

    def _frames(self, symbols: list[_Symbol], kept: slice, speed: float) -> _Frames:
        # The network expects a blank between any two symbols.
        numbers = [self._symbols[sign] for each in symbols for sign in (each.sign, "_")][:-1]
        owners = np.repeat([each.token for each in symbols], 2)[:-1]
        inputs = {
            "input": np.array([numbers], np.int64),
            "input_lengths": np.array([len(numbers)], np.int64),
            "scales": np.array([0, 1, 0], np.float32),
        }
        outputs = self._encoder.run(None, inputs)
        durations, means, log_deviations = (each[0, :, kept] for each in outputs)
        # Rounding the ends, and not the lengths, keeps the speed exact.
        ends = np.rint(durations[0].cumsum() / speed).astype(np.intp)
        frames = np.arange(len(ends)).repeat(np.diff(ends, prepend=0))
        noise = np.random.default_rng(0).standard_normal((len(means), len(frames)), np.float32)
        latents = means[:, frames] + _NOISE * noise * np.exp(log_deviations[:, frames])
        return _Frames(latents, owners[kept][frames])

    def _decode(
        self, parts: Iterator[_Frames], sizes: Iterator[int]
    ) -> Iterator[tuple[bytes, int]]:
        """Samples, and their token."""
        (latents, tokens), start = next(parts), 0
        while start < len(tokens):
            end = start + next(sizes)
            while len(tokens) < end + _MARGIN and (more := next(parts, None)):
                latents = np.hstack([latents, more.latents])
                tokens = np.hstack([tokens, more.tokens])
            if len(tokens) < end + _MARGIN:
                end = len(tokens)
            first = max(start - _MARGIN, 0)
            piece = latents[None, :, first : end + _MARGIN]
            names = (each.name for each in self._decoder.get_inputs())
            inputs = dict(zip(names, (piece, np.ones_like(piece[:, :1])), strict=True))
            wave = self._decoder.run(None, inputs)[0].reshape(-1, FRAME)
            samples = ((wave * _GAIN).clip(-1, 1) * 32767).astype(np.int16)
            for token, run in itertools.groupby(range(start, end), tokens.item):
                yield samples[np.array(list(run)) - first].tobytes(), token
            start = end


def _session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # One thread is several times as fast as speech, and leaves the other cores to typing.
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
