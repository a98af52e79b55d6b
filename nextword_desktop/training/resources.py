"""What a build may use of the machine: cores, memory, and a folder to spill to.

None of it changes the model. The work is cut into the same pieces whatever is set here.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from nextword_desktop.errors import NextwordError

MIB = 1 << 20
LEAST_MEMORY_MB = 768


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Resources:
    workers: int = field(default_factory=_cores)
    memory_mb: int = 2048
    """Over all processes. Half is for the work in hand, and an eighth for what waits."""
    spill_folder: Path | None = None
    """By default the output's, since the system's temporary folder may itself be in memory."""

    def __post_init__(self) -> None:
        if self.workers < 1:
            raise NextwordError("The number of workers must be 1 or more.")
        if self.memory_mb < LEAST_MEMORY_MB:
            raise NextwordError(f"A build needs at least {LEAST_MEMORY_MB} MB of memory.")

    @property
    def working_bytes(self) -> int:
        return self.memory_mb * MIB // 2

    @property
    def waiting_bytes(self) -> int:
        return self.memory_mb * MIB // 8

    def workers_for(self, bytes_each: int) -> int:
        return max(1, min(self.workers, self.working_bytes // max(bytes_each, 1)))

    def require(self, needed: int, what: str) -> None:
        """Refuse a piece of work that cannot be split, and does not fit."""
        if needed > self.working_bytes:
            raise NextwordError(
                f"{self.memory_mb} MB of memory is too little for {what}. Allow more with"
                " --memory-mb, or build from a sample."
            )


def in_order[T, R](
    work: Callable[[T], R],
    items: Iterable[T],
    threads: int,
    ahead: int = 2,
    interrupt: Callable[[], object] = bool,
) -> Generator[R]:
    """`map` on threads, which numpy lets run at once. It takes `ahead` items for each thread.

    `interrupt` is called at the end, to cut short any work that is still running.
    """
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= ahead * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        interrupt()
        pool.shutdown()
