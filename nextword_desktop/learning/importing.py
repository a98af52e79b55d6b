"""Learning from the user's files, and importing words. All of it blocks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.learning import exchange
from nextword_desktop.learning.learner import Learner
from nextword_desktop.storage import writings
from nextword_desktop.storage.inputs import read_input
from nextword_desktop.text.gate import screen

_PARAGRAPHS_AT_ONCE = 1000


@dataclass
class Report:
    files: int = 0
    new_paragraphs: int = 0
    problems: list[str] = field(default_factory=list)


def learn_from_files(
    learner: Learner,
    paths: list[Path],
    progress: Callable[[int, int], object],
    cancelled: Callable[[], bool],
) -> Report:
    """A paragraph counts once, whichever file it is in. What was read before a cancel stays."""
    report = Report()
    files = []
    for file in writings.find_writings(paths):
        if cancelled():
            return report
        files.append(file)
    waiting: list[str] = []
    for number, file in enumerate(files):
        progress(number, len(files))
        paragraphs = screen(writings.paragraphs(file))
        while not cancelled() and (more := _next_of(paragraphs, report)):
            waiting += more
            if len(waiting) >= _PARAGRAPHS_AT_ONCE:
                report.new_paragraphs += learner.learn_new(waiting)
                waiting = []
        if cancelled():
            break
        report.files += 1
    if waiting:
        report.new_paragraphs += learner.learn_new(waiting)
    report.files -= len(report.problems)
    return report


def import_words(learner: Learner, path: Path) -> None:
    """From an export, or from any list of words."""
    text = read_input(path)
    if exchange.is_export(text):
        learner.store.merge(exchange.imported(text, path.name))
    else:
        learner.add_words(text.replace(";", " "))


def _next_of(paragraphs: Iterable[str], report: Report) -> list[str]:
    try:
        return list(islice(paragraphs, _PARAGRAPHS_AT_ONCE))
    except NextwordError as error:
        report.problems.append(str(error))
        return []
