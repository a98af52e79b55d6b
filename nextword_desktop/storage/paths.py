"""Where the program's own files are."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from nextword_desktop.text.profile import Profile

_PACKAGE = Path(__file__).resolve().parent.parent
# An installed package holds its data; in a checkout the data lies beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
MODELS = _ROOT / "models"
KEYBOARDS = RESOURCES / "keyboards"


def user_folder() -> Path:
    """Holds everything that is stored for the user. NEXTWORD_HOME moves it."""
    import platformdirs  # The predictor has no use for it.

    home = os.environ.get("NEXTWORD_HOME")
    return Path(home).absolute() if home else platformdirs.user_data_path("nextword", False)


def shipped_model(language: str) -> Path:
    return MODELS / language / "model.nwm"


def shipped_languages() -> list[str]:
    return sorted(path.parent.name for path in MODELS.glob("*/recipe.toml"))


def keyboard(name: str) -> dict[str, Any]:
    """A shipped keyboard layout; the English one for a language that has none."""
    path = KEYBOARDS / f"{name}.toml"
    return tomllib.loads((path if path.is_file() else KEYBOARDS / "en.toml").read_text("utf-8"))


@cache
def profile(language: str) -> Profile:
    """An empty one for a language that has none."""
    path = RESOURCES / "languages" / f"{language}.toml"
    rules = tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
    lists: dict[str, Any] = {
        name: tuple(entries.split()) for name, entries in rules.pop("lists", {}).items()
    }
    return Profile(**rules, **lists)
