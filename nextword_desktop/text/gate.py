"""The gate that the user's text passes before it is counted, stored or read by a model.

It takes out what looks like a password or a key, and what a word like "password" announces. It will
miss some, so whatever stores words also leaves out the unknown ones that were written only once.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from nextword_desktop.text.tokenizer import LONGEST_CHUNK, WITHHELD

_CORE = regex.compile(r"^[\"'“‘„«(\[{<*_`#>~]*(.*?)[\"'”’»)\]}>*_`~.,;:!?…]*$", regex.DOTALL)
_INNER_SYMBOL = regex.compile(r"[!?$%^*_=+#@~|\\<>{}&;]")
_LETTER_AND_DIGIT = regex.compile(r"\p{L}.*\d|\d.*\p{L}")
_LETTERS = regex.compile(r"\p{L}+")
_HUMP = regex.compile(r"\p{Lu}*\p{Ll}+|\p{Lu}+")
# German writes one sound with two or three letters, as in "Rechtsschutz".
_NO_VOWELS = regex.compile(r"(?i)(?>sch|ch|[b-df-hj-np-tv-xz]){7}")
_CUE = re.compile(
    r"""pass(?:w(?:[oö]r[dt]|d)|phrase|code) | kennw[oö]rt | salasan | парол | contraseña
      | wachtwoord | lösenord | (?:pass|pwd?|secret|token|key|pin)(?=[:=]) | ^\W*pwd?\b""",
    re.VERBOSE,
)
_LEADS_ON = re.compile(r"(?i).*[:=–—-]|is|are|was|ist|lautet|on|это")
_QUANTITY = re.compile(r"\W?\d[\d.,:]*(?:[a-zA-Z]{1,2}|(?:-[a-z]+)+)\W*")
_SENTENCE_END = re.compile(r"[.!?]\W*$")
_SHORTEST_TO_COPY = 6
DOUBTFUL_CHUNKS = 5
"""Withheld after "password", as in "the password for the safe is ..."."""


def screen(lines: Iterable[str]) -> Iterator[str]:
    """The lines with WITHHELD in the place of each possible secret. Each can then be read alone."""
    for chunks, doubts in _doubts(lines):
        for place in doubts:
            chunks[place] = withhold(chunks[place])
        yield " ".join(chunks)


def screen_prompt(lines: list[str]) -> list[list[str]]:
    """The chunks of each line, for a network, which copies from what it reads."""
    screened = []
    for chunks, doubts in _doubts(lines):
        screened.append(chunks)
        for place, doubt in doubts.items():
            chunk = chunks[place]
            # The words just typed have to be read, and nothing can copy them yet.
            if doubt and (len(screened) < len(lines) or place + doubt <= len(chunks)):
                chunks[place] = "***"
            elif could_be_copied(chunk):
                chunks[place] = "@you" if chunk[0] == "@" else "***"
    return screened


def announces_secret(chunk: str) -> bool:
    return bool(_CUE.search(chunk[-LONGEST_CHUNK:].lower()))


def could_be_copied(chunk: str) -> bool:
    """Whether it looks like a secret, and is more than a quantity or a few characters."""
    return len(chunk) >= _SHORTEST_TO_COPY and _judge(chunk)[0] and not _QUANTITY.fullmatch(chunk)


def withhold(chunk: str) -> str:
    """What stands for a chunk that is not to be read. A sentence still ends where it did."""
    return WITHHELD + "." * bool(_SENTENCE_END.search(chunk[-LONGEST_CHUNK:]))


def looks_secret(chunk: str) -> bool:
    """Letters mixed with digits or symbols, or in random case, as words never are."""
    if len(chunk) > LONGEST_CHUNK:
        return True
    word = chunk.rstrip(",.")
    if word.isalpha() and word[1:].islower():
        return bool(_NO_VOWELS.search(word)) and word.isascii()
    core = _CORE.sub(r"\1", chunk)
    if _INNER_SYMBOL.search(core) or _LETTER_AND_DIGIT.search(core):
        return True
    if ":" in core and announces_secret(core):
        return True
    for run in _LETTERS.findall(core):
        # "McDonald" and "QPlainTextEdit" have long humps; "xKqPzLmW" has not.
        humps = len(_HUMP.findall(run))
        if humps > 2 and len(run) < 3.2 * humps:
            return True
    return core.isascii() and bool(_NO_VOWELS.search(core))


@lru_cache(maxsize=4000)
def _judge(chunk: str) -> tuple[bool, bool]:
    """Whether it looks like a secret, and whether it announces one."""
    return looks_secret(chunk), announces_secret(chunk)


def _doubts(lines: Iterable[str]) -> Iterator[tuple[list[str], dict[int, int]]]:
    """Each line's chunks, and at the places of possible secrets, how far the doubt still reaches.

    The doubt goes on after a line like "Password:", and onto any line of only one chunk. An empty
    line uses up as much of it as a chunk, so no line matters for more than DOUBTFUL_CHUNKS lines.
    """
    doubt, leads_on = 0, False
    for line in lines:
        chunks, doubts = line.split(), {}
        if len(chunks) > 1 and not leads_on:
            doubt = 0
        for place, (is_secret, announces) in enumerate(map(_judge, chunks)):
            if doubt or is_secret or announces:
                if doubt or is_secret:
                    doubts[place] = doubt
                doubt = DOUBTFUL_CHUNKS if announces else max(doubt - 1, 0)
        if doubt and chunks:
            end = chunks[-1].rstrip("*_`")
            leads_on = bool(_LEADS_ON.fullmatch(end) or (end[-1:].isalpha() and _judge(end)[1]))
        elif doubt:
            doubt -= 1
        yield chunks, doubts
