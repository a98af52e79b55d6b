"""A voice that can be read back: each symbol is one frame, whose level is the symbol's number."""

import itertools
import json
import re

import numpy as np
import onnx.parser

from nextword_desktop.downloads.release import file_hash
from nextword_desktop.speech import piper
from nextword_desktop.speech.installed import VoiceRelease
from nextword_desktop.speech.installing import INSTALLER
from nextword_desktop.speech.sound import SAMPLE_RATE

SYMBOLS = "_^$ ,.?!ˈˌːabdefhijklmnopstuvwzðŋɐɑɒɔəɛɜɡɪɹʃʊʌʒθ"
_STEP = 0.01
_GRAPH = f"""
<ir_version: 8, opset_import: ["" : 15]>
tiny (int64[1, N] input, int64[1] input_lengths, float[3] scales) => (float[1, 1, 1, T] output)
<float zero = {{0}}, float one = {{1}}, float quiet = {{-100}}, float step = {{{_STEP}}},
 int64[1] second = {{1}}, int64[1] last = {{3}}, int64[4] frame = {{1, 1, 1, {piper.FRAME}}},
 int64[4] row = {{1, 1, 1, -1}}>
{{
    numbers = Cast <to = 1> (input)
    "/enc_p/Split_output_0" = Unsqueeze (numbers, second)
    zeros = Mul ("/enc_p/Split_output_0", zero)
    "/enc_p/Split_output_1" = Add (zeros, quiet)
    "/Ceil_output_0" = Add (zeros, one)
    "/Add_output_0" = Add ("/enc_p/Split_output_0", zeros)
    "/Cast_2_output_0" = Add (zeros, one)
    masked = Mul ("/Add_output_0", "/Cast_2_output_0")
    levels = Mul (masked, step)
    column = Unsqueeze (levels, last)
    frames = Tile (column, frame)
    output = Reshape (frames, row)
}}
"""


def publish(folder):
    folder.mkdir(parents=True)
    onnx.save(onnx.parser.parse_model(_GRAPH), folder / "tiny.onnx")
    numbers = {symbol: [number] for number, symbol in enumerate(SYMBOLS)}
    config = {"audio": {"sample_rate": SAMPLE_RATE}, "phoneme_id_map": numbers}
    (folder / "tiny.onnx.json").write_text(json.dumps(config))
    hashes = {path.name: file_hash(path) for path in sorted(folder.iterdir())}
    return VoiceRelease("makers/voices", "0" * 40, 1, 1, hashes, subfolder="en/tiny")


def install(published, home):
    INSTALLER.install_from(published, [publish(published)], home / "voice", lambda *_: None)


def transcribe(samples):
    """The symbols in some sound, without the signs of an utterance's ends."""
    levels = np.rint(np.frombuffer(samples, np.int16) / (32767 * _STEP * piper._GAIN)).astype(int)
    # A symbol that a late piece of sound has cut in two is still one.
    symbols = (SYMBOLS[level] for level, _ in itertools.groupby(levels[levels > 0]))
    return " ".join(re.sub("[$^]", " ", "".join(symbols)).split())
