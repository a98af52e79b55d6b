"""Small, ready-made controls. Text from users is never read as markup or as a mnemonic."""

import html
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QCoreApplication, QMargins, QObject, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QToolButton,
    QTreeWidget,
    QWidget,
)

Command = Callable[[], object]
REPEATS = "repeats"
"""The property of a button that dwelling presses again for as long as the pointer rests on it."""
_FRAME = QMargins(6, 36, 6, 6)


def watch_application(watcher: QObject, *, on: bool) -> None:
    """Every event then passes through Python, so it is on only while it is needed."""
    application = QCoreApplication.instance()
    assert application
    (application.installEventFilter if on else application.removeEventFilter)(watcher)


def fit(window: QWidget, wanted: QSize) -> None:
    """Resize it as far as the screen has room, and keep all of it on the screen."""
    room = window.screen().availableGeometry().marginsRemoved(_FRAME)
    window.resize(wanted.boundedTo(room.size()))
    if window.isVisible():
        box = window.geometry()
        box.moveRight(min(box.right(), room.right()))
        box.moveBottom(min(box.bottom(), room.bottom()))
        window.setGeometry(box)


def literal(text: str) -> str:
    """For menus, tabs and buttons, where & marks a mnemonic and a tab a shortcut."""
    return text.replace("&", "&&").replace("\t", " ").replace("\n", " ")


def literal_tip(text: str) -> str:
    return f'<p style="white-space: pre">{html.escape(text)}</p>' if text else ""


def named[W: QWidget](widget: W, name: str) -> W:
    """As a screen reader calls it."""
    widget.setAccessibleName(name.replace("&", ""))
    return widget


def plain_label(text: str = "", *, faint: bool = False, wrap: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName("faint" if faint else "")
    return label


def push_button(label: str, command: Command) -> QPushButton:
    button = named(QPushButton(label), label)
    # A click leaves the focus, and so the on-screen keyboard's target, where it is.
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: command())
    return button


def flat_button(label: str, name: str, command: Command | None = None) -> QToolButton:
    button = QToolButton()
    button.setProperty("flat", True)
    button.setText(label)
    button.setAccessibleName(name)
    button.setToolTip(name)
    if command:
        button.clicked.connect(lambda: command())
    return button


def text_field(name: str) -> QLineEdit:
    field = named(QLineEdit(placeholderText=name), name)
    field.setObjectName("field")
    return field


def combo_box(name: str, options: Mapping[str, str], current: str) -> QComboBox:
    box = named(QComboBox(), name)
    for value, label in options.items():
        box.addItem(label, value)
    box.setCurrentIndex(max(box.findData(current), 0))
    return box


def table(name: str, headings: list[str]) -> QTreeWidget:
    widget = named(QTreeWidget(), name)
    widget.setRootIsDecorated(False)
    widget.setHeaderLabels(headings)
    return widget


def row(*parts: QWidget | QLayout | None, down: bool = False) -> QBoxLayout:
    """None stands for the space that is left."""
    directions = QBoxLayout.Direction
    layout = QBoxLayout(directions.TopToBottom if down else directions.LeftToRight)
    for part in parts:
        if isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part) if part else layout.addStretch()
    return layout


column = partial(row, down=True)
