"""Text that is taken in whole and never written back, in any ordinary encoding."""

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.encoding import detect_codec


def decode_input(data: bytes, name: str) -> str:
    codec = detect_codec(data)
    if codec is None:
        raise NextwordError(f"{name} is not text.")
    return data.decode(codec, errors="replace").removeprefix("\ufeff")
