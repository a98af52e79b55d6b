"""The licences and credits of everything that Nextword is made of."""

import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from nextword_desktop.storage import paths

DISTRIBUTION = "nextword-desktop"
LICENCES = paths.RESOURCES / "licences"
BUNDLED = LICENCES / "packages"
"""Only a bundle has it, in place of its packages' metadata."""

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.I)


class Credit(NamedTuple):
    title: str
    text: str
    is_markdown: bool = False


def all_credits() -> list[Credit]:
    """The overview, the model cards, the licences that they name, and then each package."""
    files = [*LICENCES.glob("*.md"), *sorted(paths.MODELS.glob("*/README.md"))]
    files += sorted(LICENCES.glob("*.txt"))
    if BUNDLED.is_dir():
        packages = [_read(file) for file in BUNDLED.iterdir()]
    else:
        packages = [package_credit(package) for package in required_packages()]
    return [*map(_read, files), *sorted(packages, key=lambda credit: credit.title.lower())]


def required_packages() -> list[metadata.Distribution]:
    """Nextword, and whatever is installed because of it."""
    found: dict[str, metadata.Distribution] = {}
    wanted = [DISTRIBUTION]
    while wanted:
        name = canonicalize_name(wanted.pop())
        if name not in found and (package := next(iter(metadata.distributions(name=name)), None)):
            found[name] = package
            needs = map(Requirement, package.requires or [])
            wanted += [need.name for need in needs if not need.marker or need.marker.evaluate()]
    return list(found.values())


def package_credit(package: metadata.Distribution) -> Credit:
    title = f"{package.name} {package.version}"
    fields = ("License-Expression", "Author", "Author-email", "Home-page", "Project-URL")
    facts = [f"{name}: {value}" for name in fields for value in package.metadata.get_all(name, [])]
    texts = [
        f"--- {file} ---\n\n{Path(file.locate()).read_text('utf-8', errors='replace')}"
        for file in package.files or []
        if _LICENCE_FILE.match(file.name) and Path(file.locate()).is_file()
    ]
    return Credit(title, "\n\n".join([title, "\n".join(facts), *texts]))


def _read(file: Path) -> Credit:
    text = file.read_text("utf-8")
    if file.suffix == ".md":
        return Credit(text.partition("\n")[0].lstrip("# "), text, is_markdown=True)
    return Credit(file.stem.replace("_", " "), text)
