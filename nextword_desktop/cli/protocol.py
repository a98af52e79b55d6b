"""The line protocol: one JSON object a line on stdin, and one in reply on stdout."""

import json
import sys
from collections.abc import Callable

from nextword_desktop.errors import NextwordError, explain, report_without_text


def serve(reply_to: Callable[[object], object]) -> None:
    sys.excepthook = report_without_text
    output = sys.stdout.buffer
    for number, line in enumerate(sys.stdin.buffer, 1):
        if line.isspace():
            continue
        try:
            reply = reply_to(_request(line))
        except Exception as error:  # noqa: BLE001 - A fault costs this line, and no other.
            reply = {"error": f"Line {number}: {explain(error)}"}
        output.write(json.dumps(reply).encode() + b"\n")
        output.flush()


def _request(line: bytes) -> object:
    try:
        return json.loads(line.decode("utf-8").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise NextwordError("This is not JSON in UTF-8.") from error
