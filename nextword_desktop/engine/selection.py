"""Which models the settings ask for, and the predictor that has them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import nextword_desktop
from nextword_desktop.storage.own_models import OwnModels
from nextword_desktop.storage.settings import Settings

if TYPE_CHECKING:
    from nextword_desktop import Predictor

LoadPredictor = Callable[["ModelSelection"], "Predictor"]


class ModelSelection(NamedTuple):
    languages: tuple[str, ...]
    """Of the shipped models. There are none only if there is an own model."""
    own: tuple[Path, ...]

    @classmethod
    def of(cls, settings: Settings, own_models: OwnModels) -> Self:
        own = tuple(map(own_models.path, settings.own_models))
        return cls(() if own and settings.own_models_only else settings.languages, own)

    def load(self) -> Predictor:
        if self.languages or not self.own:
            return nextword_desktop.Predictor(language=self.languages, mixed_with=self.own)
        return nextword_desktop.Predictor(self.own[0], mixed_with=self.own[1:])

    def replaced_by(self, model: Path | None) -> LoadPredictor:
        """`model` stands in for this selection, until the user makes another."""
        replaced = {self: ModelSelection((), (model,))} if model else {}
        return lambda chosen: replaced.get(chosen, chosen).load()
