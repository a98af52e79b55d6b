"""Learning from the user's files, and importing words. All of it blocks."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.learning import exchange
from nextword_desktop.learning.learner import Learner
from nextword_desktop.storage.readers import plain
from nextword_desktop.storage.readers.finding import has_text, is_collection, sources_in
from nextword_desktop.storage.readers.senders import SendersError, only_own_mail
from nextword_desktop.storage.readers.source import Skip, TextSource
from nextword_desktop.text.gate import screen

_PARAGRAPHS_AT_ONCE = 1000
_LIST_SEPARATOR = re.compile(r'[,;|\t"]')


@dataclass
class Report:
    files: int = 0
    new_paragraphs: int = 0
    skipped: list[str] = field(default_factory=list)
    """Each names what was left out, and why."""
    senders: list[tuple[str, int]] = field(default_factory=list)
    """With their numbers of messages. If there are any, nothing was learned: ask the user."""


def learn_from_files(
    learner: Learner,
    paths: list[Path],
    progress: Callable[[int, int], object],
    cancelled: Callable[[], bool],
    senders: Collection[str] | None = None,
) -> Report:
    """A paragraph counts once, whichever file it is in. What was read before a cancel stays.

    `senders` are the user's addresses, once they have been asked for.
    """
    report = Report()
    found = list(takewhile(lambda _: not cancelled(), _prose_in(paths, report.skipped.append)))
    try:
        sources = only_own_mail(found, senders, cancelled)
    except SendersError as question:
        return Report(senders=question.senders)
    waiting: list[str] = []
    learn = learner.start_import().learn
    for number, source in enumerate(sources):
        progress(number, len(sources))
        # In a corpus a line is a text of its own, but people wrap their lines.
        texts = map(plain.unwrapped, source.blocks()) if source.is_plain else source.blocks()
        paragraphs = screen(plain.paragraphs(texts))
        while not cancelled() and (more := list(islice(paragraphs, _PARAGRAPHS_AT_ONCE))):
            waiting += more
            if len(waiting) >= _PARAGRAPHS_AT_ONCE:
                report.new_paragraphs += learn(waiting)
                waiting = []
        if cancelled():
            break
        report.files += 1
    if waiting:
        report.new_paragraphs += learn(waiting)
    report.skipped = list(dict.fromkeys(report.skipped))
    return report


def import_words(learner: Learner, path: Path) -> None:
    """From an export, or from any list of words."""

    def refuse(what: str) -> None:
        raise NextwordError(f"Cannot read {what}.")

    sources = sources_in(path, refuse, required=True)
    text = "".join(block for source in sources for block in source.blocks())
    if exchange.is_export(text):
        learner.store.merge_export(exchange.imported(text, path.name))
    else:
        learner.add_words(_LIST_SEPARATOR.sub("\n", text))


def _prose_in(paths: list[Path], skip: Skip) -> Iterator[TextSource]:
    for path in paths:
        named = not is_collection(path)
        for source in sources_in(path, skip, required=False):
            if has_text(source, named=named) and (named or _is_writing(source)):
                yield source


def _is_writing(source: TextSource) -> bool:
    """A folder's other text files are programs, logs and keys."""
    if source.is_plain and source.kind not in (".txt", ".text"):
        source.skip(f"{source}: such a file is read only if it is chosen itself")
        return False
    return True
