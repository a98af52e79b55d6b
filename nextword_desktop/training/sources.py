"""The named texts that a build, a report or an evaluation reads."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.readers.finding import has_text, is_collection, sources_in
from nextword_desktop.storage.readers.senders import only_own_mail
from nextword_desktop.storage.readers.source import TextSource

__all__ = ["TextSource", "find_sources"]

_LOCALE = re.compile(r"([a-z]{2})_[a-z]{2}\.(?:blogs|news|twitter)\b", re.I)


def find_sources(
    inputs: Sequence[Path], language: str = "en", senders: Collection[str] = ()
) -> list[TextSource]:
    """In the order given, and by name within a folder or a zip file.

    Where those hold the SwiftKey corpus, `language` ("de" or "de_DE") chooses among its files.
    An input that can be seen to be missing, empty or binary is refused here, before any long work.
    Such a file in a folder is skipped, and named on stderr.
    """
    found: dict[tuple[Path, str | None], TextSource] = {}
    for path in inputs:
        sources = list(sources_in(path, _say_skipped, required=True))
        if is_collection(path):
            sources = _in_language(sources, path, language)
        sources = [source for source in sources if has_text(source, named=source.required)]
        if not sources and is_collection(path):
            raise NextwordError(f"{path} holds no text that can be read.")
        for source in sources:
            found.setdefault((source.path.resolve(), source.member), source)
    sources = only_own_mail(list(found.values()), senders or None)
    if inputs and not sources:
        raise NextwordError(f"{inputs[0]} holds no text that can be read.")
    return _named_apart(sources)


@cache  # Some options read a source twice.
def _say_skipped(what: str) -> None:
    print(f"Skipped {what}.", file=sys.stderr)


def _in_language(sources: list[TextSource], holder: Path, language: str) -> list[TextSource]:
    wanted = language[:2].lower()
    spoken = [(found := _LOCALE.match(each.name)) and found[1].lower() for each in sources]
    if any(spoken) and wanted not in spoken:
        choices = ", ".join(sorted({code for code in spoken if code}))
        raise NextwordError(
            f"{holder} has no text in the language {language}. Use --language with: {choices}."
        )
    return [each for each, code in zip(sources, spoken, strict=True) if code in (None, wanted)]


def _named_apart(sources: list[TextSource]) -> list[TextSource]:
    """Files that share a name get as many of their folders before it as it takes."""
    places = [source.place.parts for source in sources]
    names = [source.name for source in sources]
    for depth in range(2, max(map(len, places), default=0) + 1):
        uses = Counter(names)
        names = [
            name if uses[name] == 1 else str(PurePosixPath(*place[-depth:]))
            for name, place in zip(names, places, strict=True)
        ]
    # A file's name need not be valid Unicode, but what is written into models and reports must.
    names = [name.encode(errors="backslashreplace").decode() for name in names]
    return [replace(source, name=name) for source, name in zip(sources, names, strict=True)]
