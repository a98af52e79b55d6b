"""Numbers in English words."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {
    10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred",
}  # fmt: skip
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
_MOST_DIGITS = 15


def cardinal(number: int) -> str:
    if number < len(_SMALL):
        return _SMALL[number]
    if number >= 10**_MOST_DIGITS:
        return digits(str(number))
    if scale := next((scale for scale in _SCALES if number >= scale), None):
        head, rest = f"{cardinal(number // scale)} {_SCALES[scale]}", number % scale
    else:
        head, rest = _TENS[number // 10 - 2], number % 10
    return f"{head} {cardinal(rest)}" if rest else head


def ordinal(number: int) -> str:
    *head, last = cardinal(number).split()
    regular = f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th"
    return " ".join([*head, _ORDINALS.get(last, regular)])


def digits(written: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in written if digit.isdecimal())


def decimal(written: str) -> str:
    """Such as 1,250.75 or .5"""
    whole, *fractions = written.replace(",", "").split(".")
    return " point ".join([whole and cardinal(int(whole)), *map(digits, fractions)]).strip()


def in_pairs(number: int) -> str:
    """As years and house numbers are said: nineteen oh five, two twenty one."""
    high, low = divmod(number, 100)
    if not high or (high % 10 == 0 and low < 10):
        return cardinal(number)
    return f"{cardinal(high)} {two_digits(low) or 'hundred'}"


def two_digits(number: int) -> str:
    """The minutes of a time, or the end of a year. Nothing for 00."""
    return f"{'oh ' * (number < 10)}{cardinal(number)}" if number else ""
