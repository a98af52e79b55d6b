"""Text normalisation for English: numbers, dates, addresses and abbreviations become words.

At each place of a sentence, the first rule that matches says what is read. In what it returns, a
capital and a stop ("B.") is the name of a letter, and a comma is a pause.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import regex

from nextword_desktop.speech.numbers import cardinal, decimal, digits, in_pairs, ordinal, two_digits
from nextword_desktop.speech.rules import RULES


class Token(NamedTuple):
    start: int
    end: int
    words: list[str]
    """Or a punctuation mark."""


type _Read = Callable[[re.Match[str]], str | None]
"""None leaves the place to the next rules."""

_READERS: list[tuple[re.Pattern[str], _Read]] = []
_MONTHS = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
]  # fmt: skip
_ROMAN = "II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()  # noqa: SIM905
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion", "thousand": "thousand"}
_IN_ADDRESSES = {".": "dot", "/": "slash", "-": "dash", "_": "underscore", "@": "at", ":": "colon"}
_UNACCENTED = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "Æ": "Ae", "Ø": "O"}
    | {"Ł": "L", "Đ": "D", "’": "'", "ʼ": "'"}
)


def _any_of(strings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(strings, key=len, reverse=True)))


_AMOUNT = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_CURRENCY = _any_of(RULES["currencies"])
_UNIT = rf"(?:{_any_of(RULES['units'])})(?![\w'’&])"
_DAY = r"(?P<day>[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b(?![:.,]\d)"
# In small letters, "may" and "march" are more often verbs.
_MONTH_NAMES = [*_MONTHS, *(month[:3] for month in _MONTHS), "Sept"]
_MONTH = rf"(?P<month>(?!may|mar)(?ai:{_any_of(_MONTH_NAMES)}))\b(?:\.(?= \d))?"
_HALF_DAY = r" ?(?P<half>[ap])(?:\.m\b\.?|m\b)"


def tokens(sentence: str, *, day_first: bool = False) -> Iterator[Token]:
    """`day_first` reads 3/4/2025 as the third of April."""
    readers, at = [(_NUMERIC_DATE, _day_first if day_first else _month_first), *_READERS], 0
    while at < len(sentence):
        for pattern, read in readers if not sentence[at].isspace() else ():
            if (match := pattern.match(sentence, at)) and (said := read(match)) is not None:
                if words := said.replace(",", " ,").split():
                    yield Token(at, match.end(), words)
                at = match.end()
                break
        else:
            at += 1


def spelt(letters: str) -> str:
    return " ".join(f"{letter}." for letter in letters.upper() if letter.isalpha())


def _rule(pattern: str) -> Callable[[_Read], _Read]:
    """Of two on one function, the lower is tried first."""

    def add(read: _Read) -> _Read:
        _READERS.append((re.compile(pattern), read))
        return read

    return add


def _before(match: re.Match[str]) -> str:
    """The word before it."""
    return "".join(match.string[: match.start()].split()[-1:])


def _after(match: re.Match[str]) -> str:
    return match.string[match.end() :].lstrip()


def _plain(text: str) -> str:
    return " ".join(word for token in tokens(text) for word in token.words)


_NUMERIC_DATE = re.compile(r"(\d\d?)(?:/(\d\d?)/(\d{4}|\d\d)|[.-](\d\d?)[.-](\d{4}))\b")


def _date(day: int, month: int, year: str) -> str | None:
    if not (1 <= month <= len(_MONTHS) and 1 <= day <= 31):
        return None
    said = two_digits(int(year)) if len(year) == 2 else in_pairs(int(year))
    return f"{_MONTHS[month - 1]} {ordinal(day)}, {said or 'two thousand'}"


def _day_first(match: re.Match[str]) -> str | None:
    one, other, year = filter(None, match.groups())
    return _date(int(one), int(other), year) or _date(int(other), int(one), year)


def _month_first(match: re.Match[str]) -> str | None:
    one, other, year = filter(None, match.groups())
    return _date(int(other), int(one), year) or _day_first(match)


@_rule(r"(\d{4})-(\d\d)-(\d\d)\b")
def _iso_date(match: re.Match[str]) -> str | None:
    return _date(int(match[3]), int(match[2]), match[1])


@_rule(rf"{_MONTH} {_DAY}")
@_rule(rf"{_DAY} (?:of )?{_MONTH}")
def _day_and_month(match: re.Match[str]) -> str:
    month = next(month for month in _MONTHS if month.startswith(match["month"].title()))
    day = ordinal(int(match["day"]))
    if match.start("month") < match.start("day"):
        return f"{month} {day}"
    return f"{'the ' * (_before(match).lower() != 'the')}{day} of {month}"


@_rule(
    r"(?i)(?:https?://|(?=www\.|[\w.+-]+@[\w-]+\.\w|[\w.-]+\.(?:com|org|net|edu|gov|io|uk)\b))"
    r"(?P<address>[^\s<>\"]*\w)"
)
def _address(match: re.Match[str]) -> str:
    def read(part: str) -> str:
        if part.isdecimal():
            return digits(part)
        if part.lower() in ("www", "edu", "io", "uk"):
            return spelt(part)
        return _IN_ADDRESSES.get(part) or (_unaccented(part) if part.isalpha() else "")

    return " ".join(map(read, re.findall(r"[^\W\d_]+|\d+|.", match["address"])))


@_rule(rf"(?i)(?:{_any_of(RULES['abbreviations'])})(?![\w'’])(?:\.(?=.))?")
def _abbreviation(match: re.Match[str]) -> str | None:
    said: str | None = RULES["abbreviations"].get(match[0].lower().removesuffix("."))
    return said


@_rule(rf"(?:{_any_of(RULES['exact'])})(?![\w'’])(?:\.(?=.))?")
def _exact_abbreviation(match: re.Match[str]) -> str:
    return str(RULES["exact"].get(match[0]) or RULES["exact"][match[0][:-1]])


@_rule(r"(?i)(st|dr)\b(?:\.(?=.))?")
def _title_or_street(match: re.Match[str]) -> str:
    title, street = ("saint", "street") if match[1].lower() == "st" else ("doctor", "drive")
    before = match.string[: match.start()].split()
    follows_name = len(before) > 1 and re.fullmatch(r"[A-Z][a-z]+|\d+(st|nd|rd|th)", before[-1])
    has_name = _after(match)[:1].isupper()
    is_numbered = any(word.isdecimal() for word in before[-3:-1])
    if street == "street" and not has_name:
        return street if before and before[-1].lower() not in ("to", "at", "in", "of") else title
    return street if follows_name and (is_numbered or not has_name) else title


@_rule(r"(?:[Nn]o\. ?|#)(?=\d)")
def _number_sign(_match: re.Match[str]) -> str:
    return "number"


@_rule(r"(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?!\d)")
@_rule(rf"(?i)(?P<hour>1[0-2]|0?\d)(?:[:.]?(?P<minute>[0-5]\d))?{_HALF_DAY}")
def _time(match: re.Match[str]) -> str:
    parts = match.groupdict()
    hour, minutes = int(parts["hour"]), two_digits(int(parts["minute"] or 0))
    if half := parts.get("half"):
        return f"{cardinal(hour)} {minutes} {spelt(half + 'm')}"
    seconds = int(parts["second"] or 0)
    rest = f"and {cardinal(seconds)} second{'s' * (seconds > 1)}" if seconds else ""
    return f"{cardinal(hour)} {minutes or ("o'clock" if 0 < hour <= 12 else 'hundred')} {rest}"


@_rule(
    rf"(?P<currency>{_CURRENCY}) ?(?P<amount>{_AMOUNT})"
    r"(?: ?(?P<scale>(?ai:k|m|bn?|thousand|[mb]illion|trillion))\b)?"
)
@_rule(rf"(?P<amount>{_AMOUNT}) ?(?P<currency>{_CURRENCY})(?!\d)")
def _money(match: re.Match[str]) -> str:
    one, several, one_part, parts = RULES["currencies"][match["currency"]]
    whole, _, fraction = match["amount"].replace(",", "").partition(".")
    scale = (match.groupdict().get("scale") or "").lower()
    if scale or len(fraction) > 2:
        scale = scale and (_SCALES.get(scale) or _SCALES[scale[0]])
        return f"{decimal(match['amount'])} {scale} {several}"
    large, small = int(whole or 0), int(fraction.ljust(2, "0"))
    said = [f"{cardinal(large)} {one if large == 1 else several}"] * bool(large or not small)
    said += [f"{cardinal(small)} {one_part if small == 1 else parts}"] * bool(small)
    return " and ".join(said)


@_rule(r"\+\d[\d ()-]{6,}\d|(?:1-)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b|0\d+(?: \d{3,})+")
@_rule(r"\d{3}-(?!\d\d00)\d{4}\b|\d+(?:-\d+){2,}")
def _telephone(match: re.Match[str]) -> str:
    return "plus " * (match[0][0] == "+") + ", ".join(map(digits, re.findall(r"\d+", match[0])))


@_rule(rf"\d{{3,4}}(?=[A-Z]?(?: [A-Z\d][\w.]*){{1,3}} (?i:{_any_of(RULES['streets'].split())})\b)")
def _house_number(match: re.Match[str]) -> str:
    return in_pairs(int(match[0]))


@_rule(r"(?i)(\d{1,3}(?:,\d{3})+|\d+)(?:st|nd|rd|th)\b")
def _ordinal(match: re.Match[str]) -> str:
    return ordinal(int(match[1].replace(",", "")))


@_rule(r"(\d\d\d0|\d0)['’]?s\b")
def _decade(match: re.Match[str]) -> str:
    return re.sub("y$", "ie", in_pairs(int(match[1]))) + "s"


@_rule(r"(?:(\d+) )?([1-9])/(10|16|[2-9])\b(?!/)")
def _fraction(match: re.Match[str]) -> str | None:
    above, below = int(match[2]), int(match[3])
    if above >= below:
        return None
    if below == 10:
        return f"{decimal(match[1] or '')} {cardinal(above)} out of ten"
    part = {2: "half", 4: "quarter"}.get(below) or ordinal(below)
    whole = f"{decimal(match[1])} and " if match[1] else ""
    return f"{whole}{'a' if whole and above == 1 else cardinal(above)} {part}{'s' * (above > 1)}"


@_rule(r"(\d)['’] ?(\d\d?)(?:[\"”]|'')?(?!\d)")
def _height(match: re.Match[str]) -> str:
    return f"{decimal(match[1])} foot {decimal(match[2])}"


@_rule(rf"({_AMOUNT})(?: (?![kp]\b))?({_UNIT})")
def _measure(match: re.Match[str]) -> str:
    return f"{decimal(match[1])} {RULES['units'][match[2]][match[1] != '1']}"


@_rule(r"\d+(?:\.\d+){2,}")
def _version(match: re.Match[str]) -> str:
    return " point ".join(map(decimal, match[0].split(".")))


@_rule(_AMOUNT)
def _number(match: re.Match[str]) -> str:
    written = match[0]
    if not written.isdecimal():
        return decimal(written)
    is_dialled = _before(match).lower().rstrip(":") in ("call", "dial", "pin", "code", "ext.")
    is_code = len(written) > 4 and not written.endswith("00")
    if len(written) > 1 and (written[0] == "0" or is_code or (is_dialled and len(written) > 2)):
        return digits(written)
    return in_pairs(int(written)) if 1100 <= int(written) < 2100 else decimal(written)


@_rule(r"(?:(?<=Mon)|(?<=Tue)|(?<=day))[-–](?=Tue|Wed|Thu|Fri|Sat|Sun)")
@_rule(rf"(?:(?<=\d)|(?<=\d[ap]m))[-–](?=(?:{_CURRENCY})?\d)")
def _range(_match: re.Match[str]) -> str:
    return "to"


@_rule(rf"(?<![^\s(])[-−](?=(?:{_CURRENCY})?\.?\d)")
def _minus(_match: re.Match[str]) -> str:
    return "minus"


@_rule(r"(?<=\d)(?: ?[x*] ?(?=\d)|x\b)|(?<=\d )[x*](?= \d)")
def _times(_match: re.Match[str]) -> str:
    return "times"


@_rule(r"(?<=\d)/(?=\d)")
def _over(_match: re.Match[str]) -> str:
    return "over"


@_rule(rf"(?<=\d)/({_UNIT}|day|week|month|year|hour)\b")
def _rate(match: re.Match[str]) -> str:
    return f"per {RULES['units'].get(match[1], [match[1]])[0]}"


@_rule(r"(?<=\d)[½¼¾]")
def _mixed_fraction(match: re.Match[str]) -> str:
    return f"and {RULES['symbols'][match[0]]}"


@_rule(r"[IVX]+\b(?!-)")
def _roman_numeral(match: re.Match[str]) -> str | None:
    name = _before(match)
    if match[0] not in _ROMAN:
        return None
    number = _ROMAN.index(match[0]) + 2
    if name.lower() in RULES["numbered"].split():
        return cardinal(number)
    # "An IV" is a drip, and "Malcolm X" is no king.
    is_king = name.istitle() and len(name) > 3 and name.isalpha() and len(match[0]) > 1
    return f"the {ordinal(number)}" if is_king else None


@_rule(r"(?:[A-Za-z]\.){2,}(?![a-z])|[A-Z]\.(?= [A-Z])|(?<=\d)[A-Za-z]\b|[A-Z](?=[\d&])")
def _letters(match: re.Match[str]) -> str | None:
    return None if match[0] == "I." else spelt(match[0])


# With soft hyphens, and accents that are characters of their own.
@_rule(r"[^\W\d_½¼¾](?:[^\W\d_]|[\u0300-\u036f\xad]|['’ʼ](?=[^\W\d_]))*")
def _word(match: re.Match[str]) -> str:
    return re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", _unaccented(match[0]))


def _unaccented(word: str) -> str:
    """Letters of other scripts are left out."""
    return re.sub(r"[^A-Za-z']", "", unicodedata.normalize("NFKD", word.translate(_UNACCENTED)))


@_rule(r"[:;]-?[()DP](?!\w)")
def _emoticon(match: re.Match[str]) -> str:
    return ", sad face" if match[0].endswith("(") else ", smiley face"


@_rule(r"[.!?]+(?!\w)|[,;:…—()\[\]]|\.{2,}|[-–]+(?!\w)|--")
def _punctuation(match: re.Match[str]) -> str:
    return next(
        (mark for mark in "?!." if mark in match[0] and not _after(match)[:1].islower()), ","
    )


@_rule(r"(.)\1*")
def _symbol(match: re.Match[str]) -> str:
    if said := RULES["symbols"].get(match[1]):
        return str(said)
    is_emoji = regex.match(r"\p{Extended_Pictographic}", match[1])
    return _plain(unicodedata.name(match[1], "").lower()) if is_emoji else ""
