"""A converted model on the disk: where it is, what it consists of, and whether it is whole."""

import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import paths
from nextword_desktop.storage.atomic import replacing

FORMAT_VERSION = 1
GRAPH, WEIGHTS, TOKENIZER, MANIFEST = "graph.onnx", "weights.bin", "tokenizer.json", "neural.json"
BLOCK = 64
ZERO = 128
MOST_TOKENS = 1024
"""The longest text that the graph has positions for."""

SHIPPED = paths.MODELS / "neural"
"""Only a bundle has it."""


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    cache_heads: int
    head_size: int
    tokens: int
    first_token: int
    scales_at: int
    """The weights begin with the tokens' codes, and this is where their scales are."""


@dataclass(frozen=True)
class Installed:
    folder: Path
    name: str
    shape: Shape
    checksums: dict[str, int]

    @classmethod
    def seal(cls, folder: Path, name: str, shape: Shape) -> Self:
        checksums = {file: _checksum(folder / file) for file in (GRAPH, WEIGHTS, TOKENIZER)}
        manifest = {"name": name, "shape": asdict(shape), "checksums": checksums}
        with replacing(folder / MANIFEST) as file:
            whole = {"version": FORMAT_VERSION, "model": manifest, "checksum": _digest(manifest)}
            file.write(json.dumps(whole, indent=1).encode())
        return cls(folder, name, shape, checksums)

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            whole = json.loads((folder / MANIFEST).read_bytes())
            if whole["version"] > FORMAT_VERSION:
                raise NextwordError(
                    f"The neural model in {folder} is from a newer Nextword. Update Nextword."
                )
            manifest = whole["model"]
            if whole["checksum"] != _digest(manifest):
                raise _damaged(folder / MANIFEST)
            return cls(folder, manifest["name"], Shape(**manifest["shape"]), manifest["checksums"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise _damaged(folder / MANIFEST) from error

    def verify(self) -> None:
        """A flipped bit in the weights would raise no error, and only make the words worse."""
        for file, expected in self.checksums.items():
            try:
                if _checksum(self.folder / file) != expected:
                    raise _damaged(self.folder / file)
            except OSError as error:
                raise _damaged(self.folder / file) from error

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())


def users_folder(home: Path) -> Path:
    return home / "neural"


def find(home: Path) -> Path | None:
    """The user's own choice comes before the one in a bundle."""
    return next((folder for folder in (users_folder(home), SHIPPED) if folder.is_dir()), None)


def _damaged(file: Path) -> NextwordError:
    return NextwordError(
        f"The neural model is damaged: {file} is missing or has changed. Install the model again."
    )


def _digest(manifest: object) -> int:
    return zlib.crc32(json.dumps(manifest).encode())


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
