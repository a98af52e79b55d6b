"""The options with which build, evaluate and report choose their text."""

import argparse
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nextword_desktop.training.selection import Part, Selection

_SPLIT_HELP = {
    "train": "train on this share of the lines, such as 0.8, and leave the rest to evaluate",
    "test": "test on the lines that build left out with the same --split and --seed",
}


def add_input_options(parser: argparse.ArgumentParser, part: Part) -> None:
    """`part` is the side of --split that the command reads. With "all" there is no such option."""
    add = parser.add_argument_group("choosing the text").add_argument
    add(
        "--language",
        type=language_code,
        default="en",
        metavar="L",
        help="the text's language, as de or de_DE; picks the SwiftKey corpus's files (default en)",
    )
    add(
        "--sender",
        action="append",
        dest="senders",
        metavar="ADDRESS",
        help="of mail from several people, read only this one's; may be repeated",
    )
    add("--sample", type=float, default=1.0, metavar="RATE", help="a random share of the lines")
    add("--every", type=int, default=1, metavar="N", help="every N-th line")
    add("--max-lines", type=int, metavar="N", help="at most N random lines of each source")
    if part in _SPLIT_HELP:
        add("--split", type=float, metavar="SHARE", help=_SPLIT_HELP[part])
    add("--seed", type=int, default=0, metavar="N", help="for the random choices (default 0)")
    add(
        "--clean",
        action="append",
        default=[],
        metavar="STEPS",
        help="all, or some of duplicates,retweets,profanity,foreign,contractions,accents",
    )
    parser.set_defaults(part=part, split=None)


def selection_from(options: argparse.Namespace) -> Selection:
    # Imported here, so that `predict` does not pay for them.
    from nextword_desktop.training.cleaning import STEPS, Cleaning
    from nextword_desktop.training.selection import Selection

    steps = frozenset(" ".join(options.clean).lower().replace(",", " ").split())
    if "all" in steps:
        steps = steps.union(STEPS) - {"all"}
    return Selection(
        rate=options.sample,
        every=options.every,
        max_lines=options.max_lines,
        split=options.split,
        part=options.part,
        seed=options.seed,
        cleaning=Cleaning(steps, options.language or "en"),
    )


def language_code(text: str) -> str:
    found = re.fullmatch(r"([a-z]{2,3})(?:[_-][a-z]{2})?", text.lower())
    if not found:
        raise argparse.ArgumentTypeError(f"“{text}” is no language code such as en or de_DE")
    return found[1]
