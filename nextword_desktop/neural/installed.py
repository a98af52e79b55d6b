"""A converted model on the disk: where it is, what it consists of, and whether it is whole."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from nextword_desktop.downloads.manifest import Manifest, folder_size
from nextword_desktop.storage import paths

MANIFEST = Manifest("neural model", "neural.json", version=1)
GRAPH, WEIGHTS, TOKENIZER = "graph.onnx", "weights.bin", "tokenizer.json"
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

    @staticmethod
    def seal(folder: Path, name: str, shape: Shape) -> None:
        MANIFEST.write(folder, (GRAPH, WEIGHTS, TOKENIZER), name=name, shape=asdict(shape))

    @classmethod
    def open(cls, folder: Path) -> Self:
        return MANIFEST.read(
            folder,
            lambda model: cls(folder, model["name"], Shape(**model["shape"]), model["checksums"]),
        )

    def verify(self) -> None:
        MANIFEST.verify(self.folder, self.checksums)

    def size(self) -> int:
        return folder_size(self.folder)


def users_folder(home: Path) -> Path:
    return home / "neural"


def find(home: Path) -> Path | None:
    """The user's own choice comes before the one in a bundle."""
    return next((folder for folder in (users_folder(home), SHIPPED) if folder.is_dir()), None)
