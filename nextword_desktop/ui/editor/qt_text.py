"""Getting text into and out of Qt unchanged. Qt counts UTF-16 units, Python counts characters."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from nextword_desktop.storage.encoding import STRAY_BYTE
from nextword_desktop.text.buffer import Place


def new_document() -> QTextDocument:
    document = QTextDocument()
    document.setUndoRedoEnabled(False)
    document.setDocumentLayout(QPlainTextDocumentLayout(document))
    return document


def units_in(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def column_at(line: str, units: int) -> int:
    return (
        units
        if line.isascii()
        else len(line.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore"))
    )


def position_of(document: QTextDocument, lines: list[str], place: Place) -> int:
    units = units_in(lines[place.line][: place.column])
    return document.findBlockByNumber(place.line).position() + units


def place_of(document: QTextDocument, lines: list[str], position: int) -> Place:
    block = document.findBlock(position)
    line = block.blockNumber()
    return Place(line, column_at(lines[line], position - block.position()))


def selecting(document: QTextDocument, anchor: int, position: int) -> QTextCursor:
    cursor = QTextCursor(document)
    cursor.setPosition(anchor)
    cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
    return cursor


def shown(text: str) -> str:
    """Qt would drop a stray byte, which only the buffer keeps."""
    return text if text.isascii() else STRAY_BYTE.sub("\ufffd", text)


def insert(cursor: QTextCursor, text: str) -> None:
    text = shown(text)
    if not text.startswith(("\ufeff", "\ufffe")):
        cursor.insertText(text)
        return
    # At the head of a string, Qt takes these for a byte order mark.
    start = cursor.selectionStart()
    cursor.beginEditBlock()
    cursor.insertText(" " + text)
    selecting(cursor.document(), start, start + 1).removeSelectedText()
    cursor.endEditBlock()


def is_right_to_left(block: QTextBlock) -> bool:
    return block.textDirection() == Qt.LayoutDirection.RightToLeft


def align_right(block: QTextBlock, right: float, *, is_wrapped: bool) -> None:
    """A plain text layout has one alignment for all. This holds until the block's next layout."""
    layout = block.layout()
    if is_wrapped:
        option = layout.textOption()
        option.setAlignment(Qt.AlignmentFlag.AlignRight)
        layout.setTextOption(option)
    else:  # The line has no width to be aligned in.
        line, margin = layout.lineAt(0), block.document().documentMargin()
        line.setPosition(QPointF(max(right - margin - line.naturalTextWidth(), margin), line.y()))
