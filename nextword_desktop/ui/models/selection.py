"""Switching models on and off in the settings."""

from nextword_desktop.engine.selection import ModelSelection
from nextword_desktop.storage import paths
from nextword_desktop.ui.system.services import Services


def selection_of(services: Services) -> ModelSelection:
    return ModelSelection.of(services.settings, services.own_models)


def toggle_language(services: Services, code: str) -> None:
    """The last model that is on stays on."""
    selection, layout = selection_of(services), services.settings.keyboard_layout
    shipped = paths.shipped_languages()
    others = tuple(each for each in selection.languages if each != code and each in shipped)
    if code not in selection.languages:
        services.change_settings(languages=(*others, code), own_models_only=False)
    elif others:
        layout = others[0] if layout == code else layout
        services.change_settings(languages=others, keyboard_layout=layout)
    elif selection.own:
        services.change_settings(own_models_only=True)


def set_own_model(services: Services, name: str, *, on: bool) -> None:
    others = tuple(each for each in services.settings.own_models if each != name)
    services.change_settings(
        own_models=(*others, name) if on else others,
        own_models_only=services.settings.own_models_only and bool(others),
    )
