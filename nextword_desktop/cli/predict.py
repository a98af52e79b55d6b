"""nextword-cli predict: the window's suggestions, for one text or as a line protocol."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nextword_desktop
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.inputs import decode_input

if TYPE_CHECKING:
    from nextword_desktop import Predictor


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("predict", help="suggest the next word", description=__doc__)
    given = parser.add_mutually_exclusive_group()
    given.add_argument(
        "text", nargs="?", metavar="TEXT", help="the text before the cursor (default: stdin)"
    )
    given.add_argument(
        "--jsonl", action="store_true", help='answer each line {"text": ...} of stdin with a line'
    )
    parser.add_argument("--top", type=int, metavar="N", help="list N words with probabilities")
    parser.add_argument(
        "--language", default="en", metavar="L", help="en, de, fi or ru; several as en,de"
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
    predictor = nextword_desktop.Predictor(
        options.model,
        language=options.language,
        filter_profanity=not options.no_filter,
        allowed_words=options.allow,
        repair=not options.no_repair,
        neural=options.neural,
        mixed_with=options.mix,
    )
    if options.jsonl:
        _serve(predictor, options)
        return
    text = options.text
    if text is None:
        # The line end that `echo` adds is not part of what was typed.
        text = decode_input(sys.stdin.buffer.read(), "The input").removesuffix("\n")
        text = text.removesuffix("\r")
    if options.top is None:
        print(*predictor.predict(text), sep="\n")
    else:
        for word, probability in predictor.rank(text, count=options.top):
            print(f"{word}\t{probability:.6g}")
    if options.phrase and (words := predictor.phrase(text).words):
        print(*words)


def _serve(predictor: "Predictor", options: argparse.Namespace) -> None:
    output = sys.stdout.buffer
    for number, line in enumerate(sys.stdin.buffer, 1):
        if line.isspace():
            continue
        try:
            reply = _answer(predictor, line, options)
        except NextwordError as error:
            reply = {"error": f"Line {number}: {error}"}
        output.write(json.dumps(reply).encode() + b"\n")
        output.flush()


def _answer(predictor: "Predictor", line: bytes, options: argparse.Namespace) -> dict[str, Any]:
    try:
        request = json.loads(line.decode("utf-8").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise NextwordError("This is not JSON in UTF-8.") from error
    match request:
        case {"text": str(text)}:
            ranked = (
                predictor.rank(text, count=options.top) if options.top else predictor.rank(text)
            )
            reply: dict[str, Any] = {"suggestions": [each.word for each in ranked]}
            if options.top:
                reply["probabilities"] = [each.probability for each in ranked]
            if options.phrase:
                reply["phrase"] = " ".join(predictor.phrase(text).words)
            return reply
        case {"learn": str(text)}:
            if options.learn:
                predictor.learn(text)
            return {}
    raise NextwordError('A request is an object with a string under "text" or "learn".')
