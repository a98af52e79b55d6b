"""Mail, as one message or a mailbox of them: who sent each, and the text of its body."""

import codecs
import email
import email.errors
import io
import re
from collections.abc import Iterator
from email.message import Message
from itertools import chain, pairwise
from typing import IO

from nextword_desktop.storage.decoding import UnreadableError, decode, line_blocks
from nextword_desktop.storage.readers import html, replies
from nextword_desktop.storage.readers.plain import LARGEST, TOO_LARGE, unwrapped

_HEADER = re.compile(rb"[A-Za-z][!-9;-~]*:")
_FROM = re.compile(rb"^From:(.*(?:\n[ \t].*)*)", re.I | re.M)
_ONLY_IN_MAIL = re.compile(rb"^(?:Message-ID|MIME-Version|Received):|\AFrom ", re.I | re.M)
_ADDRESS = re.compile(r"[\w.+'=-]{1,64}@[\w.-]*\w")
# Programs write these labels on text in a larger encoding, and the first two on any text.
_MEANT = {
    "ascii": None,
    "utf-8": None,
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_BROKEN = (email.errors.InvalidBase64LengthDefect, email.errors.InvalidBase64CharactersDefect)


def is_mail(head: bytes) -> bool:
    """Judged by a file's first bytes, since mail programs give their files no suffix."""
    headers = _headers(head.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").lstrip())
    begins = _HEADER.match(headers) or headers.startswith(b"From ")
    return bool(begins and _FROM.search(headers) and _ONLY_IN_MAIL.search(headers))


def messages(file: IO[bytes]) -> Iterator[bytes]:
    """Of a mailbox, or the only one. A message that is too large is cut just past the limit."""
    lines = chain.from_iterable(map(io.BytesIO, line_blocks(file)))
    message = bytearray()
    in_mailbox = False
    for line, following in pairwise(chain(lines, [b""])):
        if line.startswith(b"From ") and (in_mailbox or not message) and _divides(line, following):
            if message:
                yield bytes(message)
            message, in_mailbox = bytearray(), True
        elif len(message) <= LARGEST and (message or not line.isspace()):
            message += line[1:] if line.startswith(b">From ") and in_mailbox else line
    if message:
        yield bytes(message)


def sender(message: bytes) -> str:
    """The address in small letters, or else the name. Empty if the message has neither."""
    found = _FROM.search(_headers(message))
    value = found[1][:1000].decode(errors="replace").lower() if found else ""
    # A name can look like an address, and comes before the real one.
    addresses: list[str] = _ADDRESS.findall(value)
    return addresses[-1] if addresses else " ".join(value.split())


def own_text(message: bytes) -> str:
    """What the sender wrote, with a line for each paragraph."""
    if len(message) > LARGEST:
        raise UnreadableError(TOO_LARGE)
    if not any(map(_HEADER.match, _headers(message).split(b"\n"))):
        raise UnreadableError("it has no mail headers")
    try:
        texts = _texts(email.message_from_bytes(_with_sound_headers(message)))
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise UnreadableError("it is damaged") from error
    if not texts:
        raise UnreadableError("it has no text, or is encrypted or damaged")
    return unwrapped(replies.own_text("\n".join(texts)))


def _divides(line: bytes, following: bytes) -> bool:
    """Not every program escapes a sentence that begins with "From"."""
    return bool(_HEADER.match(following) or re.search(rb"\d\d:\d\d.* \d{4}\s*$", line[:200]))


def _headers(message: bytes) -> bytes:
    return message.partition(b"\n\n")[0]


def _with_sound_headers(message: bytes) -> bytes:
    """The parser would take a malformed line, and all the headers after it, for the body."""
    headers = _headers(message)
    lines = headers.split(b"\n")
    last = max(number for number, line in enumerate(lines) if _HEADER.match(line))
    sound = [line for line in lines[:last] if _HEADER.match(line) or line[:1].isspace()]
    return b"\n".join([*sound, *lines[last:]]) + message[len(headers) :]


def _texts(part: Message) -> list[str]:
    """Of the parts that are shown as the body, which a picture can cut into several."""
    if part.get_content_disposition() == "attachment":
        return []
    if part.get_content_maintype() == "multipart":
        children = part.get_payload() if part.is_multipart() else []
        found = [_texts(child) for child in children if isinstance(child, Message)]
        if part.get_content_subtype() == "alternative":
            # The plainest comes first.
            return next((texts for texts in found if "".join(texts).strip()), [""])
        return list(chain.from_iterable(found))
    if part.get_content_type() not in ("text/plain", "text/html") or part.get_filename():
        return []
    text = _decoded(part)
    if part.get_content_subtype() == "html":
        return [html.prose(text, as_mail=True)]
    if str(part.get_param("format")).lower() == "flowed":
        return [_unflowed(text, "" if str(part.get_param("delsp")).lower() == "yes" else " ")]
    return [text]


def _decoded(part: Message) -> str:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes) or any(isinstance(each, _BROKEN) for each in part.defects):
        raise ValueError("its transfer encoding is broken")
    try:
        codec = codecs.lookup(part.get_content_charset("ascii")).name
    except LookupError:
        codec = "ascii"
    return decode(data, _MEANT.get(codec, codec)).replace("\r\n", "\n")


def _unflowed(text: str, joint: str) -> str:
    """RFC 3676: a space at the end of a line says that its paragraph goes on."""
    parts = []
    for line, following in pairwise([*text.split("\n"), ">"]):
        quoted = line.startswith(">") or following.startswith(">")
        flows = line.endswith(" ") and line != "-- " and following != "-- " and not quoted
        line = line.removeprefix(" ")
        parts.append(line[:-1] + joint if flows else line + "\n")
    return "".join(parts)
