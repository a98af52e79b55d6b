"""The envelope of a model file: marker, version, checksum, JSON metadata and named arrays.

docs/formats.md describes the bytes. What the arrays mean is in `ngrams` and `vocabulary`.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import replacing

MARKER = b"NEXTWORD"
VERSION = 1
_PREAMBLE = struct.Struct("<8sIIQQ")  # Marker, version, CRC-32, header size, file size.
_ALIGNMENT = 8
_DTYPES = ("|u1", "|i1", "<u2", "<u4", "<f4")

Arrays = Mapping[str, NDArray[Any]]


class ModelError(NextwordError):
    """A model file cannot be read or written."""


def damaged(path: Path, detail: str) -> ModelError:
    return ModelError(f"The model {path} is damaged: {detail}. Install or build it again.")


def encode(metadata: Mapping[str, Any], arrays: Arrays) -> list[bytes | memoryview]:
    """The file's contents, in pieces."""
    table = {name: [array.dtype.str, len(array)] for name, array in arrays.items()}
    header = json.dumps({"metadata": metadata, "arrays": table}).encode()
    body: list[bytes | memoryview] = []
    views = (np.ascontiguousarray(array).view(np.uint8).data for array in arrays.values())
    for part in (memoryview(header), *views):
        body += [part, bytes(-len(part) % _ALIGNMENT)]
    checksum = 0
    for piece in body:
        checksum = zlib.crc32(piece, checksum)
    size = _PREAMBLE.size + sum(map(len, body))
    return [_PREAMBLE.pack(MARKER, VERSION, checksum, len(header), size), *body]


def write(path: Path, metadata: Mapping[str, Any], arrays: Arrays) -> None:
    try:
        with replacing(path) as file:
            file.writelines(encode(metadata, arrays))
    except OSError as error:
        raise ModelError(f"Cannot write the model {path}: {error.strerror}.") from error


def read(path: Path) -> tuple[dict[str, Any], Arrays]:
    """Map the file and check every byte of it. The arrays are views of the mapping."""
    try:
        with path.open("rb") as file:
            header_size, size, checksum = _check_preamble(path, file.read(_PREAMBLE.size))
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}.") from error
    if len(mapped) < size:
        raise damaged(path, f"it is cut short, at {len(mapped):,} of {size:,} bytes")
    if len(mapped) > size or zlib.crc32(memoryview(mapped)[_PREAMBLE.size :]) != checksum:
        raise damaged(path, "its checksum does not match")

    try:
        offset = _PREAMBLE.size + header_size
        header = json.loads(mapped[_PREAMBLE.size : offset])
        arrays = {}
        for name, (dtype, count) in header["arrays"].items():
            offset += -offset % _ALIGNMENT
            arrays[name] = np.frombuffer(mapped, _DTYPES[_DTYPES.index(dtype)], count, offset)
            offset += arrays[name].nbytes
        return dict(header["metadata"]), arrays
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError) as error:
        raise damaged(path, "its table of contents is wrong") from error


def _check_preamble(path: Path, preamble: bytes) -> tuple[int, int, int]:
    if not preamble:
        raise damaged(path, "the file is empty")
    if not MARKER.startswith(preamble[: len(MARKER)]):
        raise ModelError(f"{path} is not a Nextword model.")
    if len(preamble) < _PREAMBLE.size:
        raise damaged(path, f"it is cut short, at {len(preamble)} bytes")
    _, version, checksum, header_size, size = _PREAMBLE.unpack(preamble)
    if version > VERSION:
        raise ModelError(
            f"The model {path} has format version {version}, which is newer than this program"
            f" reads ({VERSION}). Update Nextword."
        )
    if version < 1:
        raise damaged(path, "it has no format version")
    return header_size, size, checksum
