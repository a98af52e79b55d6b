"""The options that long commands share for saying how far they are."""

import argparse
import sys
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nextword_desktop.training.progress import Progress


def add_progress_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("progress").add_argument
    add_bar_option(add)
    add("--progress-json", action="store_true", help="lines of JSON on stdout")


def add_bar_option(add: Callable[..., object]) -> None:
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        default=bool(sys.stderr and sys.stderr.isatty()),
        help="draw a bar on stderr (default: on a terminal)",
    )


def progress_from(options: argparse.Namespace) -> closing[Progress]:
    from nextword_desktop.training.progress import Progress  # `predict` need not pay for it.

    return closing(Progress(options.progress, as_json=options.progress_json))
