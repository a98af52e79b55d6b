"""Learned words as a file that can be carried to another computer."""

import json
from collections.abc import Iterator

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.counting import NgramCounts

VERSION = 2
_MARKER = "nextword-learned-words"
_ROWS_AT_ONCE = 5000


def exported(counts: NgramCounts) -> Iterator[bytes]:
    """JSON lines: a header with the tokens and their uses, then the phrases in batches."""
    header = {
        "format": _MARKER,
        "version": VERSION,
        "tokens": counts.tokens,
        "uses": counts.uses.tolist(),
        "added": list(counts.added),
    }
    yield json.dumps(header, ensure_ascii=False).encode() + b"\n"
    for first in range(0, len(counts.phrases), _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        batch = {"phrases": counts.phrases[part].tolist(), "weights": counts.weights[part].tolist()}
        yield json.dumps(batch, separators=(",", ":")).encode() + b"\n"


def is_export(text: str) -> bool:
    return _MARKER in text[:200]


def imported(text: str, name: str) -> NgramCounts:
    try:
        lines = filter(str.strip, text.split("\n"))
        header = json.loads(next(lines))
        if header["version"] > VERSION:
            raise NextwordError(f"“{name}” is from a newer Nextword.")
        batches = [
            (
                np.array(batch["phrases"], np.int64).reshape(-1, 4),
                np.array(batch["weights"], np.float32),
            )
            for batch in map(json.loads, lines)
        ]
        phrases, weights = map(np.concatenate, zip(*batches, strict=True))
        tokens, uses = header["tokens"], np.array(header["uses"], np.int64)
        if not (
            all(token.encode().split() == [token.encode()] for token in tokens)
            and uses.shape == (len(tokens),)
            and weights.shape == (len(phrases),)
            and 0 <= phrases.min() <= phrases.max() < len(tokens)
            and 0 <= weights.min() <= weights.max() < 1e9
            and 0 <= uses.min() <= uses.max() < 1e9
        ):
            raise ValueError("the parts do not fit together")
        # In version 1, an added word has three uses or more, and a phrase of blanks before it.
        alone = phrases[(phrases[:, :-1] == UNKNOWN_ID).all(axis=1), -1]
        added = header.get("added", [tokens[word] for word in alone[uses[alone] >= 3]])
        added = sorted(set(added).intersection(tokens))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise NextwordError(f"“{name}” is damaged, so nothing was imported.") from error
    return NgramCounts(tokens, uses, phrases, weights, added=added)
