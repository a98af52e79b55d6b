"""nextword-cli predict: the window's suggestions, for one text or as a line protocol."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import nextword_desktop
from nextword_desktop.cli.protocol import serve
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.errors import NextwordError
from nextword_desktop.predict.request import SLOTS, Answer, Request
from nextword_desktop.storage.decoding import UnreadableError, decode
from nextword_desktop.text.cursor import Cursor


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("predict", help="suggest the next word", description=__doc__)
    given = parser.add_mutually_exclusive_group()
    given.add_argument(
        "text", nargs="?", metavar="TEXT", help="the text before the cursor (default: stdin)"
    )
    given.add_argument(
        "--jsonl", action="store_true", help='answer each line {"text": ...} of stdin with a line'
    )
    parser.add_argument("--after", default="", metavar="TEXT", help="the text after the cursor")
    parser.add_argument("--top", type=int, metavar="N", help="list N words with probabilities")
    parser.add_argument(
        "--language", default="en", metavar="L", help="en, en-US, en-GB, de, fi or ru; or several"
    )
    parser.add_argument(
        "--learn", action="store_true", help='learn from {"learn": ...} lines, in memory'
    )
    parser.add_argument("--neural", action="store_true", help="add the installed neural model")
    parser.add_argument("--phrase", action="store_true", help="give the likely phrase as well")
    parser.add_argument("--no-repair", action="store_true", help="offer no repairs of typos")
    parser.add_argument("--model", type=Path, metavar="FILE", help="a model of your own")
    parser.add_argument(
        "--mix", type=Path, action="append", default=[], metavar="FILE", help="add this model"
    )
    parser.add_argument("--no-filter", action="store_true", help="offer slurs and swearing too")
    parser.add_argument(
        "--allow", action="append", default=[], metavar="WORD", help="offer this swear word"
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.top is not None and options.top < 1:
        raise NextwordError(f"--top must be 1 or more, not {options.top}.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads only slow small products.
    predictor = nextword_desktop.Predictor(
        options.model,
        language=options.language,
        filter_profanity=not options.no_filter,
        allowed_words=options.allow,
        repair=not options.no_repair,
        neural=options.neural,
        mixed_with=options.mix,
    )
    engine, slots = Engine(Worker(predictor)), options.top or SLOTS

    def ask(before: str, after: str) -> Answer:
        cursor = Cursor.at(before, after)
        return engine.answer(Request(cursor, predictor.options, slots, options.phrase))

    if options.jsonl:
        serve(partial(_reply, ask, predictor.learn if options.learn else len, options.top))
        return
    text = options.text
    if text is None:
        try:
            text = decode(sys.stdin.buffer.read())
        except UnreadableError as error:
            raise NextwordError(f"Cannot read the input: {error}.") from error
        # The line end that `echo` adds is not part of what was typed.
        text = text.removesuffix("\n").removesuffix("\r")
    answer = ask(text, options.after)
    for word, probability in answer.suggestions:
        print(f"{word}\t{probability:.6g}" if options.top else word)
    if answer.phrase.words:
        print(*answer.phrase.words)


def _reply(
    ask: Callable[[str, str], Answer], learn: Callable[[str], object], top: int, request: object
) -> object:
    match request:
        case {"text": str(text), **rest}:
            if not isinstance(after := rest.get("after") or "", str):
                raise NextwordError('What is under "after" must be a string.')
            answer = ask(text, after)
            reply: dict[str, Any] = {"suggestions": answer.words}
            if top:
                reply["probabilities"] = [each.probability for each in answer.suggestions]
            if answer.request.wants_phrase:
                reply["phrase"] = " ".join(answer.phrase.words)
            return reply
        case {"learn": str(text)}:
            learn(text)
            return {}
    raise NextwordError('A request is an object with a string under "text" or "learn".')
