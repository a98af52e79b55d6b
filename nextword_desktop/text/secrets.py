"""What looks like a password or a key, and so must never come back as a suggestion."""

import regex

_CORE = regex.compile(r"^[\"'“‘„«(\[{<*_`#>~]*(.*?)[\"'”’»)\]}>*_`~.,;:!?…]*$", regex.DOTALL)
_INNER_SYMBOL = regex.compile(r"[!?$%^*_=+#@~|\\<>{}&;]")
_LETTER_AND_DIGIT = regex.compile(r"\p{L}.*\d|\d.*\p{L}")
_LETTERS = regex.compile(r"\p{L}+")
_HUMP = regex.compile(r"\p{Lu}*\p{Ll}+|\p{Lu}+")
_NO_VOWELS = regex.compile(r"(?i)[b-df-hj-np-tv-xz]{7}")
_CUE = regex.compile(
    r"""(?xi) ^\W* (?: pass(?:word|wd|phrase|code)s? | pwd? | pass(?=[:=]) | secret(?=[:=])
                     | token(?=[:=]) | key(?=[:=]) | passwort | kennwort | salasana | пароль )
        (?: ['’]s )? \b""",
)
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
