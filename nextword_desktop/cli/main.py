"""The entry point of nextword-cli."""

import argparse
import io
import multiprocessing
import os
import signal
import sys
from collections.abc import Sequence

from nextword_desktop import __version__
from nextword_desktop.cli import (
    babble,
    build,
    check,
    evaluate,
    neural,
    predict,
    report,
    speak,
    voice,
)
from nextword_desktop.errors import NextwordError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(
        prog="nextword-cli", description="Nextword's predictor and model builder, without a window."
    )
    parser.add_argument("--version", action="version", version=f"Nextword {__version__}")
    parser.set_defaults(failure=1)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (predict, check, speak, neural, voice, build, evaluate, report, babble):
        command.register(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Unwinding stops worker processes, and removes what is half written.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status: int = options.run(options) or 0
        sys.stdout.flush()
    except NextwordError as error:
        print(f"nextword-cli: {error}", file=sys.stderr)
        return int(options.failure)
    except BrokenPipeError:
        # The reader has all it wants. Python must not flush into the closed pipe on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # If it only followed the progress, the work was cut short.
        return _INTERRUPTED if getattr(options, "progress_json", False) else 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
