"""How a suggestion is written, given what has been typed of it."""


def is_in_capitals(text: str) -> bool:
    """Caps Lock leaves ß as it is."""
    return text.replace("ß", "").isupper()


def is_shouted(text: str) -> bool:
    """Two capitals or more and no small letter; a single capital only starts a word."""
    return is_in_capitals(text) and sum(map(str.isupper, text)) > 1


def like(old: str, form: str) -> str:
    """`form` as a replacement for `old`: with its capitals and its kind of apostrophe."""
    return written(form, old if is_shouted(old) or "’" in old else old[0], sentence_start=False)


def written(form: str, prefix: str, *, sentence_start: bool, shouting: bool = False) -> str:
    """`form`, the word's own case, adapted to the prefix or else to its place in the sentence."""
    if prefix.isascii() and prefix.islower():
        return form
    if "’" in prefix:
        form = form.replace("'", "’")
    if is_shouted(prefix) or (shouting and (not prefix or is_in_capitals(prefix))):
        if form.startswith(prefix) and not shouting:
            return form
        return "ß".join(map(str.upper, form.split("ß"))) if "ß" in prefix else form.upper()
    wants_capital = prefix[0].isupper() if prefix else sentence_start
    # "iPhone" and "eBay" keep their small letter.
    if wants_capital and form.islower():
        return form[0].title() + form[1:]
    return form
