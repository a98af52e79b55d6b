"""The flat, rounded button that suggestions and keys are made of."""

from enum import Enum, auto

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from nextword_desktop.ui.widgets.theme import blend

_RADIUS = 7
_PADDING = 6
_SMALLEST_TEXT = 0.6
_HINT_SIZE = 0.62
_NOTE_SIZE = 0.7
_Role = QPalette.ColorRole


class Look(Enum):
    PLAIN = auto()
    QUIET = auto()
    LIKELY = auto()
    ON = auto()


class Tile(QAbstractButton):
    """Shows its label literally. It never takes the focus, and its size never follows its label."""

    def __init__(self, label: str = "", look: Look = Look.PLAIN) -> None:
        super().__init__()
        self.label = ""
        self.look = look
        self.hint = ""
        self.note = ""
        """A smaller line under the label."""
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.set_label(label)

    def set_label(self, label: str, note: str = "") -> None:
        if note != self.note:
            self.note = note
            self.update()
        if label != self.label:
            self.label = label
            self.setText(label.replace("&", "&&"))

    def set_look(self, look: Look) -> None:
        if look is not self.look:
            self.look = look
            self.update()

    def fix_size(self, size: QSize) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFixedSize(size)

    def sizeHint(self) -> QSize:
        return QSize(40, 32)

    def paintEvent(self, event: QPaintEvent) -> None:
        fill, edge, ink = self._colours()
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.setPen(QPen(edge, 1))
        painter.setBrush(fill)
        painter.drawRoundedRect(box, _RADIUS, _RADIUS)

        box.adjust(_PADDING, 0, -_PADDING, 0)
        if self.note:
            small = scaled(self.font(), _NOTE_SIZE)
            height = QFontMetricsF(small).height()
            spare = (box.height() - height - QFontMetricsF(self.font()).height()) / 2
            below = QRectF(box.left(), box.bottom() - spare - height, box.width(), height)
            faint = ink if self.isDown() else self.palette().color(_Role.PlaceholderText)
            _draw_fitted(painter, below, self.note, small, faint)
            box.adjust(0, spare, 0, -spare - height)
        small = scaled(self.font(), _HINT_SIZE)
        room = QFontMetricsF(small).horizontalAdvance(self.hint) + 2 * _PADDING
        if self.hint and room < box.width() / 2:  # On a narrow button the word needs it all.
            painter.setFont(small)
            painter.setPen(self.palette().color(_Role.PlaceholderText))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(box.adjusted(0, 0, -_PADDING, 0), right, self.hint)
            centred = (
                QFontMetricsF(self.font()).horizontalAdvance(self.label) < box.width() - 2 * room
            )
            box.adjust(room if centred else 0, 0, -room, 0)
        _draw_fitted(painter, box, self.label, self.font(), ink)
        painter.end()

    def _colours(self) -> tuple[QColor, QColor, QColor]:
        colour = self.palette().color
        accent = colour(_Role.Accent)
        if self.look is Look.ON or self.isDown():
            return accent, accent, colour(_Role.Base)
        fill = colour(_Role.AlternateBase if self.look is Look.QUIET else _Role.Button)
        edge = colour(_Role.Mid)
        if self.look is Look.LIKELY:
            fill, edge = blend(fill, accent, 0.14), blend(edge, accent, 0.55)
        if self.underMouse() and self.isEnabled():
            fill, edge = blend(fill, accent, 0.08), accent
        return fill, edge, colour(_Role.ButtonText)


def _draw_fitted(painter: QPainter, box: QRectF, text: str, font: QFont, ink: QColor) -> None:
    """A long text shrinks, and then loses its middle: the ending is what tells words apart."""
    width = QFontMetricsF(font).horizontalAdvance(text) + 2
    font = scaled(font, max(_SMALLEST_TEXT, min(1, box.width() / width)))
    middle = Qt.TextElideMode.ElideMiddle
    shown = QFontMetricsF(font).elidedText(text, middle, box.width() + _PADDING)
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, shown)


def scaled(font: QFont, factor: float) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    return font
