"""Questions that need a window of their own. None of them stops the event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QGridLayout,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from nextword_desktop.storage.encoding import NAMES
from nextword_desktop.ui.access.keyboard import Keyboard, least_size
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import Command, fit
from nextword_desktop.ui.widgets.theme import magnification

_TEXT_FILTERS = ["All files (*)", "Text files (*.txt *.md *.text)"]


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if not isinstance(dialog, QMessageBox):  # That one fits itself to the screen.
        is_sized = dialog.testAttribute(Qt.WidgetAttribute.WA_Resized)
        fit(dialog, dialog.size() * magnification() if is_sized else dialog.sizeHint())
    # QPrintDialog hides the plain `open` behind one that wants a slot.
    (QDialog if dialog.inherits("QPrintDialog") else type(dialog)).open(dialog)


def keep_no_history(dialog: QDialog) -> None:
    """A file dialog ends by noting its folders in settings that all Qt programs share."""
    shared = QSettings(QSettings.Scope.UserScope, "QtProject")
    shared.setFallbacksEnabled(False)
    shared.beginGroup("FileDialog")
    before = {key: shared.value(key) for key in shared.allKeys()}

    def put_back() -> None:
        shared.sync()
        for key in shared.allKeys():
            if key not in before:
                shared.remove(key)
            elif shared.value(key) != before[key]:
                shared.setValue(key, before[key])
        shared.sync()

    dialog.destroyed.connect(put_back)
    # The focus comes back when a file dialog that this one has opened is gone.
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.focusWindowChanged.connect(single_shot(dialog, 0, put_back).start)


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    """Its text is never read as markup."""
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def dialog_keyboard(services: Services) -> Keyboard:
    """A modal dialog shuts out the window's keyboard, so it brings its own."""
    keyboard = Keyboard(services)
    height = min(services.settings.keyboard_height, 260)
    keyboard.setMinimumWidth(max(keyboard.minimumSizeHint().width(), 720))
    keyboard.setFixedHeight(max(height, least_size(services.settings).height()))
    return keyboard


def choose_files(
    parent: QWidget,
    services: Services,
    near: Path | None,
    chosen: Callable[[list[Path]], object],
    title: str,
) -> None:
    dialog = _file_dialog(parent, services, title, near, _TEXT_FILTERS)
    _choose_existing(dialog, QFileDialog.FileMode.ExistingFiles, chosen)


def choose_folder(
    parent: QWidget, services: Services, title: str, chosen: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, services, title, None, [])
    _choose_existing(dialog, QFileDialog.FileMode.Directory, chosen)


def choose_target(
    parent: QWidget,
    services: Services,
    title: str,
    proposal: Path,
    suffix: str,
    chosen: Callable[[Path], object],
) -> None:
    """`suffix` is added to a name that is typed without one."""
    filters = [f"{suffix.upper()} (*.{suffix})"] if suffix in ("pdf", "html") else _TEXT_FILTERS
    near = proposal if proposal.is_absolute() else None
    dialog = _file_dialog(parent, services, title, near, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(proposal.name)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    present(dialog)
    if field := dialog.findChild(QLineEdit, "fileNameEdit"):
        field.setFocus()
        field.selectAll()


def choose_codec(parent: QWidget, chosen: Callable[[str], object]) -> None:
    codecs = {name: codec for codec, name in NAMES.items()}
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Open As")
    dialog.setLabelText("&Encoding:")
    dialog.setOption(QInputDialog.InputDialogOption.UseListViewForComboBoxItems)
    dialog.setComboBoxItems(list(codecs))
    dialog.textValueSelected.connect(lambda name: chosen(codecs[name]))
    present(dialog)


def ask_to_save(parent: QWidget, name: str, save: Command, discard: Command) -> None:
    box = message_box(parent, "Unsaved Changes", f"Save the changes to “{name}” before closing it?")
    buttons = QMessageBox.StandardButton
    box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
    box.button(buttons.Discard).setText("&Discard")
    box.setDefaultButton(buttons.Save)
    choices = {buttons.Save: save, buttons.Discard: discard}
    box.finished.connect(
        lambda: choices.get(box.standardButton(box.clickedButton()), lambda: None)()
    )
    present(box)


def confirm(parent: QWidget, question: str, label: str, command: Command) -> None:
    box = message_box(parent, "Nextword", question)
    box.addButton(label, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: command())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    present(box)


def _choose_existing(
    dialog: QFileDialog, mode: QFileDialog.FileMode, chosen: Callable[[list[Path]], object]
) -> None:
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: chosen(list(map(Path, dialog.selectedFiles()))))
    present(dialog)


def _file_dialog(
    parent: QWidget, services: Services, title: str, near: Path | None, filters: list[str]
) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title)
    keep_no_history(dialog)
    # The system's own dialog keeps a list of recent files, and the on-screen keyboard and
    # dwelling cannot reach into it.
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)
    layout = dialog.layout()
    if services.settings.show_keyboard and isinstance(layout, QGridLayout):
        layout.addWidget(dialog_keyboard(services), layout.rowCount(), 0, 1, -1)
        dialog.resize(820, 680)
        if field := dialog.findChild(QLineEdit, "fileNameEdit"):
            # Its pop-up would swallow the next click on a key.
            field.setCompleter(None)  # type: ignore[arg-type]
    dialog.setNameFilters(filters)
    dialog.setDirectory(str(Path.home()))  # It stays there if the next folder does not exist.
    dialog.setDirectory(str(near.parent) if near else documents)
    return dialog
