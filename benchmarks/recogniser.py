"""Whisper, for the speech benchmark. It runs in a Python that has torch and transformers.

    python recogniser.py MODEL

Each line of stdin is a JSON list: a file of 32-bit samples at 16 kHz, and the text that was meant.
The answer is a list of the words meant and the words heard, both as Whisper's scorer writes them.
"""

import json
import sys

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

_MOST_TOKENS = 200


def main(name: str) -> None:
    torch.set_num_threads(1)
    logging.set_verbosity_error()
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name)
    for line in sys.stdin:
        path, meant = json.loads(line)
        sound = processor(np.fromfile(path, np.float32), sampling_rate=16000, return_tensors="pt")
        tokens = model.generate(sound.input_features, language="en", max_new_tokens=_MOST_TOKENS)
        heard = processor.decode(tokens[0], skip_special_tokens=True)
        texts = map(processor.tokenizer.normalize, (meant, heard))
        print(json.dumps([text.split() for text in texts]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
