"""Installing and removing a published model. It is there whole, or not at all."""

import contextlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from nextword_desktop.downloads.fetch import fetch
from nextword_desktop.downloads.release import Release, file_hash
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import make_private_folder, sync_folder

Advance = Callable[[str, float], object]
"""Is told the task at hand, and how much of the whole job is done."""


_DOWNLOADED = 0.9


@dataclass(frozen=True)
class Installer[R: Release]:
    noun: str
    """What messages call the model."""
    convert: Callable[[R, Path, Path, Callable[[float], object]], object]
    """Fills an empty folder from the one with the published files, and says how far it is."""

    def install(self, release: R, target: Path, advance: Advance) -> None:
        with self._staging_folder(target, release.download_mb + release.installed_mb) as work:
            advance("Downloading", 0)
            source = fetch(
                release, work / "download", lambda done: advance("Downloading", _DOWNLOADED * done)
            )
            advance("Checking", _DOWNLOADED)
            for name, expected in release.hashes.items():
                if file_hash(source / name) != expected:
                    raise NextwordError(f"The download of {name} is damaged. Try again.")
            self._replace(release, source, work, target, advance)

    def install_from(
        self, source: Path, releases: Sequence[R], target: Path, advance: Advance
    ) -> None:
        """From a folder that holds the published files of one of `releases`."""
        advance("Checking", 0)
        names = " or ".join(release.name for release in releases)
        for name in releases[0].hashes:
            try:
                found = file_hash(source / name)
            except OSError as error:
                raise NextwordError(f"Cannot read {source / name}: {error.strerror}.") from error
            releases = [release for release in releases if release.hashes.get(name) == found]
            if not releases:
                raise NextwordError(f"{source / name} is damaged, or is not that of {names}.")
        with self._staging_folder(target, releases[0].installed_mb) as work:
            self._replace(releases[0], source, work, target, advance)

    def remove(self, target: Path) -> bool:
        """Say whether there was a model."""
        if not target.parent.is_dir():
            return False
        with self._staging_folder(target, 0) as work:
            return _retire(target, work)

    def _replace(
        self, release: R, source: Path, work: Path, target: Path, advance: Advance
    ) -> None:
        def converting(done: float) -> None:
            advance("Converting", _DOWNLOADED + (1 - _DOWNLOADED) * done)

        fresh = work / "fresh"
        fresh.mkdir()
        self.convert(release, source, fresh, converting)
        _retire(target, work)
        fresh.rename(target)
        sync_folder(target.parent)

    @contextlib.contextmanager
    def _staging_folder(self, target: Path, needed_mb: int) -> Iterator[Path]:
        """A folder beside `target` that is gone afterwards, or at the next try if we are killed."""
        work = target.with_name(f"{target.name}.partial")
        try:
            make_private_folder(target.parent)
            with FileLock(target.with_name(f"{target.name}.lock"), timeout=0):
                shutil.rmtree(work, ignore_errors=True)
                if (free_mb := shutil.disk_usage(target.parent).free // 10**6) < needed_mb:
                    raise NextwordError(
                        f"The disk is too full: the {self.noun} needs {needed_mb} MB"
                        f" in {target.parent} while it is installed, and {free_mb} MB are free."
                    )
                try:
                    work.mkdir()
                    yield work
                finally:
                    shutil.rmtree(work, ignore_errors=True)
        except Timeout as error:
            raise NextwordError(
                f"The {self.noun} is being installed by another process."
            ) from error
        except OSError as error:
            cause = error.strerror or error
            raise NextwordError(f"Cannot change the {self.noun} in {target}: {cause}.") from error


def _retire(target: Path, work: Path) -> bool:
    """In one step, where deleting file by file could stop half way."""
    return target.exists() and bool(target.rename(work / "old"))
