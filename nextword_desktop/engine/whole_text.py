"""Checks the spelling of a whole text at once, for callers that have no screen to go by."""

from collections.abc import Iterator

from nextword_desktop.engine.worker import CheckJob, Worker
from nextword_desktop.predict.request import Options
from nextword_desktop.spelling.request import Mark, Passage, passages


def marks_in(worker: Worker, options: Options, lines: list[str]) -> Iterator[tuple[int, Mark]]:
    """Each with the number of its line, and its columns there. `worker` must be a plain one."""
    from nextword_desktop.predict.sources.document import check_length  # It needs numpy.

    check_length(sum(map(len, lines)))
    worker.forget(0)
    worker.edit(0, [], lines)
    found: dict[Passage, list[Mark]] = {}
    for (line, column), passage in passages(lines):
        if passage not in found:
            worker.check(
                CheckJob([passage], options), lambda each, marks, _: found.update({each: marks})
            )
        for mark in found[passage]:
            yield line, mark._replace(start=column + mark.start, end=column + mark.end)
