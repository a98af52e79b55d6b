"""How a suggestion is written, given what has been typed of it."""


def is_shouted(text: str) -> bool:
    """Two capitals or more and no small letter; a single capital only starts a word."""
    return text.isupper() and sum(map(str.isupper, text)) > 1


def written(form: str, prefix: str, *, sentence_start: bool) -> str:
    """`form`, the word's own case, adapted to the prefix or else to its place in the sentence."""
    if prefix.isascii() and prefix.islower():
        return form
    if "’" in prefix:
        form = form.replace("'", "’")
    if is_shouted(prefix):
        return form if form.startswith(prefix) else form.upper()
    wants_capital = prefix[0].isupper() if prefix else sentence_start
    # "iPhone" and "eBay" keep their small letter.
    if wants_capital and form.islower():
        return form[0].title() + form[1:]
    return form
