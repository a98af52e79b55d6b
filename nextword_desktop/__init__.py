"""Nextword: next-word prediction, and a text editor built on it."""

from typing import TYPE_CHECKING

from nextword_desktop.errors import NextwordError

if TYPE_CHECKING:
    from nextword_desktop.predict.predictor import Predictor

__version__ = "1.0.0"
__all__ = ["NextwordError", "Predictor"]


def __getattr__(name: str) -> object:
    # Lazy, so that the window can paint before numpy has loaded.
    if name == "Predictor":
        from nextword_desktop.predict.predictor import Predictor

        return Predictor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
