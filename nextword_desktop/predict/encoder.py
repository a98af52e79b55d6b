"""The user's own text as ids, with everything that might be a secret blanked out."""

from collections.abc import Sequence
from typing import Protocol

from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS, WITHHELD, announces_secret, looks_secret
from nextword_desktop.text.tokenizer import CASE_HIDING, START, SYMBOL, Tokenizer

_MOST_REMEMBERED = 40_000

# A chunk's ids where its case shows and where it is hidden, whether it hides the next one's case,
# and whether it announces a secret. A plain tuple, which the garbage collector can pass over.
_Chunk = tuple[tuple[int, ...], tuple[int, ...], bool, bool]


class Numbering(Protocol):
    def ids(self, tokens: Sequence[str], previous: str) -> list[int]: ...


class Reader:
    def __init__(self, tokenizer: Tokenizer, numbering: Numbering) -> None:
        self._tokenizer = tokenizer
        self._numbering = numbering
        self._chunks: dict[str, _Chunk] = {}

    def ids(self, text: str) -> list[int]:
        ids = []
        for line in text.splitlines():
            ids.append(START_ID)
            case_hidden, doubtful = True, 0
            for chunk in line.split():
                shown, hidden, hides_case, announces = self._chunks.get(chunk) or self._read(chunk)
                ids += _blanked(shown) if doubtful > 0 else hidden if case_hidden else shown
                case_hidden = hides_case
                doubtful = DOUBTFUL_CHUNKS if announces else doubtful - 1
        return ids

    def _read(self, chunk: str) -> _Chunk:
        # Every chunk needs a token, or a margin of chunks would not be one of tokens.
        tokens = self._tokenizer.recent_chunk_tokens(chunk) or (SYMBOL,)
        if chunk.startswith(WITHHELD) or looks_secret(chunk):
            shown = hidden = tuple(START_ID if token == START else UNKNOWN_ID for token in tokens)
        else:
            shown = hidden = tuple(self._numbering.ids(tokens, ""))
            if tokens[0][0].isupper():
                hidden = tuple(self._numbering.ids(tokens, START))
        read = shown, hidden, tokens[-1] in CASE_HIDING, announces_secret(chunk)
        # The commonest chunks come early, so a full table is still a good one.
        if len(self._chunks) >= _MOST_REMEMBERED:
            for _ in range(100):
                self._chunks.popitem()
        self._chunks[chunk] = read
        return read


def _blanked(ids: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(START_ID if token == START_ID else UNKNOWN_ID for token in ids)
