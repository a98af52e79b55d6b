"""Blocks of text to token numbers, on several processes, since the tokenizer is Python."""

import contextlib
import multiprocessing
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Generator, Iterable
from itertools import count
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.text.tokenizer import START, Tokenizer
from nextword_desktop.training.numbering import Numbered, Numberer
from nextword_desktop.training.resources import MIB, Resources, in_order

_READER_BYTES = 200 * MIB
_IDLE_READER_BYTES = 110 * MIB
_ENTRY_BYTES = 200


def _serve(connection: Connection, abbreviations: Iterable[str], most_entries: int) -> None:
    """A reader's process. It ends when the other end of the pipe does, even by a kill."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    reader = Numberer(abbreviations, most_entries)
    with contextlib.suppress(EOFError, OSError):
        while True:
            connection.send(reader.number(connection.recv_bytes()))


class TokenizerPool:
    """Numbers tokens in the order of their first use, whichever reader meets them."""

    def __init__(self, tokenizer: Tokenizer, resources: Resources, *, parallel: bool) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.numbers[START]
        self._count = resources.workers_for(_READER_BYTES) if parallel else 1
        room = resources.working_bytes // self._count - _IDLE_READER_BYTES
        self._settings = (tokenizer.abbreviations, room // _ENTRY_BYTES)
        self._own_reader = Numberer(*self._settings)
        self._children: dict[int, tuple[BaseProcess, Connection]] = {}

    def read(
        self, blocks: Iterable[tuple[int, str]]
    ) -> Generator[tuple[int, NDArray[np.int32]], None, None]:
        """Each block's tokens, beside the label that it came with."""
        translations: dict[int, NDArray[np.int32]] = defaultdict(lambda: np.empty(0, np.int32))
        results = in_order(self._read, blocks, self._count)
        try:
            for label, reader, block in results:
                new = np.fromiter(map(self.numbers.__getitem__, block.new_tokens), np.int32)
                translations[reader] = np.concatenate([translations[reader][: block.known], new])
                yield label, translations[reader].take(block.stream)
        finally:
            results.close()
            for process, connection in self._children.values():
                process.kill()
                process.join()
                connection.close()

    def _read(self, labelled: tuple[int, str]) -> tuple[int, int, Numbered]:
        """Each thread has a reader to itself, which therefore gets its blocks in their order."""
        label, block = labelled
        thread = threading.get_ident()
        if self._count == 1:
            return label, thread, self._own_reader.number(block.encode())
        try:
            if thread not in self._children:
                self._children[thread] = self._start()
            _, connection = self._children[thread]
            connection.send_bytes(block.encode())
            return label, thread, connection.recv()
        except (EOFError, OSError) as error:
            raise NextwordError(
                "A worker process has stopped, perhaps for lack of memory."
            ) from error

    def _start(self) -> tuple[BaseProcess, Connection]:
        if sys.platform != "win32":
            # The child inherits this, so Ctrl-C cannot break into its start either. The tracker
            # goes first, since starting it would lift the block.
            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, *self._settings), daemon=True)
        with theirs:
            process.start()
        return process, ours
