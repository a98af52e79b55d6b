"""The lists in resources/speech/en.toml, which explains each."""

import tomllib
from typing import Any

from nextword_desktop.storage.paths import RESOURCES

RULES: dict[str, Any] = tomllib.loads((RESOURCES / "speech" / "en.toml").read_text("utf-8"))
