"""Which models the settings ask for, and the predictor that has them."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import nextword_desktop
from nextword_desktop.storage import paths
from nextword_desktop.ui.system.services import Services

if TYPE_CHECKING:
    from nextword_desktop import Predictor


class ModelSelection(NamedTuple):
    languages: tuple[str, ...]
    """Of the shipped models. There are none only if there is an own model."""
    own: tuple[Path, ...]

    @classmethod
    def of(cls, services: Services) -> Self:
        settings = services.settings
        own = tuple(map(services.own_models.path, settings.own_models))
        return cls(() if own and settings.own_models_only else settings.languages, own)

    def load(self) -> "Predictor":
        if self.languages or not self.own:
            return nextword_desktop.Predictor(language=self.languages, mixed_with=self.own)
        return nextword_desktop.Predictor(self.own[0], mixed_with=self.own[1:])


LoadPredictor = Callable[[ModelSelection], "Predictor"]


def starting_with(model: Path | None, services: Services) -> LoadPredictor:
    """`model` stands in for the present choice, until the user makes another."""
    replaced = {ModelSelection.of(services): ModelSelection((), (model,))} if model else {}
    return lambda choice: replaced.get(choice, choice).load()


def toggle_language(services: Services, code: str) -> None:
    """The last model that is on stays on."""
    choice, layout = ModelSelection.of(services), services.settings.keyboard_layout
    shipped = paths.shipped_languages()
    others = tuple(each for each in choice.languages if each != code and each in shipped)
    if code not in choice.languages:
        services.change_settings(languages=(*others, code), own_models_only=False)
    elif others:
        layout = others[0] if layout == code else layout
        services.change_settings(languages=others, keyboard_layout=layout)
    elif choice.own:
        services.change_settings(own_models_only=True)


def set_own_model(services: Services, name: str, *, on: bool) -> None:
    others = tuple(each for each in services.settings.own_models if each != name)
    services.change_settings(
        own_models=(*others, name) if on else others,
        own_models_only=services.settings.own_models_only and bool(others),
    )
