"""Blocks of text to token numbers, on several processes, since the tokenizer is Python."""

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.text.tokenizer import START, Tokenizer
from nextword_desktop.training.numbering import Numbered, Numberer
from nextword_desktop.training.processes import in_processes
from nextword_desktop.training.resources import MIB, Resources

_PROCESS_BYTES = 200 * MIB
_IDLE_PROCESS_BYTES = 110 * MIB
_ENTRY_BYTES = 200


def _numbering(*settings: Any) -> Callable[[tuple[int, str]], tuple[int, int, Numbered]]:
    numberer = Numberer(*settings)
    return lambda block: (block[0], os.getpid(), numberer.number(block[1].encode()))


class TokenizerPool:
    """Numbers tokens in the order of their first use, whichever process meets them."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        resources: Resources,
        line_start: Sequence[str] = (START,),
        *,
        parallel: bool,
    ) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.numbers[START]
        self._count = resources.workers_for(_PROCESS_BYTES) if parallel else 1
        room = resources.working_bytes // self._count - _IDLE_PROCESS_BYTES
        self._make_work = partial(
            _numbering, tokenizer.abbreviations, room // _ENTRY_BYTES, line_start
        )

    def read(self, blocks: Iterable[tuple[int, str]]) -> Generator[tuple[int, NDArray[np.int32]]]:
        """Each block's tokens, beside the label that it came with."""
        translations: dict[int, NDArray[np.int32]] = defaultdict(lambda: np.empty(0, np.int32))
        with closing(in_processes(self._make_work, blocks, self._count)) as results:
            for label, process, block in results:
                new = np.fromiter(map(self.numbers.__getitem__, block.new_tokens), np.int32)
                translations[process] = np.concatenate([translations[process][: block.known], new])
                yield label, translations[process].take(block.stream)
