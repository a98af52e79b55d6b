"""Every command, with its place in the menus and its shortcuts."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QMenuBar

from nextword_desktop.access import ways
from nextword_desktop.access.layouts import layout_names
from nextword_desktop.engine.marks import PlacedMark
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.neural.releases import RELEASES
from nextword_desktop.storage import encoding, paths
from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.storage.settings import clamped
from nextword_desktop.ui.access.keyboard import least_size
from nextword_desktop.ui.dialogs import prompts, shortcuts
from nextword_desktop.ui.editor.find_bar import FindBar
from nextword_desktop.ui.editor.line_bar import LineBar
from nextword_desktop.ui.files.tabs import Tabs
from nextword_desktop.ui.learning.controls import LearningControls
from nextword_desktop.ui.models.neural_controls import NeuralControls
from nextword_desktop.ui.models.selection import selection_of, toggle_language
from nextword_desktop.ui.models.workshop import Workshop
from nextword_desktop.ui.spelling.controller import SpellingController
from nextword_desktop.ui.spelling.menu import ContextMenu
from nextword_desktop.ui.status_bar import StatusBar, language_name
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets import theme
from nextword_desktop.ui.widgets.controls import Command, literal

_Key = QKeySequence.StandardKey
_ZOOM_STEP, _KEYBOARD_STEP = 10, 40
_NEWLINES = {"\n": "&LF (Linux, macOS)", "\r\n": "&CRLF (Windows)", "\r": "C&R (classic Mac)"}
_VARIETIES = {"US": "&American (color, center)", "GB": "&British (colour, centre)"}
_SUGGESTION_PLACES = {
    "bar": "Suggestions in the &Bar",
    "list": "Suggestions at the C&ursor",
    "both": "Suggestions in Bot&h",
}
_SAVE_ENCODINGS = [
    Encoding(),
    Encoding("utf-8", bom=True),
    *(Encoding(codec, codec.startswith("utf")) for codec in list(encoding.NAMES)[1:]),
]


def nudge(services: Services, name: str, by: int) -> None:
    services.change_settings(**{name: clamped(name, getattr(services.settings, name) + by)})


class Menus:
    def __init__(self, window: QMainWindow, services: Services, tabs: Tabs) -> None:
        self._window, self._services, self._tabs = window, services, tabs
        self.commands: list[QAction] = []
        self._giving_way: list[QAction] = []

    def zoom(self, steps: int) -> None:
        nudge(self._services, "zoom_percent", steps * _ZOOM_STEP)

    def add_file_menu(self, status: StatusBar) -> None:
        window, tabs = self._window, self._tabs
        menu = _add_menu(window.menuBar(), "&File")
        self._add(menu, "&New", tabs.new, _Key.New, "Ctrl+T")
        self._add(menu, "&Open…", tabs.choose_and_open, _Key.Open)
        self._submenu(menu, "Open &Recent", self._fill_recent)
        menu.addSeparator()
        self._add(menu, "&Save", lambda: tabs.save(tabs.current), _Key.Save)
        self._add(
            menu, "Save &As…", lambda: tabs.save_as(tabs.current), _Key.SaveAs, "Ctrl+Shift+S"
        )
        self._add(menu, "Re&load", lambda: tabs.current.reload(), _Key.Refresh)
        encodings = _add_menu(menu, "&Encoding")
        self._submenu(encodings, "&Reopen As", self._fill_reopen)
        self._submenu(encodings, "&Save In", self._fill_encodings)
        status.encoding.setMenu(encodings)
        status.line_ends.setMenu(self._submenu(menu, "L&ine Ends", self._fill_line_ends))
        menu.addSeparator()
        self._add(menu, "&Print…", partial(self._print, pdf=False), _Key.Print)
        self._add(menu, "Export as P&DF…", partial(self._print, pdf=True))
        menu.addSeparator()
        self._add(menu, "&Close Tab", lambda: tabs.close_tab(tabs.current), "Ctrl+W", _Key.Close)
        quit_action = self._add(menu, "&Quit", window.close, _Key.Quit, "Ctrl+Q")
        quit_action.setMenuRole(QAction.MenuRole.QuitRole)

    def add_edit_menu(self, find: FindBar, line_bar: LineBar) -> None:
        menu = _add_menu(self._window.menuBar(), "&Edit")
        self._add(menu, "&Undo", partial(self._on_focused, "undo"), _Key.Undo)
        self._add(menu, "&Redo", partial(self._on_focused, "redo"), _Key.Redo, "Ctrl+Y")
        menu.addSeparator()
        self._add(menu, "Cu&t", partial(self._on_focused, "cut"), _Key.Cut)
        self._add(menu, "&Copy", partial(self._on_focused, "copy"), _Key.Copy)
        self._add(menu, "&Paste", partial(self._on_focused, "paste"), _Key.Paste)
        self._add(menu, "Select &All", partial(self._on_focused, "selectAll"), _Key.SelectAll)
        self._add(menu, "C&opy All", lambda: self._tabs.current.editor.copy_all(), "Ctrl+Shift+C")
        self._edit_actions = menu.actions()
        menu.addSeparator()
        self._add(menu, "&Find…", partial(find.summon, replacing=False), _Key.Find)
        self._add(menu, "Find &Next", partial(find.step, 1), _Key.FindNext, "F3")
        self._add(menu, "Find Pre&vious", partial(find.step, -1), _Key.FindPrevious, "Shift+F3")
        replace_keys = "Ctrl+Alt+F" if sys.platform == "darwin" else "Ctrl+H"
        self._add(
            menu, "R&eplace…", partial(find.summon, replacing=True), replace_keys, _Key.Replace
        )
        self._add(menu, "&Go to Line…", line_bar.summon, "Ctrl+L")
        menu.addSeparator()
        action = self._add(
            menu, "Preference&s…", self._show_preferences, _Key.Preferences, "Ctrl+,"
        )
        action.setMenuRole(QAction.MenuRole.PreferencesRole)

    def add_view_menu(self) -> None:
        resize = self._resize_keyboard
        menu = _add_menu(self._window.menuBar(), "&View")
        self._add(menu, "Zoom &In", partial(self.zoom, 1), _Key.ZoomIn, "Ctrl+=")
        self._add(menu, "Zoom &Out", partial(self.zoom, -1), _Key.ZoomOut)
        self._add(
            menu,
            "&Actual Size",
            partial(self._services.change_settings, zoom_percent=100),
            "Ctrl+0",
        )
        self._switch(menu, "&Wrap Lines", "wrap")
        self._submenu(menu, "&Theme", lambda sub: self._fill_setting(sub, "theme", theme.NAMES))
        menu.addSeparator()
        for place, label in _SUGGESTION_PLACES.items():
            self._option(menu, label, "suggestions_in", place)
        menu.addSeparator()
        self._switch(menu, "On-screen &Keyboard", "show_keyboard", "F9")
        self._submenu(
            menu,
            "Keyboard &Layout",
            lambda sub: self._fill_setting(sub, "keyboard_layout", layout_names()),
        )
        self._add(menu, "La&rger Keyboard", partial(resize, _KEYBOARD_STEP))
        self._add(menu, "&Smaller Keyboard", partial(resize, -_KEYBOARD_STEP))
        self._switch(menu, "Bi&g Keys", "big_keys")
        self._switch(menu, "Click by &Dwelling", "dwell", "F8")
        self._submenu(menu, "Wa&y of Writing", self._fill_ways)
        menu.addSeparator()
        self._add(menu, "&Maximise or Restore", self._toggle_maximised)
        self._add(menu, "&Next Tab", partial(self._tabs.step, 1), _Key.NextChild, "Ctrl+PgDown")
        self._add(
            menu, "&Previous Tab", partial(self._tabs.step, -1), _Key.PreviousChild, "Ctrl+PgUp"
        )
        # Tab types a tab in the text, so another key has to lead out of it.
        self._add(menu, "Next &Control", self._window.focusNextChild, "F6")

    def add_words_menu(
        self,
        status: StatusBar,
        learning: LearningControls,
        neural: NeuralControls,
        workshop: Workshop,
    ) -> None:
        menu = _add_menu(self._window.menuBar(), "&Words")
        status.language.setMenu(self._submenu(menu, "&Languages", self._fill_languages))
        self._submenu(menu, "&English", lambda sub: self._fill_setting(sub, "variety", _VARIETIES))
        self._add(menu, "Mo&dels…", partial(self._show_models, workshop))
        self._submenu(menu, "Neu&ral Model", partial(self._fill_neural, neural))
        self._switch(menu, "Suggest &Phrases", "phrases")
        menu.addSeparator()
        self._add(menu, "&Never Suggest…", learning.toggle_banning, "F4")
        self._add(menu, "&My Words…", learning.show_words)
        menu.addSeparator()
        action = self._add(menu, "Learn from What I &Type", learning.toggle, "F7")
        action.setCheckable(True)
        menu.aboutToShow.connect(
            lambda: action.setChecked(self._services.settings.learning == "on")
        )
        self._add(menu, "Learn from My &Files…", learning.choose_files)
        self._add(menu, "Learn from a F&older…", learning.choose_folder)

    def add_spelling_menu(self, spelling: SpellingController) -> None:
        menu = _add_menu(self._window.menuBar(), "Spell&ing")
        self._add(menu, "&Next Mark", spelling.go_to_next, "F11", "Ctrl+;")
        add = self._add(menu, "A&dd to My Words", spelling.add, "Ctrl+Shift+D")
        ignore = self._add(menu, "&Ignore", spelling.ignore, "Ctrl+Shift+I")
        menu.addSeparator()
        self._submenu(menu, "&Mark Mistakes In", self._fill_marked_languages)

        def enable(mark: PlacedMark | None) -> None:
            add.setEnabled(bool(mark and " " not in mark.written))
            ignore.setEnabled(bool(mark))

        enable(None)
        spelling.current_changed.connect(enable)
        self.context_menu = ContextMenu(self._window, spelling, [add, ignore], self._edit_actions)

    def add_menu(self, menu: QMenu, commands: list[QAction]) -> None:
        """One that its own part has made. Its shortcuts give way to the user's accept keys."""
        self._window.menuBar().addMenu(menu)
        self.commands += commands
        self._giving_way += commands

    def add_help_menu(self) -> None:
        menu = _add_menu(self._window.menuBar(), "&Help")
        self._add(menu, "&Shortcuts", self._show_shortcuts, _Key.HelpContents, "F1")
        about = self._add(menu, "&About Nextword", self._show_about)
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _resize_keyboard(self, by: int) -> None:
        settings = self._services.settings
        short = max(least_size(settings).height() - settings.keyboard_height, 0)
        nudge(self._services, "keyboard_height", short + by)

    def _toggle_maximised(self) -> None:
        window = self._window
        window.showNormal() if window.isMaximized() else window.showMaximized()

    def _fill_ways(self, menu: QMenu) -> None:
        services = self._services
        _fill_choices(menu, ways.NAMES, ways.way_of(services.settings), services.choose_way)

    def _show_shortcuts(self) -> None:
        shortcuts.show_shortcuts(self._window, self._services.settings, self.commands)

    # These import what they show, since the first paint has no need of it.
    def _show_preferences(self) -> None:
        from nextword_desktop.ui.dialogs.preferences import Preferences

        reserved = [each for each in self.commands if each not in self._giving_way]
        prompts.present(Preferences(self._window, self._services, reserved))

    def _show_models(self, workshop: Workshop) -> None:
        from nextword_desktop.ui.models.dialog import ModelsDialog

        prompts.present(ModelsDialog(self._window, self._services, workshop))

    def _show_about(self) -> None:
        from nextword_desktop.ui.dialogs.about import AboutDialog

        prompts.present(AboutDialog(self._window, self._services.dispatcher))

    def _print(self, *, pdf: bool) -> None:
        from nextword_desktop.ui.files import printing

        (printing.export_pdf if pdf else printing.print_tab)(self._tabs.current, self._services)

    def _fill_languages(self, menu: QMenu) -> None:
        services = self._services
        for code in paths.shipped_languages():
            action = menu.addAction(language_name(code))
            action.triggered.connect(lambda _on=False, code=code: toggle_language(services, code))
            action.setCheckable(True)
            action.setChecked(code in selection_of(services).languages)

    def _fill_marked_languages(self, menu: QMenu) -> None:
        marked = set(self._services.settings.spelling_languages)
        for code in paths.shipped_languages():
            toggled = tuple(sorted(marked ^ {code}))
            change = partial(self._services.change_settings, spelling_languages=toggled)
            action = menu.addAction(language_name(code))
            action.triggered.connect(lambda _on=False, change=change: change())
            action.setCheckable(True)
            action.setChecked(code in marked)

    def _fill_neural(self, neural: NeuralControls, menu: QMenu) -> None:
        services = self._services
        present = neural.state in (Neural.OFF, Neural.LOADING, Neural.ON, Neural.FAILED)
        use = menu.addAction("&Use It")
        use.triggered.connect(lambda: services.change_settings(neural=not services.settings.neural))
        use.setCheckable(True)
        use.setChecked(present and services.settings.neural)
        use.setEnabled(present)
        menu.addSeparator()
        commands: dict[str, Command] = {
            f"Download {release.name} ({release.download_mb:,} MB)": partial(neural.download, size)
            for size, release in RELEASES.items()
        }
        commands["Recommend a &Size"] = neural.recommend
        commands["Install from a &Folder…"] = neural.choose_folder
        if present:
            commands["&Remove the Download"] = neural.remove
        for label, command in commands.items():
            action = menu.addAction(label)
            action.triggered.connect(lambda _checked=False, command=command: command())
            action.setEnabled(not neural.command)

    def _add(self, menu: QMenu, label: str, command: Command, *keys: _Key | str) -> QAction:
        action = menu.addAction(label)
        # Qt ignores a shortcut that is given twice.
        sequences = {
            sequence.toString(): sequence
            for key in keys
            for sequence in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        }
        action.setShortcuts(list(sequences.values()))
        action.triggered.connect(lambda: command())
        self.commands.append(action)
        return action

    def _switch(self, menu: QMenu, label: str, name: str, *keys: str) -> None:
        services = self._services

        def toggle() -> None:
            services.change_settings(**{name: not getattr(services.settings, name)})

        action = self._add(menu, label, toggle, *keys)
        action.setCheckable(True)
        menu.aboutToShow.connect(lambda: action.setChecked(getattr(services.settings, name)))

    def _option(self, menu: QMenu, label: str, name: str, value: str) -> None:
        services = self._services
        action = self._add(menu, label, partial(services.change_settings, **{name: value}))
        action.setCheckable(True)
        menu.aboutToShow.connect(
            lambda: action.setChecked(getattr(services.settings, name) == value)
        )

    def _submenu(self, menu: QMenu, label: str, fill: Callable[[QMenu], None]) -> QMenu:
        """Filled each time that it opens, so it is never out of date and costs nothing at start."""
        submenu = _add_menu(menu, label)

        def refill() -> None:
            submenu.clear()
            fill(submenu)

        submenu.aboutToShow.connect(refill)
        return submenu

    def _fill_recent(self, menu: QMenu) -> None:
        recent = self._services.session.recent
        for path in map(Path, recent):
            menu.addAction(
                literal(f"{path.name}  —  {path.parent}"), partial(self._tabs.open, path)
            )
        menu.addSeparator()
        clear = menu.addAction(
            "&Clear This List", partial(self._services.change_session, recent=())
        )
        clear.setEnabled(bool(recent))

    def _fill_reopen(self, menu: QMenu) -> None:
        tab = self._tabs.current
        _fill_choices(menu, encoding.NAMES, tab.origin.encoding.codec, tab.reload)
        for action in menu.actions():
            action.setEnabled(bool(tab.origin.fingerprint))

    def _fill_encodings(self, menu: QMenu) -> None:
        tab = self._tabs.current
        options = {option: str(option) for option in _SAVE_ENCODINGS}
        _fill_choices(menu, options, tab.origin.encoding, tab.set_encoding)

    def _fill_line_ends(self, menu: QMenu) -> None:
        tab = self._tabs.current
        buffer = tab.editor.buffer
        _fill_choices(
            menu, _NEWLINES, "" if buffer.has_mixed_ends else buffer.newline, tab.set_newline
        )

    def _fill_setting(self, menu: QMenu, name: str, options: Mapping[str, str]) -> None:
        current = getattr(self._services.settings, name)
        _fill_choices(
            menu, options, current, lambda value: self._services.change_settings(**{name: value})
        )

    def _on_focused(self, method: str) -> None:
        focused = self._window.focusWidget()
        getattr(focused if isinstance(focused, QLineEdit) else self._tabs.current.editor, method)()


def _add_menu(parent: QMenu | QMenuBar, label: str) -> QMenu:
    # PySide loses track of a menu that Qt has made itself.
    menu = QMenu(label, parent)
    parent.addMenu(menu)
    return menu


def _fill_choices[T](
    menu: QMenu, options: Mapping[T, str], current: T, choose: Callable[[T], object]
) -> None:
    for value, label in options.items():
        action = menu.addAction(label)
        action.triggered.connect(lambda _checked=False, value=value: choose(value))
        action.setCheckable(True)
        action.setChecked(value == current)
