"""Runs the check as the command line does."""

from dataclasses import replace

from nextword_desktop.engine.whole_text import marks_in
from nextword_desktop.engine.worker import Worker


class Checking:
    def __init__(self, predictor):
        self.predictor, self._worker = predictor, Worker(predictor)

    def marks(self, text, **options):
        """Each as what is written, and its mark."""
        lines = text.split("\n")
        found = marks_in(self._worker, replace(self.predictor.options, **options), lines)
        return [(lines[line][mark.start : mark.end], mark) for line, mark in found]

    def firsts(self, text, **options):
        """What is marked, each with its first suggestion."""
        found = self.marks(text, **options)
        return {written: next(iter(mark.suggestions), None) for written, mark in found}
