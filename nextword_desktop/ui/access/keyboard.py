"""The on-screen keyboard. It sends ordinary key events to whatever has the focus in its window."""

from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QKeyCombination, QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from nextword_desktop.access.layouts import (
    DEFAULT,
    LETTERS,
    LIKELY,
    PAGES,
    Key,
    Layout,
    Shape,
    layout,
)
from nextword_desktop.storage.settings import Settings, limits
from nextword_desktop.text.accept import Gap, gap_after
from nextword_desktop.ui.access.named_keys import NAMED, send_character, send_key
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import TextArea
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import REPEATS
from nextword_desktop.ui.widgets.theme import magnification
from nextword_desktop.ui.widgets.tile import Look, Tile

BIG_KEY = QSize(90, 70)
"""The least that a gaze can be sure to hit."""

_Modifier = Qt.KeyboardModifier
_GAP = 5
_SIDE = 12
_BIG_COLUMNS, _BIG_ROWS = 13, 4
_SCAN_HEIGHT = 266
_TINTED = 3
_POINTS = 13
_HOLD_MS = 500
_REPEAT_MS = 70
_NEVER_REPEATED = ("shift", "ctrl", *PAGES, "copy-all", "escape")
_REPEATED_BY_DWELLING = ("backspace", "delete", "left", "right", "up", "down")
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


def least_size(settings: Settings) -> QSize:
    match Shape.of(settings):
        case Shape.BIG:
            width = _BIG_COLUMNS * (BIG_KEY.width() + _GAP) - _GAP + 2 * _SIDE
            return QSize(width, _BIG_ROWS * (BIG_KEY.height() + _GAP))
        case Shape.SCAN:
            return QSize(0, _SCAN_HEIGHT)
    return QSize(0, limits("keyboard_height")[0])


class Keyboard(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setAccessibleName("On-screen keyboard")
        self._services = services
        self._guard = RepeatGuard(services)
        self.shift = Shift.OFF
        self._ctrl = False
        self._page = LETTERS
        self._gap: tuple[Gap, object] = Gap.NONE, None
        """What the next letter brings, and where the cursor has to be for that."""
        self._likely = ""
        self._place: object = None
        self._repeating = False
        self._layout: Layout | None = None
        self._keys: list[Key] = []
        self._names: list[str] = []
        """What each key is now. It differs from the layout's for the likeliest characters."""
        self._described: object = None
        self._tiles: list[Tile] = []
        services.settings_changed.connect(self._on_settings)
        self._on_settings()

    def tile(self, name: str) -> Tile:
        return self._tiles[self._names.index(name)]

    def expect(self, letters: str, *, capital: bool, place: object = None) -> None:
        """Highlight the likeliest letters, and arm Shift if a sentence begins.

        It arms once for each `place`, so that it stays off if the user has turned it off.
        """
        shift, moved, self._place = self.shift, place != self._place, place
        if moved and shift in (Shift.OFF, Shift.FOR_SENTENCE):
            capital = capital or self._free_gap() is Gap.SENTENCE
            shift = Shift.FOR_SENTENCE if capital else Shift.OFF
        if Shape.of(self._services.settings) is not Shape.SCAN:
            letters = "".join(filter(str.isalpha, letters))[:_TINTED]
        if (letters, shift) != (self._likely, self.shift):
            self._likely, self.shift = letters, shift
            self._refresh()

    def take_shift(self) -> Qt.KeyboardModifier:
        """For a click, which uses Shift up as a key does."""
        is_held = self.shift in (Shift.ONCE, Shift.LOCKED)
        if self.shift is Shift.ONCE:
            self.shift = Shift.OFF
            self._refresh()
        return _Modifier.ShiftModifier if is_held else _Modifier.NoModifier

    def minimumSizeHint(self) -> QSize:
        room = self.screen().availableSize().width() - 4 * _SIDE
        least = least_size(self._services.settings)
        return QSize(min(least.width(), room), least.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _on_settings(self) -> None:
        self.updateGeometry()
        self._refresh()
        self._arrange()

    def _refresh(self) -> None:
        settings = self._services.settings
        shape = Shape.of(settings)
        if self._page not in PAGES[:2] and shape is not Shape.BIG:
            self._page = LETTERS
        wanted = layout(settings.keyboard_layout if self._page == LETTERS else self._page, shape)
        if self._ctrl and not any(key.name == "s" for row in wanted.rows for key in row):
            wanted = layout(DEFAULT, shape)  # Shortcuts are Latin letters in every language.
        if wanted is not self._layout:
            self._show(wanted)
        self._names = [name for row in wanted.names(self._likely) for name in row]
        is_tinted = settings.highlight_letters and shape is not Shape.SCAN
        tinted = list(self._likely[: _TINTED * is_tinted])
        on = {"shift": self.shift is not Shift.OFF, "ctrl": self._ctrl}
        is_modified = self._ctrl or self.shift is Shift.ONCE  # That holds for one press only.
        if (state := (self._names, is_modified)) != self._described:
            self._described = state
            self._describe(may_repeat=not is_modified)
        for key, name, tile in zip(self._keys, self._names, self._tiles, strict=False):
            # A tint would be taken for the scan's highlight, so there the other keys are dimmed.
            is_command = name in NAMED and name != "space"
            is_quiet = key.name != LIKELY if shape is Shape.SCAN else is_command
            resting = Look.LIKELY if name in tinted else Look.QUIET if is_quiet else Look.PLAIN
            tile.set_look(Look.ON if on.get(name) else resting)
            tile.set_label(self._label(name, shape))
            if name in on:
                tile.setChecked(on[name])

    def _describe(self, *, may_repeat: bool) -> None:
        for name, tile in zip(self._names, self._tiles, strict=False):
            tile.setAccessibleName(NAMED[name].spoken if name in NAMED else name)
            tile.setProperty(REPEATS, may_repeat and name in _REPEATED_BY_DWELLING)

    def _label(self, name: str, shape: Shape) -> str:
        if name == "shift" and self.shift is Shift.LOCKED:
            return "CAPS"
        if name == "space" and shape is Shape.SCAN:
            return NAMED[name].spoken  # It is no wider than other keys there.
        return NAMED[name].label if name in NAMED else self._character(name)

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
            tile.setAutoRepeat(key.name not in _NEVER_REPEATED)
            tile.setCheckable(key.name in ("shift", "ctrl"))
        self._arrange()

    def _arrange(self) -> None:
        rows = self._layout.rows if self._layout else []
        height = self.height() / len(rows)
        points = min(max(height * 0.31, _POINTS * magnification()), height * 0.42)
        font, small = self.font(), self.font()
        font.setPointSizeF(max(8.0, min(points, self.width() / 50)))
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
                    small if key.name in NAMED and len(NAMED[key.name].label) != 1 else font
                )
                left = right

    def _character(self, name: str) -> str:
        if self.shift is Shift.ONCE and self._layout and name in self._layout.shifted:
            return self._layout.shifted[name]
        capital = name.upper()
        return capital if self.shift is not Shift.OFF and len(capital) == 1 else name

    def _on_click(self, index: int, _checked: bool = False) -> None:
        name = self._names[index]
        # A held key clicks while it is down, and once more on release, which is not wanted.
        was_repeating, self._repeating = self._repeating, self._tiles[index].isDown()
        if self._repeating or (not was_repeating and self._guard.allows(index)):
            self._press(name)
        self._refresh()

    def _free_gap(self) -> Gap:
        gap, place = self._gap
        is_there = gap is not Gap.NONE and place == _place_in(self.window().focusWidget())
        return gap if is_there else Gap.NONE

    def _press(self, name: str) -> None:
        # Turning the capital off, or the page, says that no new word begins, as in "report.txt".
        if name == "shift":
            if self.shift is Shift.FOR_SENTENCE:
                self._gap = Gap.NONE, None
            following = {Shift.OFF: Shift.ONCE, Shift.ONCE: Shift.LOCKED}
            self.shift = following.get(self.shift, Shift.OFF)
        elif name == "ctrl":
            self._ctrl = not self._ctrl
        elif name in PAGES:
            if (self._free_gap(), self.shift) == (Gap.SENTENCE, Shift.FOR_SENTENCE):
                self.shift = Shift.OFF
            self._page, self._gap = name, (Gap.NONE, None)
        elif target := self.window().focusWidget():
            self._type(target, name)

    def _type(self, target: QWidget, name: str) -> None:
        modifiers = _Modifier.ControlModifier if self._ctrl else _Modifier.NoModifier
        # A locked Shift selects with the arrows, but must not turn Ctrl+C into Ctrl+Shift+C.
        if self.shift is Shift.ONCE or (self.shift is Shift.LOCKED and name in NAMED):
            modifiers |= _Modifier.ShiftModifier
        character, gap = self._character(name), self._free_gap()
        self._gap = Gap.NONE, None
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
            if character.isalpha() and gap is not Gap.NONE:
                send_character(target, " ")
            send_character(target, character)
            if isinstance(target, Editor) and self._services.settings.auto_space:
                gap = gap_after(target.sides()[0], target.profile)
                self._gap = gap, _place_in(target)
                if gap is Gap.SENTENCE and self.shift is Shift.OFF:
                    self.shift = Shift.FOR_SENTENCE


def _place_in(widget: QWidget | None) -> object:
    return isinstance(widget, Editor) and (id(widget), widget.selection(), widget.sides()[0])
