"""English words from SCOWL, and which of them are American or British."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nextword_desktop.model.dictionary import COMMON, Entry, entry_of

# SCOWL sorts its words into sizes from 10 to 95. Its own spelling checkers stop at 60.
_COMMON_SIZE, _RARE_SIZE = 60, 80
_SCOWL_FILE = re.compile(r"(\w+)-(?:words|upper|contractions|proper-names|abbreviations)\.(\d+)")
_US, _GB = Entry.AMERICAN, Entry.BRITISH
_SCOWL_VARIETIES = {
    "english": _US | _GB,
    "american": _US,
    "variant_1": _US,
    "british": _GB,
    "british_variant_1": _GB,
}
# Each turns a part of a British spelling into the American one. They are model-labelled.
_DIFFERENCES = [
    rule.split(">")
    for rule in [
        r"our>or",
        r"([iy])s(?=[aeiy])>\1z",
        r"cos>coz",
        r"(?<=[bgtv])re>er",
        r"(?<=[bgtv])r(?=ed|ing)>er",
        r"ll>l",
        r"l>ll",
        r"ae>e",
        r"oeu>eu",
        r"oe>e",
        r"ence>ense",
        r"ctis>ctic",
        r"ogue>og",
        r"mme>m",
        r"ph>f",
        r"que>ck",
        r"oul>ol",
        r"ey>ay",
        r"ey>y",
        r"(?<=[lmnp])t$>ed",
        r"lt$>lled",
        r"e(?=ment|abl|ing)>",
        r"yre>ire",
        r"ough>ow",
        r"aught>aft",
        r"inium>inum",
        r"aero>air",
        r"sc>sk",
        r"ker>cur",
        r"py>pa",
    ]
]


def read(folder: Path) -> tuple[dict[str, int], list[tuple[str, str]]]:
    entries: defaultdict[str, int] = defaultdict(int)
    varieties: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for path in sorted(folder.iterdir()):
        name = _SCOWL_FILE.fullmatch(path.name)
        if name and name[1] in _SCOWL_VARIETIES:
            size = int(name[2])
            for word in path.read_text("utf-8").split():
                # Even the largest size helps to tell a name from a slip.
                if size <= _RARE_SIZE or not word.islower():
                    entries[word.lower()] |= entry_of(word, is_rare=size > _COMMON_SIZE)
                if word.islower():
                    sizes = varieties[word]
                    sizes[size] = sizes.get(size, 0) | _SCOWL_VARIETIES[name[1]]
    for word, sizes in varieties.items():
        used_in = 0
        for size, variety in sizes.items():
            used_in |= variety * (size <= max(_COMMON_SIZE, min(sizes)))
        if used_in != _US | _GB and word in entries:
            entries[word] |= used_in
    pairs = list(_pairs(entries))
    # A word with no counterpart is a thing of one country, and no misspelling in the other.
    paired = {word for pair in pairs for word in pair}
    for word in entries.keys() - paired:
        entries[word] &= ~(_US | _GB)
    for path in folder.glob("british_z-words.*"):
        for word in paired.intersection(path.read_text("utf-8").split()):
            entries[word] |= Entry.OXFORD * bool(entries[word] & _US)
    return entries, pairs


def _pairs(entries: dict[str, int]) -> Iterator[tuple[str, str]]:
    """SCOWL does not say which of its American words goes with which British one."""
    for word in [word for word, entry in entries.items() if entry & _GB and entry & COMMON]:
        changed = {word}
        for pattern, replacement in _DIFFERENCES:
            changed |= {re.sub(pattern, replacement, each) for each in changed}
        words = [each for each in changed if entries.get(each, 0) & Entry.SMALL]
        american = [each for each in words if not entries[each] & _GB]
        if american:
            yield min(american, key=lambda each: (not entries[each] & _US, each)), word
