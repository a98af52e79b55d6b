"""The About dialog: the version, and the licences and credits of all that Nextword is made of."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase
from PySide6.QtWidgets import QLabel, QListWidget, QTextBrowser, QWidget

from nextword_desktop import __version__
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.credits import Credit, all_credits
from nextword_desktop.ui.dialogs.dialog import Dialog
from nextword_desktop.ui.system.background import Dispatcher, IoQueue
from nextword_desktop.ui.widgets.controls import named, row

_SUMMARY = (
    "A text editor that predicts your next word. Nothing that you write leaves this computer."
)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget, dispatcher: Dispatcher) -> None:
        super().__init__(parent, "About Nextword")
        self._credits: list[Credit] = []
        self.titles = named(QListWidget(), "Licences and credits")
        self.titles.setFixedWidth(240)
        self.titles.currentRowChanged.connect(self._show)
        self.page = named(QTextBrowser(openLinks=False), "Text of the licence")
        self.page.anchorClicked.connect(_browse)
        icon = QLabel(pixmap=self.windowIcon().pixmap(56))
        summary = QLabel(f"<big><b>Nextword {__version__}</b></big><br>{_SUMMARY}")
        self.lay_out(row(icon, summary, None), row(self.titles, self.page))
        self.resize(940, 620)
        queue = IoQueue(dispatcher)
        self.finished.connect(lambda: queue.forget_results())
        queue.run(all_credits, self._list, self._fail)

    def _list(self, credits: list[Credit]) -> None:
        self._credits = credits
        self.titles.addItems([credit.title for credit in credits])
        self.titles.setCurrentRow(0)

    def _fail(self, error: NextwordError) -> None:
        self.page.setPlainText(f"The licences cannot be read: {error}")

    def _show(self, row: int) -> None:
        credit = self._credits[row]
        if credit.is_markdown:
            self.page.setFont(self.font())
            self.page.setMarkdown(credit.text)
        else:
            self.page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            self.page.setPlainText(credit.text)


def _browse(link: QUrl) -> None:
    """The cards' other links lead into the source tree, which need not be here."""
    if link.scheme() == "https":
        QDesktopServices.openUrl(link)
