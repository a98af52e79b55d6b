"""Which keys are commands. An accept key's digit means the physical key, on any layout."""

import sys
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

_COMMAND_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)
# The keys from 1 to 9: virtual key codes on macOS, scan codes elsewhere.
_DIGIT_CODES = {
    "darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25),
    "win32": tuple(range(2, 11)),
}.get(sys.platform, tuple(range(10, 19)))
_DIGIT_AT = {code: Qt.Key.Key_1 + digit for digit, code in enumerate(_DIGIT_CODES)}


class AcceptKeys:
    def __init__(self, bindings: Sequence[str]) -> None:
        self._slots = {
            (int(keys[0].key()), keys[0].keyboardModifiers()): slot  # type: ignore[index]
            for slot, keys in enumerate(map(QKeySequence, bindings))
            if not keys.isEmpty() and not is_needed_for_writing(keys)
        }

    def slot_for(self, event: QKeyEvent) -> int | None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        code = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
        by_place = self._slots.get((_DIGIT_AT.get(code, 0), modifiers))
        return self._slots.get((event.key(), modifiers)) if by_place is None else by_place


def label(binding: str) -> str:
    return QKeySequence(binding).toString(QKeySequence.SequenceFormat.NativeText)


def is_needed_for_writing(keys: QKeySequence) -> bool:
    """Whether binding `keys` would take away a character, or a way to edit or move."""
    key, modifiers = keys[0].key(), keys[0].keyboardModifiers()  # type: ignore[index]
    if Qt.Key.Key_F1 <= key <= Qt.Key.Key_F35:
        return False
    moves = (Qt.Key.Key_Home <= key <= Qt.Key.Key_PageDown) or key in (
        Qt.Key.Key_Backspace,
        Qt.Key.Key_Delete,
    )
    if moves:
        return not modifiers & Qt.KeyboardModifier.AltModifier
    alt_gr = Qt.KeyboardModifier.AltModifier
    if sys.platform == "win32":
        alt_gr |= Qt.KeyboardModifier.ControlModifier
    types_with_alt = (
        sys.platform in ("win32", "darwin") and modifiers & _COMMAND_MODIFIERS == alt_gr
    )
    return types_with_alt or not modifiers & _COMMAND_MODIFIERS


def is_unbound_shortcut(event: QKeyEvent) -> bool:
    """Qt would type the letter of Alt+Q if no command has it, in place of any selection."""
    modifiers, text = event.modifiers(), event.text()
    return bool(
        modifiers & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier)
        and text
        and (text.isprintable() or text == "\t")
        and not is_needed_for_writing(QKeySequence(event.keyCombination()))
    )


def is_back_tab(event: QKeyEvent) -> bool:
    is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
    return event.key() == Qt.Key.Key_Backtab or (event.key() == Qt.Key.Key_Tab and is_shifted)
