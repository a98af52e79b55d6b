"""Colours. Widgets read them from the palette, and one style sheet flattens Qt's own controls."""

from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from nextword_desktop.storage.paths import RESOURCES
from nextword_desktop.storage.settings import Settings


class Theme(NamedTuple):
    page: str
    ink: str
    faint_ink: str
    window: str
    key: str
    quiet_key: str
    line: str
    accent: str
    selection: str
    selected_ink: str
    notice: str
    mistake: str


# fmt: off
THEMES = {
    "light": Theme("#ffffff", "#1f2430", "#646b7a", "#f1f2f6", "#ffffff", "#e4e7ee",
                   "#d3d7e0", "#3757d5", "#cbd8ff", "#11151d", "#fff4d6", "#d92b3a"),
    "dark": Theme("#1b1d23", "#e4e6ec", "#9ba2b1", "#24272f", "#353945", "#2b2f39",
                  "#414655", "#8fa9ff", "#37478a", "#ffffff", "#453b1f", "#ff7b82"),
    "high-contrast": Theme("#000000", "#ffffff", "#ffffff", "#000000", "#000000", "#000000",
                           "#ffffff", "#ffe600", "#ffe600", "#000000", "#00305a", "#ff8080"),
    "high-contrast-light": Theme("#ffffff", "#000000", "#000000", "#ffffff", "#ffffff", "#ffffff",
                                 "#000000", "#0018c8", "#0018c8", "#ffffff", "#ffff9e", "#c00000"),
}
# fmt: on
NAMES = {
    "system": "Follow the system",
    "light": "Light",
    "dark": "Dark",
    "high-contrast": "High contrast, dark",
    "high-contrast-light": "High contrast, light",
}

_MOST_MAGNIFIED = 2
_FIRST_FONT = "first_font"
_STYLE_SHEET = Template((RESOURCES / "themes" / "window.qss").read_text("utf-8"))


def blend(base: QColor, other: QColor, share: float) -> QColor:
    channels = ((c.red(), c.green(), c.blue()) for c in (base, other))
    return QColor(*(round(a + share * (b - a)) for a, b in zip(*channels, strict=True)))


def resolve(name: str) -> str:
    if name in THEMES:
        return name
    hints = QApplication.styleHints()
    dark = hints.colorScheme() == Qt.ColorScheme.Dark
    if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
        return "high-contrast" if dark else "high-contrast-light"
    return "dark" if dark else "light"


def magnification() -> float:
    """By how much the zoom has enlarged the font of menus and dialogs."""
    application = QApplication.instance()
    first = application.property(_FIRST_FONT) if application else None
    return QApplication.font().pointSizeF() / first.pointSizeF() if first else 1.0


def apply_theme(settings: Settings) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    theme = THEMES[resolve(settings.theme)]
    disabled = blend(QColor(theme.faint_ink), QColor(theme.window), 0.45)
    # Menus and dialogs grow with the zoom, up to the size at which they still fit a screen.
    factor = min(max(settings.zoom_percent / 100, 1), _MOST_MAGNIFIED)
    style_sheet = _STYLE_SHEET.substitute(
        theme._asdict(),
        disabled=disabled.name(),
        factor=factor,
        small_font=f"{round(8 * factor)}pt",
        padding=f"{round(max(5, 12 / factor**2 * settings.big_keys))}px",
        check_box=f"{round(12 * factor)}px",
        scroll_bar=f"{round(16 * (_MOST_MAGNIFIED if settings.dwell else factor))}px",
    )
    if style_sheet == application.styleSheet():
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
        application.setProperty(_FIRST_FONT, application.font())
    font = QFont(application.property(_FIRST_FONT))
    font.setPointSizeF(font.pointSizeF() * factor)
    if font.pointSizeF() != application.font().pointSizeF():
        application.setFont(font)

    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.key), QColor(theme.window))
    for colour, roles in (
        (theme.page, [role.Base, role.ToolTipBase]),
        (theme.ink, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (theme.faint_ink, [role.PlaceholderText]),
        (theme.quiet_key, [role.AlternateBase]),
        (theme.line, [role.Mid]),
        (theme.accent, [role.Accent, role.Link]),
        (theme.mistake, [role.BrightText]),
        (theme.selection, [role.Highlight]),
        (theme.selected_ink, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, disabled)
    application.setPalette(palette)
    application.setStyleSheet(style_sheet)
