"""The program's only use of the network: fetching a release's files when the user asks."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from nextword_desktop.downloads.release import Release
from nextword_desktop.errors import NextwordError

# People set a huge timeout to mean none, and the client then overflows before it connects.
_LONGEST_TIMEOUT = 24 * 3600


def fetch(release: Release, folder: Path, advance: Callable[[float], object]) -> Path:
    """Returns the folder, inside `folder`, that holds the files."""
    # The client reads these when it is imported. With them it reports nothing about this machine,
    # and writes nothing outside `folder`.
    os.environ.update(
        HF_HUB_DISABLE_TELEMETRY="1",
        HF_HUB_DISABLE_XET="1",
        HF_HUB_VERBOSITY="error",
        HF_HOME=str(folder / "client"),
    )
    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        if (seconds := os.environ.get(name, "")).isdecimal():
            os.environ[name] = str(min(int(seconds), _LONGEST_TIMEOUT))
    from huggingface_hub import hf_hub_download

    received = 0.0

    class Meter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **_: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0
            advance(min(received / (release.download_mb * 1e6), 1))

    for name in release.hashes:
        try:
            with warnings.catch_warnings(action="ignore"):
                hf_hub_download(
                    release.repository,
                    name,
                    subfolder=release.subfolder,
                    revision=release.revision,
                    local_dir=folder,
                    token=False,
                    tqdm_class=Meter,
                )
        except Exception as error:
            # The client's errors have no common base. Only the disk's have a number.
            if type(error) in (OSError, PermissionError) and getattr(error, "errno", None):
                raise
            response = getattr(error, "response", getattr(error.__cause__, "response", None))
            status = getattr(response, "status_code", None)
            cause = (
                f"the server answered with error {status}. Try again later"
                if status
                else "there is no connection to the server, or it broke. Check your network"
            )
            raise NextwordError(f"Cannot download {release.name}: {cause}.") from error
    return folder / release.subfolder
