"""The one tokenizer, for training and for typing.

Text is split at white space into *chunks*, and a chunk's tokens depend on nothing outside it.
So training tokenizes each distinct chunk once, and an edit only disturbs the chunks it touches.
Scripts that are written without spaces are not split into words.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from nextword_desktop.text.folding import normalise

START = "<s>"
UNKNOWN = "<unknown>"
NUMBER = "<number>"
URL = "<url>"
EMAIL = "<email>"
HANDLE = "<handle>"
HASHTAG = "<hashtag>"
CODE = "<code>"
EMOJI = "<emoji>"
SYMBOL = "<symbol>"
OPEN_QUOTE = "“"
CLOSE_QUOTE = "”"
DASH = "—"
ELLIPSIS = "…"
WITHHELD = "\0"
"""Stands in a text for a word that is not to be read."""

LONGEST_WORD = 48
LONGEST_CHUNK = 300

# After these, a capital may be there for the sentence's sake and says nothing about the word.
CASE_HIDING = frozenset(
    {START, OPEN_QUOTE, CLOSE_QUOTE, "(", ")", ":", DASH, ELLIPSIS, EMOJI, SYMBOL}
)
# These can stand before the first word of a sentence.
_LEADING = CASE_HIDING | {"-", "/"}

_LETTERS = r"\p{L}[\p{L}\p{M}\p{Cf}]*"
_TO_CHUNK_END = r"\S*?(?=[.,;:!?…\"'”’»)\]}>]*$)"
_DOMAINS = "com|org|net|edu|gov|info|io|dev|co|uk|de|fi|ru|eu|ca|au|ly|tv"
_PIECE = regex.compile(
    rf"""
      (?P<url> (?i: [a-z][a-z0-9+]*:// | www\. ) {_TO_CHUNK_END} )
    | (?P<email> \w[\w.+%-]*@ (?: [\w-]+ (?:\.[\w-]+)* )? )
    | (?P<domain> (?:\w[\w-]*\.)+ (?:{_DOMAINS})\b (?: / {_TO_CHUNK_END} )? )
    | (?P<handle> @\w+ )
    | (?P<hashtag> \#(?!\d+\b)\w+ )
    | (?P<emoticon> (?: [:;=]-?[()DPp/] | <3 ) (?!\w) (?<!\w:[/)]) )
    | (?P<year> (?:19|20)\d\d (?![\w]|[.,:/]\d) )
    | (?P<time> \d\d?:\d\d (?![\w]|:\d) )
    | (?P<ordinal> \d+ (?:st|nd|rd|th)\b )
    | (?P<number> \d+ (?:[.,:/]\d+)* (?:['’]?[^\W_]+)? )
    | (?P<dotted> \p{{L}}\p{{L}}? (?<![a-z]{{2}}) (?:\.\p{{L}}\b)+ \.? )
    | (?P<code> {_LETTERS} (?:\d|_+[^\W_]) (?:\w*[^\W_])? (?:['’]s\b)? )
    | (?P<word> {_LETTERS} (?:['’]{_LETTERS})* )
    | (?P<ellipsis> \.{{2,}} | … )
    | (?P<stop> [.!?]+ )
    | (?P<quote> ["'`“”„‘’‚«»‹›]+ )
    | (?P<opening> [(\[{{] )
    | (?P<closing> [)\]}}] )
    | (?P<dash> -{{2,}} | [–—―] | ^-$ )
    | (?P<mark> [-,;:/&%] )
    | (?P<currency> \p{{Sc}} )
    | (?P<emoji> (?: [\p{{Extended_Pictographic}}\p{{Regional_Indicator}}]
                     [\p{{Emoji_Modifier}}\p{{M}}\u200d]* )+ )
    | (?P<withheld> \x00 )
    | (?P<invisible> \p{{Cf}}+ | \p{{Cc}}+ )
    | (?P<symbol> (?P<same>.)(?P=same)* )
    """,
    regex.VERBOSE,
)
_CLASS_OF = {
    "url": URL,
    "domain": URL,
    "email": EMAIL,
    "handle": HANDLE,
    "hashtag": HASHTAG,
    "emoticon": EMOJI,
    "emoji": EMOJI,
    "year": "<year>",
    "time": "<time>",
    "ordinal": "<ordinal>",
    "number": NUMBER,
    "code": CODE,
    "ellipsis": ELLIPSIS,
    "opening": "(",
    "closing": ")",
    "dash": DASH,
    "currency": "$",
    "symbol": SYMBOL,
    "withheld": UNKNOWN,
}


class Piece(NamedTuple):
    """A token and the part of its chunk that it stands for."""

    token: str
    start: int
    end: int


def is_word(token: str) -> bool:
    """Words can be suggested. Classes, punctuation and "e.g." are context only."""
    return token[0].isalpha() and token[-1] != "."


def pieces(chunk: str) -> Iterator[Piece]:
    """Cut up a chunk. Where sentences end is left to `Tokenizer`, which knows the language."""
    if len(chunk) > LONGEST_CHUNK:
        yield Piece(CODE, 0, len(chunk))
        return
    opening = True
    for match in _PIECE.finditer(chunk):
        kind, text = match.lastgroup, match[0]
        if kind == "word":
            token = normalise(text) if len(text) <= LONGEST_WORD else CODE
        elif kind == "dotted":
            token = text.lower().removesuffix(".") + "."
        elif kind == "stop":
            token = text[-1]
        elif kind == "quote":
            token = OPEN_QUOTE if opening and text != "”" else CLOSE_QUOTE
        elif kind == "invisible":
            continue
        else:
            token = _CLASS_OF.get(kind or "", text)
        opening = token in (OPEN_QUOTE, "(", DASH, ":") or (opening and token == SYMBOL)
        yield Piece(token, *match.span())


def starts_sentence(context: list[str]) -> bool:
    """Whether the word after `context`, the tokens of the sentence so far, takes a capital."""
    # Finnish opens a quotation with the mark that ends one elsewhere.
    if context[-2:] in ([",", OPEN_QUOTE], [":", OPEN_QUOTE], [":", CLOSE_QUOTE]):
        return True
    return _LEADING.issuperset(context)


class Tokenizer:
    """Turns text into tokens, with START at the head of every line and sentence."""

    def __init__(self, abbreviations: Iterable[str] = ()) -> None:
        self.abbreviations = frozenset(word.lower().removesuffix(".") for word in abbreviations)
        self.recent_chunk_tokens = lru_cache(maxsize=2000)(self.chunk_tokens)

    def chunk_tokens(self, chunk: str) -> tuple[str, ...]:
        if chunk.isalpha() and len(chunk) <= LONGEST_WORD:
            return (normalise(chunk),)
        # Most other chunks are a word with a comma or a stop, and need no expression either.
        word, mark = chunk[:-1], chunk[-1:]
        if mark in ",." and word.isalpha() and len(word) <= LONGEST_WORD and word.lower() != "www":
            word = normalise(word)
            if mark == ",":
                return word, mark
            return (word,) if self._is_abbreviation(word) else (word, mark, START)
        return self._cut_up(chunk)

    def _cut_up(self, chunk: str) -> tuple[str, ...]:
        tokens: list[str] = []
        ended = False
        for token, start, end in pieces(chunk):
            if ended and token not in (CLOSE_QUOTE, ")", SYMBOL):
                # Not in "report.txt" or "Yahoo!,".
                if token not in (",", ";") and not chunk[start].islower():
                    tokens.append(START)
                ended = False
            if token == "." and tokens and self._is_abbreviation(tokens[-1]):
                continue
            tokens.append(token)
            ended = ended or (token in (".", "!", "?") and not chunk[end : end + 1].isdigit())
        return (*tokens, START) if ended else tuple(tokens)

    def tokens(self, text: str) -> list[str]:
        tokens: list[str] = []
        for line in text.splitlines():
            tokens.append(START)
            for chunk in line.split():
                tokens += self.recent_chunk_tokens(chunk)
        return tokens

    def context(self, chunks: list[str]) -> list[str]:
        """The tokens of the unfinished sentence at the end of `chunks`, from its START on."""
        context = [START]
        for chunk in chunks:
            for token in self.recent_chunk_tokens(chunk):
                if token == START:
                    context.clear()
                context.append(token)
        return context

    def _is_abbreviation(self, token: str) -> bool:
        is_initial = len(token) == 1 and token.isupper() and token != "I"
        return is_initial or token.lower() in self.abbreviations
