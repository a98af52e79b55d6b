"""The on-screen keyboard. It sends ordinary key events to whatever has the focus in its window."""

from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from nextword_desktop.storage.settings import limits
from nextword_desktop.ui.access.key_layouts import DEFAULT, NAMED, SYMBOLS, Key, Layout, layout
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.editor.text_area import TextArea
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.tile import Look, Tile

_Modifier = Qt.KeyboardModifier
_GAP = 5
_SIDE = 12
_HOLD_MS = 500
_REPEAT_MS = 70
_NEVER_REPEATED = ("shift", "ctrl", "symbols", "letters", "copy-all", "escape")
_STANDARD_KEYS = {
    "undo": QKeySequence.StandardKey.Undo,
    "delete-word": QKeySequence.StandardKey.DeleteStartOfWord,
}


class Shift(Enum):
    OFF = auto()
    FOR_SENTENCE = auto()
    """Armed by a sentence start. It makes a capital, and changes no other key."""
    ONCE = auto()
    LOCKED = auto()


def send_key(target: QWidget, code: int, modifiers: Qt.KeyboardModifier, text: str = "") -> None:
    for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
        QApplication.sendEvent(target, QKeyEvent(kind, code, modifiers, text))


def send_character(target: QWidget, character: str) -> None:
    capital = character.upper()
    send_key(
        target, ord(capital if len(capital) == 1 else character), _Modifier.NoModifier, character
    )


class Keyboard(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setAccessibleName("On-screen keyboard")
        self.setMinimumHeight(limits("keyboard_height")[0])
        self._services = services
        self._guard = RepeatGuard(services)
        self.shift = Shift.OFF
        self._ctrl = False
        self._symbols = False
        self._likely = ""
        self._place: object = None
        self._repeating = False
        self._layout: Layout | None = None
        self._keys: list[Key] = []
        self._tiles: list[Tile] = []
        services.settings_changed.connect(self._on_settings)
        self._refresh()

    def tile(self, name: str) -> Tile:
        return self._tiles[[key.name for key in self._keys].index(name)]

    def expect(self, letters: str, *, capital: bool, place: object = None) -> None:
        """Highlight the likeliest letters, and arm Shift if a sentence begins.

        It arms once for each `place`, so that it stays off if the user has turned it off.
        """
        shift, moved, self._place = self.shift, place != self._place, place
        if moved and shift in (Shift.OFF, Shift.FOR_SENTENCE):
            shift = Shift.FOR_SENTENCE if capital else Shift.OFF
        if (letters, shift) != (self._likely, self.shift):
            self._likely, self.shift = letters, shift
            self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _on_settings(self) -> None:
        self._refresh()
        self._arrange()

    def _refresh(self) -> None:
        settings = self._services.settings
        wanted = layout(SYMBOLS if self._symbols else settings.keyboard_layout)
        if self._ctrl and not any(key.name == "s" for row in wanted.rows for key in row):
            wanted = layout(DEFAULT)  # Shortcuts are Latin letters in every language.
        if wanted is not self._layout:
            self._show(wanted)
        likely = self._likely if settings.highlight_letters else ""
        on = {"shift": self.shift is not Shift.OFF, "ctrl": self._ctrl}
        for key, tile in zip(self._keys, self._tiles, strict=False):
            if key.name in NAMED:
                locked = key.name == "shift" and self.shift is Shift.LOCKED
                tile.set_label("CAPS" if locked else NAMED[key.name].label)
                resting = Look.PLAIN if key.name == "space" else Look.QUIET
                tile.set_look(Look.ON if on.get(key.name) else resting)
                if key.name in on:
                    tile.setChecked(on[key.name])
            else:
                tile.set_label(self._character(key.name))
                tile.set_look(Look.LIKELY if key.name in likely else Look.PLAIN)

    def _show(self, shown: Layout) -> None:
        self._layout = shown
        self._keys = [key for row in shown.rows for key in row]
        # Tiles are reused, since the one that switched the layout is still being clicked.
        for index in range(len(self._tiles), len(self._keys)):
            tile = Tile()
            tile.setParent(self)
            tile.setAutoRepeatDelay(_HOLD_MS)
            tile.setAutoRepeatInterval(_REPEAT_MS)
            tile.clicked.connect(partial(self._on_click, index))
            self._tiles.append(tile)
        for index, tile in enumerate(self._tiles):
            tile.setVisible(index < len(self._keys))
        for key, tile in zip(self._keys, self._tiles, strict=False):
            tile.setAccessibleName(NAMED[key.name].spoken if key.name in NAMED else key.name)
            tile.setAutoRepeat(key.name not in _NEVER_REPEATED)
            tile.setCheckable(key.name in ("shift", "ctrl"))
        self._arrange()

    def _arrange(self) -> None:
        rows = self._layout.rows if self._layout else []
        height = self.height() / len(rows)
        font, small = self.font(), self.font()
        font.setPointSizeF(max(8.0, min(height * 0.31, self.width() / 50)))
        small.setPointSizeF(max(7.0, font.pointSizeF() * 0.74))
        tiles = iter(self._tiles)
        for number, row in enumerate(rows):
            unit = (self.width() - 2 * _SIDE + _GAP) / sum(key.width for key in row)
            left = float(_SIDE)
            for key, tile in zip(row, tiles, strict=False):
                right = left + unit * key.width
                box = QRectF(round(left), round(number * height), 0, round(height) - _GAP)
                box.setRight(round(right) - _GAP)
                tile.setGeometry(box.toRect())
                tile.setFont(
                    small if key.name in NAMED and len(NAMED[key.name].label) > 1 else font
                )
                left = right

    def _character(self, name: str) -> str:
        if self.shift is Shift.ONCE and self._layout and name in self._layout.shifted:
            return self._layout.shifted[name]
        capital = name.upper()
        return capital if self.shift is not Shift.OFF and len(capital) == 1 else name

    def _on_click(self, index: int, _checked: bool = False) -> None:
        name = self._keys[index].name
        # A held key clicks while it is down, and once more on release, which is not wanted.
        was_repeating, self._repeating = self._repeating, self._tiles[index].isDown()
        if self._repeating or (not was_repeating and self._guard.allows(index)):
            self._press(name)
        self._refresh()

    def _press(self, name: str) -> None:
        if name == "shift":
            following = {Shift.OFF: Shift.ONCE, Shift.ONCE: Shift.LOCKED}
            self.shift = following.get(self.shift, Shift.OFF)
        elif name == "ctrl":
            self._ctrl = not self._ctrl
        elif name in ("symbols", "letters"):
            self._symbols = name == "symbols"
        elif target := self.window().focusWidget():
            self._type(target, name)

    def _type(self, target: QWidget, name: str) -> None:
        modifiers = _Modifier.ControlModifier if self._ctrl else _Modifier.NoModifier
        if self.shift in (Shift.ONCE, Shift.LOCKED):
            modifiers |= _Modifier.ShiftModifier
        character = self._character(name)
        ctrl, self._ctrl = self._ctrl, False
        if self.shift is Shift.ONCE or (self.shift is Shift.FOR_SENTENCE and name not in NAMED):
            self.shift = Shift.OFF

        if name == "copy-all":
            if isinstance(target, TextArea):
                target.copy_all()
            elif isinstance(target, QLineEdit):
                QApplication.clipboard().setText(target.text())
        elif name in _STANDARD_KEYS:
            keys: QKeyCombination = QKeySequence(_STANDARD_KEYS[name])[0]  # type: ignore[index]
            send_key(target, keys.key(), keys.keyboardModifiers())
        elif name in NAMED:
            named = NAMED[name]
            if named.text:
                modifiers &= ~_Modifier.ShiftModifier  # Shift+Delete would cut.
            send_key(target, named.code or 0, modifiers, "" if ctrl else named.text)
        elif ctrl:
            send_key(target, ord(name.upper()[0]), modifiers)
        else:
            send_character(target, character)
