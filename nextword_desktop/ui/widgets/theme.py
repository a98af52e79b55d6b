"""Colours. Widgets read them from the palette, and one style sheet flattens Qt's own controls."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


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


# fmt: off
THEMES = {
    "light": Theme("#ffffff", "#1f2430", "#646b7a", "#f1f2f6", "#ffffff", "#e4e7ee",
                   "#d3d7e0", "#3757d5", "#cbd8ff", "#11151d", "#fff4d6"),
    "dark": Theme("#1b1d23", "#e4e6ec", "#9ba2b1", "#24272f", "#353945", "#2b2f39",
                  "#414655", "#8fa9ff", "#37478a", "#ffffff", "#453b1f"),
    "high-contrast": Theme("#000000", "#ffffff", "#ffffff", "#000000", "#000000", "#000000",
                           "#ffffff", "#ffe600", "#ffe600", "#000000", "#00305a"),
    "high-contrast-light": Theme("#ffffff", "#000000", "#000000", "#ffffff", "#ffffff", "#ffffff",
                                 "#000000", "#0018c8", "#0018c8", "#ffffff", "#ffff9e"),
}
# fmt: on
NAMES = {
    "system": "Follow the system",
    "light": "Light",
    "dark": "Dark",
    "high-contrast": "High contrast, dark",
    "high-contrast-light": "High contrast, light",
}

_STYLE_SHEET = """
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QPlainTextEdit {{ background: {page}; }}
QMenuBar {{ background: {window}; padding: 3px 4px 0; }}
QMenuBar::item {{ background: transparent; padding: 5px 10px; border-radius: 5px; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {selection}; color: {selected_ink}; }}
QMenu {{ background: {key}; border: 1px solid {line}; padding: 5px; }}
QMenu::item {{ padding: 6px 24px 6px 14px; border-radius: 5px; }}
QMenu::item:disabled {{ color: {disabled}; }}
QMenu::indicator {{ left: 5px; }}
QMenu::separator {{ height: 1px; background: {line}; margin: 5px 8px; }}
QTabWidget::pane {{ border: solid {line}; border-width: 1px 0; top: -1px; }}
QTabWidget::tab-bar {{ left: 8px; }}
QTabBar::tab {{
    color: {faint_ink}; padding: 7px 14px; margin-top: 3px; border: 1px solid transparent;
    border-top-left-radius: 7px; border-top-right-radius: 7px;
}}
QTabBar::tab:hover {{ color: {ink}; }}
QTabBar::tab:selected {{
    color: {ink}; background: {page}; border-color: {line}; border-bottom-color: {page};
}}
QTabBar::tab:selected:focus {{ border-top-color: {accent}; }}
QDialog QTabBar::tab:selected {{ background: {window}; border-bottom-color: {window}; }}
QToolButton[flat="true"] {{
    color: {faint_ink}; border: 1px solid transparent; border-radius: 5px; padding: 2px 7px;
}}
QToolButton[flat="true"]:hover, QToolButton[flat="true"]:focus {{
    color: {ink}; border-color: {accent};
}}
QToolButton[flat="true"]:checked {{ background: {selection}; color: {selected_ink}; }}
QToolButton#close {{ padding: 0 1px; font-size: 8pt; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton {{
    background: {key}; border: 1px solid {line}; border-radius: 6px; padding: 5px 14px;
}}
QPushButton:hover, QPushButton:focus, QPushButton:default {{ border-color: {accent}; }}
QPushButton:pressed {{ background: {selection}; color: {selected_ink}; }}
QPushButton:disabled {{ color: {disabled}; }}
QLineEdit#field {{
    background: {page}; border: 1px solid {line}; border-radius: 6px; padding: 5px 7px;
}}
QLineEdit#field:focus {{ border-color: {accent}; }}
QCheckBox::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {faint_ink}; border-radius: 2px;
    background: {page};
}}
QFrame#notice {{ background: {notice}; border-bottom: 1px solid {line}; }}
QProgressBar {{ background: {line}; border: none; border-radius: 4px; max-height: 8px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 4px; }}
QTreeView {{ border: 1px solid {line}; outline: 0; }}
QTreeView::item {{ padding: 5px 8px; }}
QTreeView::item:selected {{ background: {selection}; color: {selected_ink}; }}
QHeaderView::section {{
    color: {faint_ink}; background: {page}; padding: 5px 10px;
    border: none; border-bottom: 1px solid {line};
}}
QStatusBar::item {{ border: none; }}
QStatusBar QLabel, QLabel#faint {{ color: {faint_ink}; padding: 0 7px; }}
QSplitter::handle {{ background: {window}; }}
QSplitter::handle:hover {{ background: {line}; }}
QScrollBar {{ background: {page}; border: none; }}
QScrollBar:vertical {{ width: 16px; }}
QScrollBar:horizontal {{ height: 16px; }}
QScrollBar::handle {{ background: {disabled}; border-radius: 4px; margin: 4px; }}
QScrollBar::handle:vertical {{ min-height: 36px; }}
QScrollBar::handle:horizontal {{ min-width: 36px; }}
QScrollBar::handle:hover {{ background: {faint_ink}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
"""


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


def apply_theme(name: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    theme = THEMES[resolve(name)]
    disabled = blend(QColor(theme.faint_ink), QColor(theme.window), 0.45)
    style_sheet = _STYLE_SHEET.format(**theme._asdict(), disabled=disabled.name())
    if style_sheet == application.styleSheet():
        return
    if not application.styleSheet():
        application.setStyle("Fusion")

    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.key), QColor(theme.window))
    for colour, roles in (
        (theme.page, [role.Base, role.ToolTipBase]),
        (theme.ink, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (theme.faint_ink, [role.PlaceholderText]),
        (theme.quiet_key, [role.AlternateBase]),
        (theme.line, [role.Mid]),
        (theme.accent, [role.Accent, role.Link]),
        (theme.selection, [role.Highlight]),
        (theme.selected_ink, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, disabled)
    application.setPalette(palette)
    application.setStyleSheet(style_sheet)
