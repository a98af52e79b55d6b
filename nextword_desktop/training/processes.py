"""Work in Python, spread over child processes that end with their parent."""

import contextlib
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from nextword_desktop.errors import NextwordError
from nextword_desktop.training.resources import in_order


def in_processes[T, R](
    make_work: Callable[[], Callable[[T], R]], items: Iterable[T], count: int
) -> Generator[R]:
    """`map`. Each process makes its function once, and gets its items in their order."""
    if count == 1:
        yield from map(make_work(), items)
        return
    children: dict[int, tuple[BaseProcess, Connection]] = {}

    def work(item: T) -> R:
        try:
            if (thread := threading.get_ident()) not in children:
                children[thread] = _start(make_work)
            children[thread][1].send(item)
            result: R = children[thread][1].recv()
        except (EOFError, OSError) as error:
            raise NextwordError("A worker process has stopped, perhaps for memory.") from error
        return result

    def kill() -> None:
        for process, _ in list(children.values()):
            process.kill()
            process.join()

    with contextlib.ExitStack() as stack:
        stack.callback(kill)
        yield from in_order(work, items, count, interrupt=kill)


def _start(make_work: Callable[[], object]) -> tuple[BaseProcess, Connection]:
    if sys.platform != "win32":
        # The child inherits this, so Ctrl-C cannot break into its start either. The tracker
        # goes first, since starting it would lift the block.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, make_work), daemon=True)
    with theirs:
        process.start()
    return process, ours


def _serve[T, R](connection: Connection, make_work: Callable[[], Callable[[T], R]]) -> None:
    """It ends when the other end of the pipe does, even by a kill."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    work = make_work()
    with contextlib.suppress(EOFError, OSError):
        while True:
            connection.send(work(connection.recv()))
