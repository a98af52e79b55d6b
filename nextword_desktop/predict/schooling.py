"""Everything that adds to the learned words on disk. All of it blocks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.predict.lessons import Teacher
from nextword_desktop.storage import exchange
from nextword_desktop.storage.disk import fingerprint
from nextword_desktop.storage.inputs import read_input
from nextword_desktop.storage.learned import Learned
from nextword_desktop.storage.lesson import Lesson
from nextword_desktop.storage.saving import replace_file
from nextword_desktop.text.secrets import withhold_announced

_PARAGRAPHS_AT_ONCE = 1000


@dataclass
class Report:
    files: int = 0
    new_paragraphs: int = 0
    problems: list[str] = field(default_factory=list)


class Schooling:
    def __init__(self, path: Path, languages: Iterable[str]) -> None:
        self.store = Learned(path)
        self._teacher = Teacher(languages)

    def learn_typed(self, passages: list[str]) -> Lesson:
        lesson = self._teacher.lesson("\n".join(passages), typed=True)
        self.store.add(lesson, passages)
        return lesson

    def add_words(self, text: str) -> None:
        lesson = self._teacher.added_words(text)
        if not len(lesson.phrases):
            raise NextwordError(
                "That holds no word to add. Numbers and passwords are never learned."
            )
        self.store.merge(lesson)

    def learn_from_files(
        self,
        paths: list[Path],
        progress: Callable[[int, int], object],
        cancelled: Callable[[], bool],
    ) -> Report:
        """A paragraph counts once, whichever file it is in. What was read before a cancel stays."""
        from nextword_desktop.storage import writings  # Every start would load its mail parsers.

        report = Report()
        files = []
        for file in writings.find_writings(paths):
            if cancelled():
                return report
            files.append(file)
        waiting: list[str] = []
        for number, file in enumerate(files):
            progress(number, len(files))
            paragraphs = withhold_announced(writings.paragraphs(file))
            while not cancelled() and (more := _next_of(paragraphs, report)):
                waiting += more
                if len(waiting) >= _PARAGRAPHS_AT_ONCE:
                    report.new_paragraphs += self.store.add_new(waiting, self._lesson_of)
                    waiting = []
            if cancelled():
                break
            report.files += 1
        if waiting:
            report.new_paragraphs += self.store.add_new(waiting, self._lesson_of)
        report.files -= len(report.problems)
        return report

    def export(self, path: Path) -> None:
        lesson = self.store.everything()
        if lesson is None:
            raise NextwordError("Nothing has been learned, so there is nothing to export.")
        replace_file(path, exchange.exported(lesson), fingerprint(path), private=True)

    def import_words(self, path: Path) -> None:
        """From an export, or from any list of words."""
        text = read_input(path)
        if exchange.is_export(text):
            self.store.merge(exchange.imported(text, path.name))
        else:
            self.add_words(text.replace(";", " "))

    def _lesson_of(self, paragraphs: list[str]) -> Lesson:
        return self._teacher.lesson("\n".join(paragraphs), typed=False)


def _next_of(paragraphs: Iterable[str], report: Report) -> list[str]:
    try:
        return list(islice(paragraphs, _PARAGRAPHS_AT_ONCE))
    except NextwordError as error:
        report.problems.append(str(error))
        return []
