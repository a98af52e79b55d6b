"""The preferences dialog. Every change applies at once."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QAction, QFontDatabase, QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QKeySequenceEdit,
    QLabel,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from nextword_desktop.access.layouts import layout_names
from nextword_desktop.storage.settings import Settings, limits
from nextword_desktop.ui.access.switches import SwitchButton
from nextword_desktop.ui.dialogs.dialog import Dialog
from nextword_desktop.ui.dialogs.prompts import dialog_keyboard
from nextword_desktop.ui.editor import hotkeys
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets import theme
from nextword_desktop.ui.widgets.controls import (
    REPEATS,
    combo_box,
    fit,
    named,
    plain_label,
    push_button,
    row,
    text_field,
)


class Preferences(Dialog):
    def __init__(self, parent: QWidget, services: Services, commands: Iterable[QAction]) -> None:
        super().__init__(parent, "Preferences")
        self._services = services
        self._taken = {
            keys.toString(): action.iconText() for action in commands for keys in action.shortcuts()
        }
        self._showers: dict[str, Callable[[Any], object]] = {}
        """For each setting, what puts a value into its control."""
        self._pages = named(QTabWidget(), "Preferences")
        self._pages.setMinimumWidth(720)
        self._pages.tabBar().setAccessibleName("Pages")
        self._add_appearance()
        self._add_suggestions()
        self._add_access()
        self._add_switches()
        self._add_speech()
        self._services.settings_changed.connect(self._show_settings)
        self.lay_out(self._pages)
        if services.settings.show_keyboard:
            # Only one page has a field to type in.
            keyboard = dialog_keyboard(services)
            self.column.addWidget(keyboard)
            keyboard.hide()
            self._pages.currentChanged.connect(
                lambda page: self._show_keyboard(keyboard, page == 1)
            )

    def _show_keyboard(self, keyboard: QWidget, is_wanted: bool) -> None:
        if is_wanted != keyboard.isVisible():
            keyboard.setVisible(is_wanted)
            self.column.activate()
            fit(self, self.sizeHint())

    def _add_appearance(self) -> None:
        self._begin_page("&Appearance")
        self._choice("theme", "&Theme", theme.NAMES)
        families = {family: family for family in QFontDatabase.families()}
        self._choice("font_family", "&Font", {"": "The system's font", **families})
        self._number("font_size", "Si&ze", " pt")
        self._switch("wrap", "&Wrap long lines")
        self._number("line_width", "&Line width", " characters", step=10, off="The whole window")

    def _add_suggestions(self) -> None:
        self._begin_page("&Suggestions")
        self._number("suggestion_count", "How &many", "")
        self._switch("auto_space", "Add a s&pace after an accepted word")
        self._switch("phrases", "Show likely phrases as &grey text")
        self._switch("neural", "Use the &neural model, if it is installed")
        self._switch("repair", "Offer the word that a &typo was meant for")
        self._switch("skip_passed_over", "Stop &offering a word once I have typed past it")
        self._switch("filter_profanity", "&Filter out slurs and swearing")
        allowed = text_field("Swear words to offer anyway")
        allowed.setText(" ".join(self._services.settings.allowed_words))
        allowed.textChanged.connect(
            lambda text: self._set("allowed_words", tuple(text.replace(",", " ").split()))
        )
        self._row("allowed_words", "A&llow", allowed)

        most = limits("suggestion_count")[1]
        self.key_fields = [QKeySequenceEdit(maximumSequenceLength=1) for _ in range(most)]
        grid = QGridLayout()
        self.key_problem = plain_label(faint=True)
        for slot, field in enumerate(self.key_fields):
            field.setAccessibleName(f"Key for suggestion {slot + 1}")
            field.editingFinished.connect(partial(self._rebind, slot))
            grid.addWidget(field, *divmod(slot, 3))
        reset = push_button("&Reset", partial(self._bind, Settings.accept_keys))
        grid.addWidget(reset, 0, 3)
        self._form.addRow("Accept keys", grid)
        self._form.addRow("", self.key_problem)
        self._services.settings_changed.connect(self._show_keys)
        self._show_keys()

    def _add_access(self) -> None:
        self._begin_page("&Keyboard and Pointer")
        self._switch("show_keyboard", "Show the &on-screen keyboard")
        self._choice("keyboard_layout", "&Layout", layout_names())
        self._number("keyboard_height", "&Height", " px", step=20)
        self._switch("big_keys", "&Big keys, for gaze")
        self._switch("highlight_letters", "Highlight the likeliest &next letters")
        self._switch("dwell", "Click by resting the &pointer (dwell)")
        self._number("dwell_ms", "&Dwell time", " ms", step=100)
        self._number(
            "repeat_guard_ms", "&Ignore a second press within", " ms", step=50, off="Never"
        )

    def _add_switches(self) -> None:
        self._begin_page("S&canning")
        counts = {"0": "Off", "1": "One switch", "2": "Two switches"}
        self._choice("switches", "Sca&n with", counts)
        for name, label in (("first_switch", "&First switch"), ("second_switch", "Sec&ond switch")):
            button = SwitchButton()
            button.chosen.connect(partial(self._set_switch, name))
            self._showers[name] = button.set_switch
            button.set_switch(getattr(self._services.settings, name))
            self._row(name, label, button)
        self._number("scan_ms", "&Time for each step", " ms", step=100)
        self._number("scan_first_pause_ms", "E&xtra time for the first", " ms", 100, off="None")
        self._number("shortest_press_ms", "S&hortest press", " ms", step=50, off="Any")
        self._number("scan_row_rounds", "Rounds before &leaving a row", "")
        self._number("scan_rest_rounds", "Rounds before &resting", "", off="Never")

    def _add_speech(self) -> None:
        self._begin_page("Sp&eech")
        self._number("speech_percent", "Spee&d", "%", step=10)
        self._switch("speak_words", "Speak each &word when it is finished")
        self._switch("speak_sentences", "Speak each se&ntence when it is finished")
        self._switch("speak_choices", "Speak a su&ggestion when it is pointed at or scanned")

    def _set_switch(self, name: str, switch: str) -> None:
        """If it was the other switch, the two change places."""
        settings = self._services.settings
        other = "second_switch" if name == "first_switch" else "first_switch"
        swapped = {other: getattr(settings, name)} if getattr(settings, other) == switch else {}
        self._services.change_settings(**{name: switch}, **swapped)

    def _show_settings(self) -> None:
        """A change can be taken back while this dialog is open."""
        for name, show in self._showers.items():
            show(getattr(self._services.settings, name))

    def _begin_page(self, title: str) -> None:
        page = QWidget()
        self._form = QFormLayout(page)
        self._form.setContentsMargins(16, 16, 16, 12)
        self._form.setSpacing(10)
        self._pages.addTab(page, title)

    def _row(self, name: str, label: str, control: QWidget, *beside: QWidget) -> None:
        control.setObjectName(control.objectName() or name)
        caption = QLabel(label)
        caption.setBuddy(control)
        line = row(named(control, label), *beside)
        line.setStretch(0, 1)
        self._form.addRow(caption, line)

    def _switch(self, name: str, label: str) -> None:
        box = named(QCheckBox(label), label)
        box.setObjectName(name)
        box.setChecked(getattr(self._services.settings, name))
        box.toggled.connect(partial(self._set, name))
        self._showers[name] = box.setChecked
        self._form.addRow("", box)

    def _choice(self, name: str, label: str, options: Mapping[str, str]) -> None:
        current = getattr(self._services.settings, name)
        box, kind = combo_box(label, options, str(current)), type(current)

        def show(value: object) -> None:
            with QSignalBlocker(box):
                box.setCurrentIndex(max(box.findData(str(value)), 0))

        box.currentIndexChanged.connect(lambda index: self._set(name, kind(box.itemData(index))))
        self._showers[name] = show
        self._row(name, label, box)

    def _number(self, name: str, label: str, unit: str, step: int = 1, off: str = "") -> None:
        box = QSpinBox(suffix=unit, singleStep=step)
        box.setSpecialValueText(off)
        box.setKeyboardTracking(False)
        box.setRange(*limits(name))
        box.setValue(getattr(self._services.settings, name))
        box.valueChanged.connect(partial(self._set, name))
        # A spin box's own arrows are too small to dwell on.
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        less = named(push_button("−", box.stepDown), f"{label}: less")
        more = named(push_button("+", box.stepUp), f"{label}: more")
        for button in (less, more):
            button.setProperty(REPEATS, True)
        self._row(name, label, box, less, more)

    def _set(self, name: str, value: object) -> None:
        self._services.change_settings(**{name: value})

    def _rebind(self, slot: int) -> None:
        keys = self.key_fields[slot].keySequence()
        settings, binding, problem = self._services.settings, keys.toString(), ""
        bindings = [*settings.keys_in_use, *settings.accept_keys[settings.suggestion_count :]]
        if slot >= settings.suggestion_count:
            return
        bindings[slot] = binding
        if binding in self._taken:
            problem = f"is the shortcut for {self._taken[binding]}"
        elif binding and bindings.count(binding) > 1:
            problem = "accepts another suggestion"
        elif binding and hotkeys.is_needed_for_writing(keys):
            problem = "is needed for writing"
        self._bind(self._services.settings.accept_keys if problem else tuple(bindings))
        self.key_problem.setText(problem and f"{hotkeys.label(binding)} {problem}.")

    def _bind(self, bindings: tuple[str, ...]) -> None:
        self._set("accept_keys", bindings)
        self._show_keys()

    def _show_keys(self) -> None:
        bindings = self._services.settings.keys_in_use
        for slot, field in enumerate(self.key_fields):
            field.setKeySequence(QKeySequence("".join(bindings[slot : slot + 1])))
            field.setVisible(slot < len(bindings))
