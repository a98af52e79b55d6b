"""Text that is taken in whole and never written back, in any ordinary encoding."""

from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.encoding import detect_codec

_LARGEST = 1_000_000_000


def read_input(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST:
            raise NextwordError(f"{path} is larger than 1 GB.")
        with path.open("rb") as file:
            data = file.read(_LARGEST)
    except OSError as error:
        raise NextwordError(f"Cannot read {path}: {error.strerror}.") from error
    return decode_input(data, str(path))


def decode_input(data: bytes, name: str) -> str:
    codec = detect_codec(data)
    if codec is None:
        raise NextwordError(f"{name} is not text.")
    return data.decode(codec, errors="replace").removeprefix("\ufeff")
