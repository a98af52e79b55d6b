"""The first start's offer to someone who can neither type nor click."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from nextword_desktop.access.ways import has_a_way
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.dwell import Dwell
from nextword_desktop.ui.access.keyboard import BIG_KEY
from nextword_desktop.ui.access.switches import RIGHT_BUTTON, Presses, switch_of
from nextword_desktop.ui.editor.text_area import TextArea
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import named
from nextword_desktop.ui.widgets.notices import Notices
from nextword_desktop.ui.widgets.tile import Look, Tile

_TOPIC = "access"
_PRESSES = 5
_OFFER = (
    "To write with one switch, press it five times."
    " To write with a pointer that cannot click, rest it on this button."
)
_STILL = 20
_LONGEST_ATTEMPT = 50


class AccessOffer(QObject):
    """It is made at each start, until the user has shown some way of writing."""

    def __init__(
        self,
        window: QWidget,
        services: Services,
        notices: Notices,
        dwell: Dwell,
        editor: Callable[[], TextArea],
    ) -> None:
        super().__init__(window)
        self._services, self._notices, self._dwell = services, notices, dwell
        self._editor, self._handle = editor, window.windowHandle()
        self._switch, self._presses = "", 0
        self._seen = Presses()
        self._first_point: QPoint | None = None
        self._has_moved = False
        button = named(Tile("Rest here to dwell", Look.LIKELY), "Click by dwelling")
        width = window.fontMetrics().horizontalAdvance(button.label) + BIG_KEY.width()
        button.fix_size(QSize(width, BIG_KEY.height()))
        button.clicked.connect(lambda: services.choose_way("dwell"))
        notices.tell(_TOPIC, _OFFER)
        notices.shown[_TOPIC].row.insertWidget(1, button)
        self._handle.installEventFilter(self)
        dwell.invite(button)
        services.settings_changed.connect(self._on_settings)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        name = switch_of(watched, event)
        if isinstance(event, QMouseEvent):
            point = event.globalPosition().toPoint()
            self._first_point = point if self._first_point is None else self._first_point
            self._has_moved |= (point - self._first_point).manhattanLength() > _STILL
            if self._has_moved:
                if name and event.type() == QEvent.Type.MouseButtonRelease:
                    self._decline()
                return False
        # Of a shortcut's last key, a window sees only the question whether it wants the key.
        is_press = self._seen.is_new(event)
        if name and (is_press or event.type() == QEvent.Type.ShortcutOverride):
            self._switch = self._switch or name
            self._presses += is_press
            if name != self._switch or self._has_text():
                self._decline()
            elif self._presses == _PRESSES:
                self._scan_with(name)
                return True
        # A context menu would take the presses that follow.
        return name == RIGHT_BUTTON and not self._has_moved

    def _has_text(self) -> bool:
        """More than one key can have typed. In a text, anyone presses a key five times."""
        lines = self._editor().buffer.lines
        return len(lines) > _LONGEST_ATTEMPT or len(set("".join(lines))) > 1

    def _scan_with(self, switch: str) -> None:
        editor = self._editor()
        while editor.history.can_undo and not editor.isReadOnly():
            editor.undo()  # All of it is the switch's own typing.
        other = {"second_switch": "Space"} if switch == Settings.second_switch else {}
        self._services.choose_way("one-switch", first_switch=switch, **other)
        off = partial(self._services.choose_way, "keyboard")
        self._notices.tell(
            _TOPIC, "Press your switch when the frame is on what you want.", {"Stop Scanning": off}
        )

    def _decline(self) -> None:
        """This user can type or click. The key or the click goes first, and may choose a way."""

        def note() -> None:
            self._services.change_settings(access=self._services.settings.access or "keyboard")

        QTimer.singleShot(0, self, note)

    def _on_settings(self, settings: Settings) -> None:
        if has_a_way(settings):
            self._services.settings_changed.disconnect(self._on_settings)
            self._handle.removeEventFilter(self)
            self._dwell.invite(None)
            self._notices.clear(_TOPIC)
