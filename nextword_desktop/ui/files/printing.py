"""Printing and PDF export: black on white, laid out off the GUI thread."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import regex
from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextLayout,
    QTextOption,
)
from PySide6.QtPrintSupport import QPrintDialog, QPrinter

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.disk import fingerprint
from nextword_desktop.storage.saving import replace_file
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.system.background import IoQueue
from nextword_desktop.ui.system.services import Services

_POINTS = 11
_MARGINS = QMarginsF(20, 20, 20, 15)
_TOPIC = "printing"
_RIGHT = Qt.AlignmentFlag.AlignRight
_RIGHT_TO_LEFT = regex.compile(r"\P{Bidi_Class=L}*?[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")

Paint = Callable[[QPagedPaintDevice], bool]


def export_pdf(tab: Tab, services: Services) -> None:
    proposal = (tab.path or Path(tab.name)).with_suffix(".pdf")

    def chosen(path: Path) -> None:
        write = partial(_write_pdf, path, tab.name, services.home)
        _run(tab, services, f"Writing “{path.name}”…", write)

    prompts.choose_target(tab, services, "Export as PDF", proposal, "pdf", chosen)


def print_tab(tab: Tab, services: Services) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Nextword")  # The print system keeps a history of its jobs' names.
    printer.setPageMargins(_MARGINS, QPageLayout.Unit.Millimeter)
    dialog = QPrintDialog(printer, tab)
    dialog.accepted.connect(
        lambda *_: _run(tab, services, "Printing…", lambda paint: paint(printer) or printer.abort())
    )
    prompts.keep_no_history(dialog)  # It has a file dialog of its own.
    prompts.present(dialog)


def _run(tab: Tab, services: Services, message: str, job: Callable[[Paint], object]) -> None:
    cancelled = threading.Event()
    font = QFont(tab.editor.font().family(), _POINTS)
    paint = partial(_paint, tab.editor.buffer.lines.copy(), font, cancelled)
    notices = tab.notices
    notices.progress(_TOPIC, message, cancelled.set)
    queue = IoQueue(services.dispatcher)
    notices.destroyed.connect(lambda: queue.forget_results())
    services.unfinished.append(queue)
    queue.run(
        partial(job, paint),
        lambda _: notices.clear(_TOPIC),
        lambda error: notices.tell(_TOPIC, str(error)),
    )


def _write_pdf(path: Path, title: str, home: Path, paint: Paint) -> None:
    if path.suffix.lower() != ".pdf":
        raise NextwordError(f"“{path.name}” was not written. The name of a PDF ends in .pdf.")
    output = QBuffer()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(output)
    writer.setTitle(title)
    writer.setCreator("Nextword")
    american = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    writer.setPageSize(QPageSize.PageSizeId.Letter if american else QPageSize.PageSizeId.A4)
    writer.setPageMargins(_MARGINS, QPageLayout.Unit.Millimeter)
    if paint(writer):
        replace_file(path, [bytes(output.data().data())], fingerprint(path), home=home)


def _paint(
    lines: list[str], font: QFont, cancelled: threading.Event, device: QPagedPaintDevice
) -> bool:
    """False if it was cancelled."""
    painter = QPainter()
    if not painter.begin(device):
        raise NextwordError("The printer could not be started.")
    painter.setFont(font)
    footer = 2.5 * painter.fontMetrics().height()
    page = QRectF(0, 0, device.width(), device.height())
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTabStopDistance(4 * painter.fontMetrics().horizontalAdvance("0"))
    ranges = device.pageRanges()
    number, top, has_ink = 1, 0.0, False
    for text in lines:
        if cancelled.is_set():
            break
        layout = QTextLayout(text, font, device)
        option.setAlignment(_RIGHT if _RIGHT_TO_LEFT.match(text) else Qt.AlignmentFlag.AlignLeft)
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(page.width())
        layout.endLayout()
        for line in map(layout.lineAt, range(layout.lineCount())):
            if top + line.height() > page.height() - footer:
                number, top = number + 1, 0.0
            if ranges.isEmpty() or ranges.contains(number):
                if not top:
                    if has_ink:
                        device.newPage()
                    bottom = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
                    painter.drawText(page, bottom, str(number))
                line.draw(painter, QPointF(0, top))
                has_ink = True
            top += 1.15 * line.height()
    painter.end()
    return not cancelled.is_set()
