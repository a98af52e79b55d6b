"""One open text: its editor, and the questions and messages about its file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.disk import Fingerprint, fingerprint
from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.storage.file_state import FileState
from nextword_desktop.storage.opening import LARGEST_FILE
from nextword_desktop.storage.recovery import Origin, RecoveryCopy
from nextword_desktop.storage.saving import ChangedOnDiskError, Saved, UnencodableError, save_file
from nextword_desktop.storage.settings import OpenTab
from nextword_desktop.text.buffer import NEWLINES, Change, Place, Span
from nextword_desktop.text.history import Step
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.word_count import WordCount
from nextword_desktop.ui.files.loading import Loaded, Loading, from_file, from_recovery
from nextword_desktop.ui.files.recovery import Recorder
from nextword_desktop.ui.files.target import OtherFormatError, check_format, check_not_open
from nextword_desktop.ui.system.background import IoQueue
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import Command
from nextword_desktop.ui.widgets.notices import Notices

_PATIENCE_SECONDS = 30


class Tab(QWidget):
    state_changed = Signal()
    """Its name, its encoding, or whether it is modified."""
    could_not_open = Signal(object, object)
    """With the path, and the error or None if cancelled. The tab holds only what was typed."""
    save_as_requested = Signal()
    saved = Signal()
    file_used = Signal(object)

    def __init__(
        self,
        services: Services,
        copy: RecoveryCopy | None = None,
        open_paths: Callable[[], list[Path]] = list,
    ) -> None:
        super().__init__()
        self._services, self._open_paths = services, open_paths
        self.files = IoQueue(services.dispatcher)
        self.editor = Editor(services.settings)
        self.word_count = WordCount(self.editor)
        self.notices = Notices()
        self.file = FileState(Origin())
        self.untitled_name = "Untitled"
        self.opening: OpenTab | None = None
        """What a new tab is still loading. Its origin has no path until that has succeeded."""
        self._loading: Loading | None = None
        self._was_modified = False
        self.is_saving = False
        self._next_save: Command | None = None
        self.recorder = Recorder(
            self.editor,
            copy or RecoveryCopy(services.recovery_folder),
            services.own_files,
            lambda: self.origin if self.is_modified else None,
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.notices)
        layout.addWidget(self.editor, 1)
        self.setFocusProxy(self.editor)
        self.editor.stepped.connect(self._on_step)
        self.editor.refused.connect(partial(self.notices.tell, "refused"))
        self.recorder.trouble.connect(self._on_recovery_trouble)
        services.settings_changed.connect(self.editor.apply_settings)

    @property
    def origin(self) -> Origin:
        return self.file.origin

    @property
    def path(self) -> Path | None:
        return Path(self.opening.path) if self.opening and self.opening.path else self.origin.path

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.untitled_name

    @property
    def is_modified(self) -> bool:
        is_empty = self.editor.buffer.lines == [""]
        return self.file.is_modified(self.editor.history.state, is_empty=is_empty)

    @property
    def is_busy(self) -> bool:
        return self.is_saving or self._loading is not None

    @property
    def is_blank(self) -> bool:
        history = self.editor.history
        return not (
            self.path or self.opening or self.is_modified or history.state or history.can_redo
        )

    def describe(self) -> OpenTab:
        path, name = str(self.path or ""), self.recorder.copy.name
        return self.opening or OpenTab(path, name, self.file.codec_to_open, *self.editor.place())

    def open(self, wanted: OpenTab, *, recover: bool = False, may_be_new: bool = False) -> None:
        """Fill this new tab, from its recovery copy or else from the file."""
        self.opening = OpenTab(
            wanted.path, self.recorder.copy.name, wanted.codec, wanted.line, wanted.column
        )
        read = partial(from_file, Path(wanted.path), wanted.codec or None, may_be_new=may_be_new)
        place = Place(wanted.line, wanted.column)
        self._load(
            partial(from_recovery, self.recorder.copy) if recover else read, place, wanted.codec
        )
        self.state_changed.emit()

    def reload(self, codec: str = "", *, confirmed: bool = False) -> None:
        """Read the file again, perhaps in another encoding."""
        if not self.origin.path or self.is_busy:
            return
        if self.is_modified and not confirmed:
            choices = {"&Discard and Reload": partial(self.reload, codec, confirmed=True)}
            self.notices.tell("disk", "Reloading would discard your unsaved changes.", choices)
        else:
            codec = codec or self.file.codec_to_open
            self._load(
                partial(from_file, self.origin.path, codec or None), self.editor.place(), codec
            )

    def save(self, then: Command | None = None) -> None:
        if self.is_saving:
            self._next_save = partial(self.save, then)
        elif self.origin.path:
            self._save(self.origin, then)

    def save_as(self, path: Path, then: Command | None = None) -> None:
        """The user has agreed to replace whatever is at `path`."""
        if self.is_saving:
            self._next_save = partial(self.save_as, path, then)
        else:
            self._save(self.origin._replace(path=path), then, replace_any=True)

    def set_encoding(self, encoding: Encoding) -> None:
        if encoding != self.origin.encoding and not self.is_busy:
            self.file.choose_encoding(encoding)
            self._on_file_changed()

    def set_newline(self, newline: str) -> None:
        buffer = self.editor.buffer
        old = buffer.copy()
        new = Span(old.pieces, [newline if end in NEWLINES else end for end in old.ends])
        self.editor.edit([Change(Place(0, 0), old, new)], self.editor.place())
        buffer.fallback_newline = newline
        self.state_changed.emit()

    def check_disk(self) -> None:
        if self.origin.path and not self.is_busy and not self.files.is_busy:
            look = partial(fingerprint, self.origin.path, self.file.seen_on_disk)
            self.files.run(look, self._on_disk_seen)

    def stop_loading(self) -> None:
        """Keys that were typed meanwhile go into the text that is here, or an untitled one."""
        if self._loading:
            self._loading.abandon()
            self._loading = None
        if self.opening:
            self.opening = None
            # A copy that was not read must not be overwritten.
            self.recorder.copy = RecoveryCopy(self._services.recovery_folder)
        self.editor.release_keys()

    def leave(self, *, keep_unsaved: bool) -> None:
        """The tab or the window is closing. Only text that the user has discarded may be lost."""
        is_discarded = self.is_modified and not keep_unsaved
        self.stop_loading()
        self.files.forget_results()
        self.word_count.stop()
        if not is_discarded and (self.is_modified or self.is_saving):
            self.recorder.flush()
            return
        self.recorder.close()
        if not is_discarded:
            self._keep_if_gone()

    def _keep_if_gone(self) -> None:
        """The file may have been deleted or changed since the last look."""
        file, copy, text = self.file, self.recorder.copy, self.editor.buffer.copy()
        own_files = self._services.own_files

        def look() -> None:
            if file.is_gone_from_disk():
                own_files.wait(_PATIENCE_SECONDS)  # It may still be removing this copy.
                copy.write_snapshot(file.origin, *text)

        self._services.tidying.run(look)

    def _load(self, read: Callable[[], Loaded], place: Place, codec: str) -> None:
        self.files.forget_results()
        ended = partial(self._on_loaded, place, codec)
        self._loading = Loading(self.editor, self.notices, f"Opening “{self.name}”…", ended)
        self._loading.start(self._services.dispatcher, read)

    def _on_loaded(self, place: Place, codec: str, result: Loaded | NextwordError | None) -> None:
        self._loading = None
        if not isinstance(result, Loaded):
            path, was_opening = self.path, self.opening
            self.stop_loading()
            if was_opening:
                self.could_not_open.emit(path, result)
            elif result:
                self.notices.tell("disk", f"{result} The text here is unchanged.")
            return
        self.opening = None
        self._agree(FileState(result.origin, None, codec))
        self.file.diverged = result.unsaved
        self.editor.select(result.place or place)
        self.editor.centerCursor()
        self.recorder.adopt()
        if result.remark:
            self.notices.tell("remark", result.remark)
        self._announce()
        self.check_disk()

    def _save(
        self, to: Origin, then: Command | None, *, replace_any: bool = False, any_name: bool = False
    ) -> None:
        if not to.path or self.is_busy:
            return
        again = partial(self._save, then=then, replace_any=replace_any, any_name=any_name)
        if not to.round_trips:
            message = (
                f"“{self.name}” has bytes that {to.encoding} would not write back the same,"
                " so saving would change more than you edited."
            )
            anyway = partial(again, to._replace(round_trips=True))
            self.notices.tell("save", message, {"Save &Anyway": anyway})
            return
        path, own, text = to.path, self.path, self.editor.buffer.copy()
        others = self._open_paths() if path != self.path else []
        is_new_format, home = self.file.is_new_format(path), self._services.home

        def write() -> Saved:
            check_not_open(path, [other for other in others if other != own])
            if is_new_format and not any_name:
                check_format(path)
            expected = fingerprint(path) if replace_any else to.fingerprint
            return save_file(path, *text, to.encoding, expected, largest=LARGEST_FILE, home=home)

        self.is_saving = True
        self.recorder.flush()
        self.editor.history.end_step()
        self.files.forget_results()
        done = partial(self._on_saved, to, self.editor.history.state, then)
        self.files.run(write, done, partial(self._on_not_saved, to, again))

    def _on_saved(self, to: Origin, state: Step | None, then: Command | None, saved: Saved) -> None:
        self.is_saving = False
        self._agree(self.file.after_saving(to._replace(fingerprint=saved.fingerprint), state))
        self.recorder.flush()
        self.saved.emit()
        if saved.remark:
            self.notices.tell("remark", f"“{self.name}” was saved. {saved.remark}")
        self._announce()
        next_save, self._next_save = self._next_save, None
        if next_save:
            next_save()
        if then and not saved.remark:
            then()

    def _on_not_saved(self, to: Origin, again: Callable[..., None], error: NextwordError) -> None:
        self.is_saving = False
        self._next_save = None
        choices: dict[str, Command] = {"Save &As…": self.save_as_requested.emit}
        if isinstance(error, UnencodableError):
            choices = {"Save as &UTF-8": partial(again, to._replace(encoding=Encoding()))}
        elif isinstance(error, OtherFormatError):
            # Some extensions, such as .key and .org, are used for plain text as well.
            choices["Save as Plain &Text Anyway"] = partial(again, to, any_name=True)
        elif isinstance(error, ChangedOnDiskError):
            if to.path == self.path:
                self.file.see(error.found)
                self._on_file_changed()
            self.notices.clear("disk")
            choices = {
                "&Overwrite": partial(again, to._replace(fingerprint=error.found)),
                "Discard Mine and &Reload": partial(self.reload, confirmed=True),
                **choices,
            }
        self.notices.tell("save", str(error), choices)

    def _on_disk_seen(self, found: Fingerprint | None) -> None:
        edited = self.is_modified
        if not self.file.see(found):
            return
        if not self.file.has_conflict:
            self.notices.clear("disk")
            return
        self.editor.history.end_step()
        self._on_file_changed()
        if found is None:
            message = f"“{self.name}” was deleted or moved. Its text is still here."
            self.notices.tell("disk", message, {"&Save": self.save})
        else:
            choices: dict[str, Command] = {
                "Discard Mine and &Reload" if edited else "&Reload": partial(
                    self._reload_offered, edited, self.editor.history.state
                ),
                "&Keep Mine": self._keep_mine,
                "Save &As…": self.save_as_requested.emit,
            }
            self.notices.tell("disk", str(ChangedOnDiskError(Path(self.name), found)), choices)

    def _reload_offered(self, warned: bool, state: Step | None) -> None:
        # A plain "Reload" does not cover what was typed after it was offered.
        self.reload(confirmed=warned or self.editor.history.state is state)

    def _keep_mine(self) -> None:
        self.file.allow_overwriting()
        self._on_file_changed()

    def _agree(self, file: FileState) -> None:
        self.file = file
        self.notices.clear("disk")
        self.notices.clear("save")
        if file.origin.path:
            self.file_used.emit(file.origin.path)

    def _on_file_changed(self) -> None:
        self.recorder.touch()
        self._announce()

    def _on_step(self) -> None:
        if self.is_modified != self._was_modified:
            self._announce()

    def _announce(self) -> None:
        self._was_modified = self.is_modified
        self.state_changed.emit()

    def _on_recovery_trouble(self, cause: str) -> None:
        if not cause:
            self.notices.clear("recovery")
        elif "recovery" not in self.notices.shown:
            message = f"No recovery copy can be kept: {cause} Save your work."
            self.notices.tell("recovery", message)
