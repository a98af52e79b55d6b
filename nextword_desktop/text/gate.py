"""What looks like a password or a key, and so must never come back as a suggestion."""

import re
from collections.abc import Iterable, Iterator

import regex

_CORE = regex.compile(r"^[\"'“‘„«(\[{<*_`#>~]*(.*?)[\"'”’»)\]}>*_`~.,;:!?…]*$", regex.DOTALL)
_INNER_SYMBOL = regex.compile(r"[!?$%^*_=+#@~|\\<>{}&;]")
_LETTER_AND_DIGIT = regex.compile(r"\p{L}.*\d|\d.*\p{L}")
_LETTERS = regex.compile(r"\p{L}+")
_HUMP = regex.compile(r"\p{Lu}*\p{Ll}+|\p{Lu}+")
_NO_VOWELS = regex.compile(r"(?i)[b-df-hj-np-tv-xz]{7}")
# Unlike `re`, this lets go of the interpreter, and so lets keys in while a large text is read.
_CUE = regex.compile(
    r"""(?xi) ^\W* (?: pass(?:word|wd|phrase|code)s? | pwd? | pass(?=[:=]) | secret(?=[:=])
                     | token(?=[:=]) | key(?=[:=]) | passwort | kennwort | salasana | пароль )
        (?: ['’]s )? \b""",
)
_LEADS_ON = re.compile(r"(?i).*[:=–—-]|is|are|was|ist|lautet|on|это")
# Cut exactly where str.split cuts.
_CHUNK = re.compile(r"\S+")
_LONGEST_PLAIN = 300
DOUBTFUL_CHUNKS = 5
"""Blanked after "password", as in "the password for the safe is ..."."""
WITHHELD = "\0"
"""Put before a chunk, it keeps the chunk's words from being counted, as a secret's are."""


def looks_secret(chunk: str) -> bool:
    """Letters mixed with digits or symbols, or in random case, as words never are."""
    if len(chunk) > _LONGEST_PLAIN:
        return True
    word = chunk.rstrip(",.")
    if word.isalpha() and word[1:].islower():
        return bool(_NO_VOWELS.search(word)) and word.isascii()
    core = _CORE.sub(r"\1", chunk)
    if _INNER_SYMBOL.search(core) or _LETTER_AND_DIGIT.search(core):
        return True
    if _CUE.match(core) and ":" in core:
        return True
    for run in _LETTERS.findall(core):
        # "McDonald" and "QPlainTextEdit" have long humps; "xKqPzLmW" has not.
        humps = len(_HUMP.findall(run))
        if humps > 2 and len(run) < 3.2 * humps:
            return True
    return core.isascii() and bool(_NO_VOWELS.search(core))


def announces_secret(chunk: str) -> bool:
    """Whether an ordinary-looking word soon after `chunk` may be a password."""
    return bool(_CUE.match(chunk))


def screen(lines: Iterable[str]) -> Iterator[str]:
    """Mark what an earlier line may have announced as a password, so that each can be read alone.

    The doubt goes on after a line like "Password:", and onto any line of only one chunk. An empty
    line uses up as much of it as a chunk, so no line matters for more than DOUBTFUL_CHUNKS lines.
    """
    doubtful, leads_on = 0, False
    for line in lines:
        last = line.rsplit(None, DOUBTFUL_CHUNKS)[-DOUBTFUL_CHUNKS:]
        if len(last) > 1 and not leads_on:
            doubtful = 0
        if doubtful:
            line = _CHUNK.sub(lambda chunk: WITHHELD + chunk[0], line, count=doubtful)
            doubtful = max(doubtful - (len(last) or 1), 0)
        yield line
        for back, chunk in enumerate(reversed(last)):
            if announces_secret(chunk):
                doubtful = DOUBTFUL_CHUNKS - back
                break
        if doubtful and last:
            end = last[-1].rstrip("*_`")
            leads_on = bool(_LEADS_ON.fullmatch(end) or _CUE.fullmatch(end))


def withheld_text(text: str) -> str:
    """`screen` for a whole text."""
    return "\n".join(screen(text.splitlines()))
