"""All that is painted over the text and is no part of it: marks, the spoken word, grey text."""

import math
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTextBlock

from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor import qt_text
from nextword_desktop.ui.editor.grey_text import GreyText
from nextword_desktop.ui.editor.text_area import TextArea
from nextword_desktop.ui.widgets.theme import blend

_TINT = 0.16


class Style(Enum):
    WAVY = auto()
    DOUBLE = auto()
    TINTED = auto()
    FRAMED = auto()


class Decoration(NamedTuple):
    start: Place
    end: Place
    """In the same line."""
    style: Style


class Decorations:
    def __init__(self, editor: TextArea, grey: GreyText) -> None:
        self._editor, self._grey = editor, grey
        self.shown: Sequence[Decoration] = ()
        self.spoken: Decoration | None = None

    def show(self, decorations: Sequence[Decoration], *, repaint: bool = True) -> None:
        """After an edit Qt paints its lines anyway, and painting the others would slow each key."""
        if repaint and decorations != self.shown:
            self._editor.viewport().update()
        self.shown = decorations

    def show_spoken(self, word: tuple[Place, Place] | None, *, repaint: bool = True) -> None:
        """It has a frame, which can be seen on a selection too."""
        self.spoken = word and Decoration(*word, Style.FRAMED)
        if repaint:
            self._editor.viewport().update()

    def paint(self, area: QRect) -> None:
        if self._grey.words:
            with QPainter(self._editor.viewport()) as painter:
                self._paint_grey_text(painter)
        if self.shown or self.spoken:
            with QPainter(self._editor.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                for box, baseline, style in self._boxes(QRectF(area)):
                    self._paint(painter, box, baseline, style)

    def _paint_grey_text(self, painter: QPainter) -> None:
        palette = self._editor.palette()
        grey = blend(palette.placeholderText().color(), palette.base().color(), 0.25)
        painter.setFont(self._editor.font())
        for word in self._grey.buttons[: len(self._grey.words)]:
            painter.setPen(palette.accent().color() if word.underMouse() else grey)
            painter.drawText(word.x(), word.y() + painter.fontMetrics().ascent(), word.text())

    def _paint(self, painter: QPainter, box: QRectF, baseline: float, style: Style) -> None:
        palette = self._editor.palette()
        # The lines grow with the text, and stay inside their row, which is all that Qt repaints.
        unit = max(box.height() / 20, 1)
        top = min(baseline + unit, box.bottom() - 3 * unit)
        if style is Style.WAVY:
            draw_wave(painter, QPointF(box.left(), top), box.width(), unit, palette.brightText())
        elif style is Style.DOUBLE:
            thickness = math.floor(unit)
            for y in (round(top), round(top) + 2 * thickness):
                line = QRectF(round(box.left()), y, round(box.width()), thickness)
                painter.fillRect(line, palette.accent())
        else:
            tint = QColor(palette.accent().color())
            tint.setAlphaF(_TINT)
            painter.setPen(Qt.PenStyle.NoPen)
            if style is Style.FRAMED:
                painter.setPen(QPen(palette.accent(), 1.2 * unit))
                box = box.adjusted(0, 0.6 * unit, 0, -0.6 * unit)
            painter.setBrush(tint)
            painter.drawRoundedRect(box.adjusted(-2 * unit, 0, 2 * unit, 0), 3 * unit, 3 * unit)

    def _boxes(self, area: QRectF) -> Iterator[tuple[QRectF, float, Style]]:
        editor = self._editor
        first, last = editor.places_in(area)
        shown = (*self.shown, self.spoken) if self.spoken else self.shown
        wanted = (each for each in shown if each.start <= last and first <= each.end)
        for number, decorations in groupby(wanted, lambda each: each.start.line):
            block, line = editor.document().findBlockByNumber(number), editor.buffer.lines[number]
            corner = editor.box_of(number).topLeft()
            for (_, left), (_, right), style in decorations:
                start = qt_text.units_in(line[:left])
                for row, baseline in _rows(
                    block, start, start + qt_text.units_in(line[left:right])
                ):
                    yield row.translated(corner), corner.y() + baseline, style


def draw_wave(painter: QPainter, corner: QPointF, width: float, unit: float, ink: QBrush) -> None:
    """It is three units high."""
    wave = _wave(round(width), unit, ink.color().rgb(), painter.device().devicePixelRatioF())
    painter.drawImage(corner.toPoint(), wave)


def _rows(block: QTextBlock, start: int, end: int) -> Iterator[tuple[QRectF, float]]:
    """The box and the baseline of each part of a range that wrapping has cut."""
    layout = block.layout()
    if 0 <= layout.preeditAreaPosition() <= start:
        composed = qt_text.units_in(layout.preeditAreaText())
        start, end = start + composed, end + composed
    first, last = (layout.lineForTextPosition(at).lineNumber() for at in (start, end - 1))
    for row in map(layout.lineAt, range(first, last + 1)):
        ends = max(start, row.textStart()), min(end, row.textStart() + row.textLength())
        left, right = sorted(row.cursorToX(at)[0] for at in ends)  # type: ignore[index]
        yield QRectF(left, row.y(), right - left, row.height()), row.y() + row.ascent()


@lru_cache(maxsize=256)
def _wave(width: int, unit: float, ink: int, pixel_ratio: float) -> QImage:
    """Stroking each curve at each key would double the time that painting takes."""
    path, bends = QPainterPath(QPointF(0, 0)), max(round(width / (3 * unit)), 2)
    for bend in range(bends):
        crest = 2 * unit * (-1) ** bend
        path.quadTo((bend + 0.5) * width / bends, crest, (bend + 1) * width / bends, 0)
    size = QSizeF(width + 1, 3 * unit) * pixel_ratio
    image = QImage(size.toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path.translated(0.5, 1.5 * unit), QPen(QColor(ink), 1.2 * unit))
    return image
