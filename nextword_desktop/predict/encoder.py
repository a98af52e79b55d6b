"""Text as ids."""

from collections.abc import Callable, Sequence

from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.text.tokenizer import CASE_HIDING, START, SYMBOL, Tokenizer

_MOST_REMEMBERED = 40_000

IdOf = Callable[[str, bool], int]
"""It is given a token, and whether its place hides its case."""
# A chunk's ids where its case shows and where it is hidden, and whether it hides the next one's.
# A plain tuple, which the garbage collector can pass over.
_Chunk = tuple[tuple[int, ...], tuple[int, ...], bool]


def ids_of(tokens: Sequence[str], id_of: IdOf, previous: str = START) -> list[int]:
    return list(
        map(id_of, tokens, map(CASE_HIDING.__contains__, (previous, *tokens)), strict=False)
    )


class Encoder:
    def __init__(self, tokenizer: Tokenizer, id_of: IdOf) -> None:
        self._tokenizer, self._id_of = tokenizer, id_of
        self._chunks: dict[str, _Chunk] = {}

    def ids(self, line: str) -> list[int]:
        """`line` has passed the gate."""
        ids, case_hidden = [START_ID], True
        for chunk in line.split():
            shown, hidden, hides_case = self._chunks.get(chunk) or self._encode(chunk)
            ids += hidden if case_hidden else shown
            case_hidden = hides_case
        return ids

    def _encode(self, chunk: str) -> _Chunk:
        # Every chunk needs a token, or a margin of chunks would not be one of tokens.
        tokens = self._tokenizer.recent_chunk_tokens(chunk) or (SYMBOL,)
        shown = hidden = tuple(ids_of(tokens, self._id_of, ""))
        if tokens[0][0].isupper():
            hidden = tuple(ids_of(tokens, self._id_of))
        # The commonest chunks come early, so a full table is still a good one.
        if len(self._chunks) >= _MOST_REMEMBERED:
            for _ in range(100):
                self._chunks.popitem()
        encoded = self._chunks[chunk] = shown, hidden, tokens[-1] in CASE_HIDING
        return encoded
