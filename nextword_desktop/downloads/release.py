"""A published model, pinned to one revision and its hashes."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

_LARGEST_JSON = 50_000_000


@dataclass(frozen=True)
class Release:
    repository: str
    revision: str
    download_mb: int
    installed_mb: int
    hashes: dict[str, str]
    """By file, as `file_hash` gives them."""
    subfolder: str = field(default="", kw_only=True)
    """Where the files are, in a repository that holds several models."""

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]


def file_hash(path: Path) -> str:
    """SHA-256. That of a JSON file is of its data, however it was saved."""
    with path.open("rb") as file:
        if path.suffix != ".json":
            return hashlib.file_digest(file, "sha256").hexdigest()
        try:
            data = json.loads(file.read(_LARGEST_JSON))
        except ValueError, RecursionError:
            return ""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
