"""Where the program's own files are."""

import os
import tomllib
from pathlib import Path
from typing import Any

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


def word_list(language: str, name: str) -> list[str]:
    """The entries of a shipped list; empty for a language that has none."""
    path = RESOURCES / "wordlists" / language / f"{name}.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [entry for line in lines if not line.startswith("#") for entry in line.split()]
