"""The English voice on the disk: what is published, where it is put, and whether it is whole."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from nextword_desktop.downloads.manifest import Manifest, folder_size
from nextword_desktop.downloads.release import Release
from nextword_desktop.storage import paths


class VoiceRelease(Release):
    @property
    def name(self) -> str:
        return min(self.hashes).removesuffix(".onnx")


RELEASE = VoiceRelease(
    "rhasspy/piper-voices",
    "787e2bde51f316fdd6727dbe37b765f37c766413",
    64,
    64,
    {
        "en_US-ljspeech-medium.onnx": (
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"
        ),
        "en_US-ljspeech-medium.onnx.json": (
            "5c7bec58a08528a933c31b709a30301239f2d66f6cea51f95fa214b05c689a5c"
        ),
    },
    subfolder="en/en_US/ljspeech/medium",
)
MANIFEST = Manifest("voice", "voice.json", version=1)
ENCODER, DECODER = "encoder.onnx", "decoder.onnx"

SHIPPED = paths.MODELS / "voice"
"""Only a bundle has it."""


@dataclass(frozen=True)
class Installed:
    folder: Path
    name: str
    sample_rate: int
    symbols: dict[str, int]
    """The number of each phonetic symbol."""
    checksums: dict[str, int]

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Reads all of it, to see that it is whole."""
        voice = MANIFEST.read(folder, lambda facts: cls(folder, **facts))
        MANIFEST.verify(folder, voice.checksums)
        return voice

    def size(self) -> int:
        return folder_size(self.folder)


def users_folder(home: Path) -> Path:
    return home / "voice"


def find(home: Path) -> Path | None:
    """The user's own download comes before the one in a bundle."""
    return next((folder for folder in (users_folder(home), SHIPPED) if folder.is_dir()), None)
