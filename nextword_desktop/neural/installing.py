"""Installing and removing the neural model."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from nextword_desktop.downloads.installer import Advance, Installer
from nextword_desktop.neural import graph
from nextword_desktop.neural.installed import MANIFEST, TOKENIZER, Installed
from nextword_desktop.neural.releases import Release
from nextword_desktop.neural.sizes import check_fit


def install(release: Release, target: Path, advance: Advance) -> Installed:
    check_fit(release)
    _INSTALLER.install(release, target, advance)
    return Installed.open(target)


def install_from(
    source: Path, releases: Sequence[Release], target: Path, advance: Advance
) -> Installed:
    _INSTALLER.install_from(source, releases, target, advance)
    return Installed.open(target)


def remove(target: Path) -> bool:
    return _INSTALLER.remove(target)


def _convert(
    release: Release, source: Path, target: Path, advance: Callable[[float], object]
) -> None:
    check_fit(release)  # A folder's size is known only now.
    shape = graph.convert(source, target, release.adapter, advance)
    (target / TOKENIZER).write_text(json.dumps(json.loads((source / TOKENIZER).read_bytes())))
    Installed.seal(target, release.name, shape)


_INSTALLER = Installer(MANIFEST.noun, _convert)
