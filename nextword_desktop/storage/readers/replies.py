"""The sender's own words in the text of a message: no quotations, forwarded mail or signature.

Mail programs word these in many languages but lay them out alike, so the rules go by layout where
they can. The words in them are model-labelled.
"""

import re

# A header's label, as in "From:" or "*From:*".
_LABEL = re.compile(r"\*{0,2}([^\W\d_][\w-]{0,20}(?: [\w-]{1,12})?) ?\*{0,2}[:：]")
_INNER_LABEL = re.compile(r"[^\W\d_]: ")
_SENDER_OR_SUBJECT = re.compile(
    "from|von|lähettäjä|от|от кого|de|da|van|från|fra|od|subject|betreff|aihe|тема", re.I
)
_ADDRESS = re.compile(r"\w@\w")
_TIME = re.compile(r"\d[:.]\d\d\b")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|kirjoitti|(?:на)?писал|пишет|écrit|escribió|scritto|schreef|skrev)"
)
_END = re.compile(
    r"""--$ | [-_]{2,}\ ?(?: Original | Forwarded | Ursprüngliche | Weitergeleitete | Alkuperäinen
                           | Välitetty | Исходное | Пересылаемое | Перенаправленное )
      | Begin\ forwarded\ message: | Anfang\ der\ weitergeleiteten
      | (?: Sent\ from\ my | Get\ Outlook\ for | Von\ meinem | Lähetetty | Отправлено\ с )
        \ (?: iP[ah] | iOS | Android | BlackBerry | Samsung ) .{0,30}$""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST_ATTRIBUTION = 300
_HEADER_LINES = 8


def own_text(text: str) -> str:
    lines = list(map(str.strip, text.splitlines()))
    filled = [number for number, line in enumerate(lines) if line]
    for place, number in enumerate(filled):
        ahead = [lines[each] for each in filled[place : place + _HEADER_LINES]]
        if ahead[0].startswith(">"):
            lines[number] = ""
            continue
        if _END.match(ahead[0]) or _are_headers(ahead):
            return "\n".join(lines[:number]).rstrip("\n_-")
        if not ahead[0].endswith(":"):
            continue
        # It may be the line that says who wrote what follows, and may have been wrapped.
        marked = len(ahead) == 1 or ahead[1].startswith(">")
        above = lines[number - 1] if number and not _YEAR.search(ahead[0]) else ""
        wrapped = any(sign.search(above) for sign in (_YEAR, _ADDRESS)) and above[-1] not in ".!?"
        first = number - 1 if wrapped else number
        if _is_attribution(" ".join(lines[first : number + 1]), marked=marked):
            if not marked:
                return "\n".join(lines[:first])
            lines[first] = lines[number] = ""
    return "\n".join(lines)


def _are_headers(lines: list[str]) -> bool:
    """Whether the lines begin with the headers of another message, some perhaps wrapped."""
    if not _LABEL.match(lines[0]):
        return False
    labels, block, gap = [], "", 0
    for line in lines:
        label = _LABEL.match(line)
        if (gap := 0 if label else gap + 1) > 2:
            break
        if label:
            labels.append(label[1])
            block += line
    adjacent = len(lines) > 1 and _LABEL.match(lines[1])
    if _SENDER_OR_SUBJECT.fullmatch(labels[0]):
        return len(labels) > 1 or len(_INNER_LABEL.findall(lines[0])) > 2
    known = any(map(_SENDER_OR_SUBJECT.fullmatch, labels))
    dated = _ADDRESS.search(block) and _YEAR.search(block)
    return bool(adjacent and len(labels) > 2 and (known or dated))


def _is_attribution(line: str, *, marked: bool) -> bool:
    """Above a marked quotation one sign is enough. Else it could be "In 1946 Orwell wrote:"."""
    dated = _YEAR.search(line) and _TIME.search(line)
    signs = sum(map(bool, (_WROTE.search(line), _ADDRESS.search(line), dated)))
    return len(line) <= _LONGEST_ATTRIBUTION and signs >= (1 if marked else 2)
