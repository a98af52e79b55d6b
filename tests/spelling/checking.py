"""Runs the check as the command line does."""

from dataclasses import replace

from nextword_desktop.engine.worker import CheckJob, Worker
from nextword_desktop.spelling.request import passages


def marks(worker, options, text):
    """Each as what is written, and its mark."""
    lines, found = text.split("\n"), []
    worker.forget(0)
    worker.edit(0, [], lines)
    job = CheckJob([passage for _, passage in passages(lines)], options)
    worker.check(
        job, lambda passage, new, _: found.extend((passage.text[m.start : m.end], m) for m in new)
    )
    return found


class Checking:
    def __init__(self, predictor):
        self.predictor, self._worker = predictor, Worker(predictor)

    def marks(self, text, **options):
        return marks(self._worker, replace(self.predictor.options, **options), text)

    def firsts(self, text, **options):
        """What is marked, each with its first suggestion."""
        found = self.marks(text, **options)
        return {written: next(iter(mark.suggestions), None) for written, mark in found}
