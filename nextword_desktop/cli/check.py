"""nextword-cli check: the window's spelling check, for files or as a line protocol."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path

import nextword_desktop
from nextword_desktop.cli.protocol import serve
from nextword_desktop.engine.whole_text import marks_in
from nextword_desktop.engine.worker import Worker
from nextword_desktop.errors import NextwordError
from nextword_desktop.spelling.request import Mark
from nextword_desktop.storage.decoding import UnreadableError, decode
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import Tokenizer

_FOUND, _FAILED = 1, 2
_STDIN = "-"

Check = Callable[[list[str]], Iterator[tuple[int, Mark]]]
"""For some lines, each mark with the number of its line."""


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("check", help="check spelling", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="plain text or Markdown (default: stdin)")
    add("--jsonl", action="store_true", help='answer each line {"check": ...} of stdin with a line')
    add("--language", default="en", metavar="L", help="en, en-US, en-GB, de, fi or ru; or several")
    add("--neural", action="store_true", help="add the installed neural model")
    add("--words", type=Path, action="append", default=[], metavar="FILE", help="accept its words")
    parser.set_defaults(run=run, failure=_FAILED)


def run(options: argparse.Namespace) -> int:
    if options.jsonl and options.files:
        raise NextwordError("--jsonl reads stdin, and takes no files.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads only slow small products.
    predictor = nextword_desktop.Predictor(language=options.language, neural=options.neural)
    listed = (line for path in options.words for line in _lines_of(str(path)))
    words = frozenset(map(folding.stem, Tokenizer().tokens("\n".join(listed))))
    check = partial(marks_in, Worker(predictor), replace(predictor.options, ignored_words=words))
    if options.jsonl:
        serve(partial(_reply, check))
        return 0
    status = 0
    for name in options.files or [_STDIN]:
        try:
            status = max(status, _FOUND * _print_marks(name, _lines_of(name), check))
        except NextwordError as error:
            print(f"nextword-cli: {error}", file=sys.stderr)
            status = _FAILED
    return status


def _lines_of(name: str) -> list[str]:
    if name != _STDIN:
        from nextword_desktop.storage.opening import read_file  # `predict` need not pay for it.

        return read_file(Path(name)).lines
    try:
        return _split(decode(sys.stdin.buffer.read()).replace("\r\n", "\n"))
    except UnreadableError as error:
        raise NextwordError("The input is not text.") from error


def _split(text: str) -> list[str]:
    return text.replace("\r", "\n").split("\n")


def _print_marks(name: str, lines: list[str], check: Check) -> bool:
    """Returns whether there were any."""
    shown = "<stdin>" if name == _STDIN else name
    marks = list(check(lines))
    for line, (start, end, suggestions, _) in marks:
        text = lines[line][start:end]
        print(f"{shown}:{line + 1}:{start + 1}: {text} -> {', '.join(suggestions)}".rstrip())
    return bool(marks)


def _reply(check: Check, request: object) -> object:
    match request:
        case {"check": str(text)}:
            lines = _split(text)
            starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
            errors = [
                {"start": starts[line] + start, "end": starts[line] + end, "suggestions": words}
                for line, (start, end, words, _) in check(lines)
            ]
            return {"errors": errors}
    raise NextwordError('A request is an object with a string under "check".')
