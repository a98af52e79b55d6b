"""Which word or sentence a key has just finished."""

import regex

from nextword_desktop.speech.sentences import ends_sentence, sentence_at

REACH = 1000
"""How much of the line before an edit matters."""

# A mark after a digit may be part of the number, so there it takes a space.
_LAST_WORD = regex.compile(r"(?r)(\S*\w)(?:[^\w\s]*\s[^\w]*|(?<!\d)[,.;:!?…)”\"][^\w\s]*)\Z")
_DIGIT_AND_STOP = regex.compile(r"(?r)\d\.\Z")
_LAST_CHUNK = regex.compile(r"(?r)\S*\Z")


def finished_words(before: str, removed: str, inserted: str) -> str:
    """There are several after a phrase was accepted, and none after most keys."""
    old, new = (_LAST_WORD.match(before + text) for text in (removed, inserted))
    if not new or (old and old[1] == new[1] and old.start() == new.start()):
        return ""
    first = _LAST_CHUNK.match(before)
    assert first
    return new.string[min(first.start(), new.start()) : new.end(1)].strip()


def finished_sentence(before: str, removed: str, inserted: str, language: str) -> str:
    old, new = (_last_sentence(before + text, language) for text in (removed, inserted))
    return (before + inserted)[slice(*new)] if new and not (old and old[0] == new[0]) else ""


def _last_sentence(text: str, language: str) -> tuple[int, int] | None:
    """None unless it is finished."""
    line = text.rstrip()
    if not line or _DIGIT_AND_STOP.match(text):
        return None
    if text.endswith("\n") or ends_sentence(line.rsplit(maxsplit=1)[-1], language):
        return sentence_at(line, len(line), language)
    return None
