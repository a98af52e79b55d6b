"""A passage as tokens, each with its place and with whether it is prose that can be checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from nextword_desktop.spelling.request import Passage
from nextword_desktop.text.tokenizer import START, Tokenizer, is_word, pieces

_CHUNK = re.compile(r"\S+")
_CODE_SPAN = re.compile(r"`[^`'’]+`")
# Words in one case, with punctuation around them and at most a dash or a comma between.
_WORD = r"(?:\p{L}[\p{Ll}\p{M}\p{Cf}]*|[\p{Lu}\p{M}]+)(?:['’]\p{L}+)?"
_PROSE = regex.compile(
    rf"""[\p{{Ps}}\p{{Pi}}\p{{Pf}}"'`*_>.…—–-]* {_WORD} (?:(?:[-,—–…]+|\.\.+){_WORD})*
    [^\p{{L}}\p{{N}}(\[{{=/\\]*""",
    regex.VERBOSE,
)


class Token(NamedTuple):
    text: str
    start: int
    end: int
    """The two are those of its chunk, unless it is prose."""
    is_prose: bool = False


def tokens_of(passage: Passage, tokenizer: Tokenizer) -> Iterator[Token]:
    yield Token(START, 0, 0)
    line = passage.text
    plain = _CODE_SPAN.sub(lambda code: re.sub(r"\S", "`", code[0]), line) if "`" in line else line
    for chunk, passed in zip(_CHUNK.finditer(line), passage.screened.split(), strict=False):
        start, end = chunk.span()
        tokens = tokenizer.recent_chunk_tokens(passed)
        if passed != plain[start:end] or not _PROSE.fullmatch(passed):
            yield from (Token(token, start, end) for token in tokens)
        elif passed.isalpha():
            yield Token(tokens[0], start, end, is_word(tokens[0]))
        else:
            words = (piece for piece in pieces(passed) if is_word(piece.token))
            for token in tokens:
                if is_word(token) and (word := next(words, None)):
                    yield Token(token, start + word.start, start + word.end, True)
                else:
                    yield Token(token, start, end)


def blanked(passage: Passage) -> str:
    """Its text, with a star for each character that the gate has withheld."""
    passed = iter(passage.screened.split())
    return _CHUNK.sub(
        lambda chunk: chunk[0] if chunk[0] == next(passed) else "*" * len(chunk[0]), passage.text
    )
