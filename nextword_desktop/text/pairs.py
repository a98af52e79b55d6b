"""Quotation marks and markup, which come in pairs. The line so far says which are open."""

import regex

from nextword_desktop.text.profile import Profile

QUOTES = "\"'“”„‘’‚«»‹›"
_MARKUP = "*_`~"
# What can end each opening mark, in any language.
_CLOSED_BY = {
    **{mark: mark for mark in "\"'”’" + _MARKUP},
    "“": "”",
    "„": "“”",
    "‘": "’",
    "‚": "‘’",
    "«": "»",
    "»": "«»",
    "‹": "›",
    "›": "‹›",
    "<": ">",
}
_RUN = regex.compile(rf"([{QUOTES}{_MARKUP}<>])\1*")
_FARTHEST = 2000


def closes(before: str, mark: str, profile: Profile) -> bool:
    """Whether `mark`, typed after the word that `before` ends in, belongs right against it."""
    if mark not in QUOTES + _MARKUP + ">":
        return False
    if any(mark in _CLOSED_BY[opening] for opening in _open_marks(before)):
        return True
    # It may end a quotation that began in an earlier paragraph, or be an apostrophe.
    return mark in "'’" or (mark in QUOTES and mark not in profile.opening_quotes + '"')


def _open_marks(before: str) -> list[str]:
    line = before[-_FARTHEST:].rpartition("\n")[2] + "x"
    marks: list[str] = []
    for run in _RUN.finditer(line):
        mark, left, right = run[1], line[: run.start()][-1:], line[run.end()]
        if left.isalnum() and right.isalnum():
            continue  # As in don't and file_name.
        ended = [place for place, each in enumerate(marks) if mark in _CLOSED_BY[each]]
        if ended and left.strip():
            del marks[ended[-1] :]
        elif mark in _CLOSED_BY and not (left.isalnum() or left in (*".,!?",) or right.isspace()):
            marks.append(mark)
    return marks
