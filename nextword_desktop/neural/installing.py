"""Installing and removing the neural model. It is there whole, or not at all."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from nextword_desktop.errors import NextwordError
from nextword_desktop.neural import graph
from nextword_desktop.neural.download import download
from nextword_desktop.neural.installed import TOKENIZER, Installed
from nextword_desktop.neural.releases import Release
from nextword_desktop.storage.atomic import make_private_folder, sync_folder

Advance = Callable[[str, float], object]
"""Is told the task at hand, and how much of the whole job is done."""

_DOWNLOADED = 0.9
_LARGEST_JSON = 50_000_000


def install(release: Release, target: Path, advance: Advance) -> Installed:
    with _staging_folder(target, release.download_mb + release.installed_mb) as work:
        source = work / "download"
        advance("Downloading", 0)
        download(release, source, lambda done: advance("Downloading", _DOWNLOADED * done))
        advance("Checking", _DOWNLOADED)
        for name, expected in release.hashes.items():
            if file_hash(source / name) != expected:
                raise NextwordError(f"The download of {name} is damaged. Try again.")
        return _convert(release, source, work, target, advance)


def install_from(
    source: Path, releases: Sequence[Release], target: Path, advance: Advance
) -> Installed:
    """From a folder that holds the published files of one of `releases`."""
    advance("Checking", 0)
    names = " or ".join(release.name for release in releases)
    for name in releases[0].hashes:
        try:
            found = file_hash(source / name)
        except OSError as error:
            raise NextwordError(f"Cannot read {source / name}: {error.strerror}.") from error
        releases = [release for release in releases if release.hashes[name] == found]
        if not releases:
            raise NextwordError(f"{source / name} is damaged, or is not that of {names}.")
    with _staging_folder(target, releases[0].installed_mb) as work:
        return _convert(releases[0], source, work, target, advance)


def remove(target: Path) -> bool:
    """Say whether there was a model."""
    if not target.parent.is_dir():
        return False
    with _staging_folder(target, 0) as work:
        return _retire(target, work)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        if path.suffix != ".json":
            return hashlib.file_digest(file, "sha256").hexdigest()
        try:
            data = json.loads(file.read(_LARGEST_JSON))
        except (ValueError, RecursionError):
            return ""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def _convert(
    release: Release, source: Path, work: Path, target: Path, advance: Advance
) -> Installed:
    def converting(done: float) -> None:
        advance("Converting", _DOWNLOADED + (1 - _DOWNLOADED) * done)

    fresh = work / "fresh"
    fresh.mkdir()
    shape = graph.convert(source, fresh, release.adapter, converting)
    (fresh / TOKENIZER).write_text(json.dumps(json.loads((source / TOKENIZER).read_bytes())))
    Installed.seal(fresh, release.name, shape)
    _retire(target, work)
    fresh.rename(target)
    sync_folder(target.parent)
    return Installed.open(target)


def _retire(target: Path, work: Path) -> bool:
    """In one step, where deleting file by file could stop half way."""
    return target.exists() and bool(target.rename(work / "old"))


@contextlib.contextmanager
def _staging_folder(target: Path, needed_mb: int) -> Iterator[Path]:
    """A folder beside `target` that is gone afterwards, or at the next try if we are killed."""
    work = target.with_name(f"{target.name}.partial")
    try:
        make_private_folder(target.parent)
        with FileLock(target.with_name(f"{target.name}.lock"), timeout=0):
            shutil.rmtree(work, ignore_errors=True)
            if (free_mb := shutil.disk_usage(target.parent).free // 10**6) < needed_mb:
                raise NextwordError(
                    f"The disk is too full: the neural model needs {needed_mb} MB"
                    f" in {target.parent} while it is installed, and {free_mb} MB are free."
                )
            try:
                work.mkdir()
                yield work
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except Timeout as error:
        raise NextwordError("The neural model is being installed by another process.") from error
    except OSError as error:
        cause = error.strerror or error
        raise NextwordError(f"Cannot change the neural model in {target}: {cause}.") from error
