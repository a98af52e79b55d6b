"""Text files to one stream of token numbers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.inputs import read_blocks
from nextword_desktop.text.tokenizer import START, Tokenizer, is_word
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.recipe import Source

# Stands between lines, as a chunk of its own. No decoded text holds a lone surrogate.
_NEW_LINE = "\ud800"


@dataclass(frozen=True)
class Corpus:
    tokens: list[str]
    """Every distinct token, as it was written."""
    streams: list[NDArray[np.int32]]
    """For each source, indices into `tokens`. Each line begins with START."""


def read_corpus(sources: Sequence[Source], tokenizer: Tokenizer, progress: Progress) -> Corpus:
    token_numbers: defaultdict[str, int] = defaultdict(count().__next__)
    token_numbers[START]
    streams = []
    for source in progress(sources, "Reading", "file"):
        chunk_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        blocks = []
        for block in read_blocks(source.path):
            chunks = f" {_NEW_LINE} ".join(["", *block.splitlines()]).split()
            blocks.append(np.fromiter(map(chunk_numbers.__getitem__, chunks), np.int32))
        # Far fewer than the chunks themselves, so the real tokenizer is affordable.
        tokenized = [
            (START,) if chunk == _NEW_LINE else tokenizer.chunk_tokens(chunk)
            for chunk in chunk_numbers
        ]
        if not any(map(is_word, chain.from_iterable(tokenized))):
            raise NextwordError(f"{source.path} has no words in it.")
        flat = np.fromiter(map(token_numbers.__getitem__, chain.from_iterable(tokenized)), np.int32)
        lengths = np.fromiter(map(len, tokenized), np.int64)
        streams.append(np.concatenate([_expand(block, flat, lengths) for block in blocks]))
    return Corpus(list(token_numbers), streams)


def _expand(
    chunks: NDArray[np.int32], flat: NDArray[np.int32], lengths: NDArray[np.int64]
) -> NDArray[np.int32]:
    """Replace each chunk by its run of tokens in `flat`."""
    own = lengths[chunks]
    shifts = lengths.cumsum()[chunks] - own.cumsum()
    places: NDArray[np.int64] = np.repeat(shifts, own) + np.arange(own.sum())
    return flat[places]
