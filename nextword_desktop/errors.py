"""The one exception type that users are meant to read."""

import sys
import traceback
from types import TracebackType


class NextwordError(Exception):
    """A failure whose message names its cause and can be shown as it is."""


def explain(error: Exception) -> NextwordError:
    """Any failure as one that can be shown. Those that are bugs are reported as well."""
    if isinstance(error, NextwordError):
        return error
    if isinstance(error, OSError):
        return NextwordError(f"{error.strerror}.")
    if isinstance(error, MemoryError):
        return NextwordError("There is not enough memory.")
    sys.excepthook(type(error), error, error.__traceback__)
    return NextwordError(f"An internal error occurred ({type(error).__name__}).")


def report_without_text(
    kind: type[BaseException], _error: BaseException | None, trace: TracebackType | None
) -> None:
    """Where a bug is, without the exception's message, which may quote what was typed."""
    print("Traceback:\n", *traceback.format_tb(trace), kind.__name__, sep="", file=sys.stderr)
