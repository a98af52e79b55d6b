"""A seeded random user. After every action the text must equal that of a plain string model.

A long run: scripts/test tests/ui/test_random_user.py --actions 100000 -o faulthandler_timeout=0 -s
"""

import os
import random
import re
import shutil
import sys
import threading
from dataclasses import dataclass, field

import numpy.ma  # noqa: F401 - numpy loads it at some late call, which would look like a leak.
import psutil
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from nextword_desktop.engine.memory import release_memory
from nextword_desktop.engine.selection import ModelSelection
from nextword_desktop.text.buffer import Place
from nextword_desktop.text.words import count_words
from nextword_desktop.ui.widgets import theme
from tests.ui.aids import SLOW, Dweller, SwitchUser

WORDS = "thank you very much the we say hello über дом naïve London don't it is I zorb teh alot"
PASTES = ["one\ntwo", "\tx ", "😀", "a\u00a0b", "<b>&amp;", "e\u0301 ", " ", "\n\n", "שלום"]
SETTINGS = {
    "theme": list(theme.NAMES),
    "font_size": [9, 13, 20],
    "learning": ["on", "paused"],
    "keyboard_layout": ["en", "ru", "de"],
    "languages": [("en",), ("en",), ("de",), ("en", "fi"), ("ru", "en")],
    "own_models": [(), (), ("tiny",)],
    **dict.fromkeys(
        [
            "wrap",
            "auto_space",
            "repair",
            "phrases",
            "neural",
            "own_models_only",
            "skip_passed_over",
        ],
        (True, False),
    ),
    "show_keyboard": [True, False],
    "big_keys": [True, False, False],
    "suggestions_in": ["bar", "list", "both"],
    "suggestion_count": [3, 5, 9],
    "variety": ["US", "GB"],
    "spelling_languages": [("en",), ("en",), ("de", "en"), ()],
}
WORD_AT_END = re.compile(r"(?:^|(?<=[ \n]))[A-Za-z]*\Z")


@dataclass
class Reference:
    text: str = ""
    cursor: int = 0
    earlier: list = field(default_factory=list)
    has_added_space: bool = False

    def replace(self, start, end, new):
        self.earlier.append(self.text)
        self.text, self.cursor = self.text[:start] + new + self.text[end:], start + len(new)
        self.has_added_space = False

    def key(self, character):
        if self.has_added_space and character == " ":
            self.has_added_space = False
        else:
            hugs = self.has_added_space and character in ".,!\n"
            self.replace(self.cursor - hugs, self.cursor, character)


class RandomUser:
    def __init__(self, start, folder, seed):
        self.rng, self.start, self.folder = random.Random(seed), start, folder
        self.user = start(ModelSelection.load, spelling_languages=("en",))
        self.references = {self.user.tab: Reference()}
        self.weights = {
            self.type_word: 300,
            self.type_mark: 120,
            self.backspace: 70,
            self.accept: 150,
            self.take_phrase: 30,
            self.correct: 15,
            self.leave_a_search_running: 10,
            self.move: 90,
            self.undo_and_redo: 60,
            self.paste: 40,
            self.cut: 30,
            self.indent: 15,
            self.delete_word: 20,
            self.new_tab: 8,
            self.switch_tab: 20,
            self.close_tab: 8,
            self.save: 15,
            self.save_under_a_wrong_name: 3,
            self.delete_a_file: 3,
            self.type_while_opening_fails: 3,
            self.change_setting: 20,
            self.use_an_aid: 4,
            self.restart: 1,
        }

    @property
    def reference(self):
        return self.references[self.user.tab]

    def act(self):
        window = self.user.window
        if not window.isActiveWindow():  # A window manager gives the focus back a little later.
            self.user.wait(lambda: window.activateWindow() or window.isActiveWindow())
        (action,) = self.rng.choices(list(self.weights), self.weights.values())
        (self.close_tab if len(self.reference.text) > 3000 else action)()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        buffered = "\n".join(self.user.editor.buffer.lines)
        assert self.user.text == buffered == self.reference.text, action.__name__
        assert self.cursor() == self.reference.cursor, action.__name__
        assert self.user.tab.word_count.words in (None, count_words(buffered)), action.__name__
        for mark in self.user.window.spelling.state.marks:
            assert self.user.editor.buffer.between(mark.start, mark.end).text() == mark.written

    def cursor(self):
        return self.user.marked.index("‸")

    def place(self, offset):
        before = self.reference.text[:offset]
        return Place(before.count("\n"), len(before.rpartition("\n")[2]))

    def somewhere(self):
        """Never inside a letter with its accent, where no key or click leads."""
        text = self.reference.text
        offset = self.rng.choice([len(text), self.rng.randint(0, len(text))])
        return offset - (text[offset : offset + 1] == "\u0301")

    def type(self, text):
        self.user.type(text)
        for character in text:
            self.reference.key(character)

    def type_word(self):
        word = self.rng.choice(WORDS.split()) + " "
        self.type(word[: self.rng.choice([1, 2, None, None])])

    def type_mark(self):
        self.type(self.rng.choice("  .,!\n"))

    def backspace(self):
        self.user.type("\b")
        if cursor := self.reference.cursor:
            self.reference.replace(cursor - 1, cursor, "")

    def begun_word(self):
        """Where the rules of accepting are simple: after plain letters at the end of a line."""
        text, cursor = self.reference.text, self.reference.cursor
        return text[cursor : cursor + 1] in "\n" and WORD_AT_END.search(text[:cursor])

    def put(self, begun, words):
        space = " " * self.user.services.settings.auto_space
        self.reference.replace(*begun.span(), words + space)
        self.reference.has_added_space = bool(space)

    def accept(self):
        words, slot = self.user.suggestions(), self.rng.randrange(3)
        if self.user.window.spelling.state.current:
            self.take_correction(slot)
        elif begun := self.begun_word():
            if self.rng.random() < 0.5:
                self.user.press(f"Ctrl+{slot + 1}")
            else:
                self.user.window.bar.buttons[slot].click()
            self.put(begun, words[slot])

    def correct(self):
        self.type(" teh ")
        self.user.press("F11")
        self.user.wait(lambda: not self.user.window.spelling.state.is_searching)
        self.follow_jump()
        if self.rng.random() < 0.1:
            self.user.press(self.rng.choice(["Ctrl+Shift+I", "Ctrl+Shift+D"]))
        elif self.user.window.spelling.state.current:
            self.take_correction(self.rng.randrange(3))

    def leave_a_search_running(self):
        self.user.press("F11")
        self.follow_jump()
        self.type("x")

    def follow_jump(self):
        self.reference.has_added_space &= self.reference.cursor == self.cursor()
        self.reference.cursor = self.cursor()

    def take_correction(self, slot):
        mark, word = (
            self.user.window.spelling.state.current,
            self.user.window.bar.buttons[slot].label,
        )
        start = self.reference.cursor - self.user.editor.place().column + mark.start.column
        self.user.press(f"Ctrl+{slot + 1}")
        if word:
            self.reference.replace(start, start + len(mark.written), word)

    def take_phrase(self):
        self.type(" thank you ve")
        self.user.suggestions()
        QApplication.processEvents()
        grey = self.user.editor.grey.text
        if grey and (begun := self.begun_word()):
            self.user.press("Tab")
            self.put(begun, begun[0] + grey)

    def move(self):
        if (offset := self.somewhere()) != self.reference.cursor:
            self.user.editor.select(self.place(offset))
            self.reference.cursor, self.reference.has_added_space = offset, False

    def undo_and_redo(self):
        reference, texts = self.reference, []
        for _ in range(self.rng.randint(1, 4)):
            if self.user.editor.history.can_undo:
                texts.append(reference.text)
                self.user.press("Ctrl+Z")
                # Several keys can be one step, but each step leads back to a text that there was.
                assert self.user.text in reference.earlier
                reference.text, reference.has_added_space = self.user.text, False
        for text in texts[::-1][: self.rng.randint(0, 4)]:
            self.user.press("Ctrl+Y")
            reference.text = text
        reference.cursor = self.cursor()

    def paste(self):
        text = self.rng.choice(PASTES)
        self.user.paste(text)
        self.reference.replace(self.reference.cursor, self.reference.cursor, text)

    def cut(self):
        start, end = sorted([self.somewhere(), self.reference.cursor])
        if 0 < end - start < 200:
            self.user.editor.select(self.place(start), self.place(end))
            self.user.press("Ctrl+X")
            assert QApplication.clipboard().text() == self.reference.text[start:end]
            self.reference.replace(start, end, "")

    def indent(self):
        """In and out again, which gives the same text."""
        reference, text = self.reference, self.reference.text
        if (anchor := self.somewhere()) != reference.cursor:
            self.user.editor.select(self.place(anchor), self.place(reference.cursor))
            self.user.press("Tab")
            assert self.user.text.replace("\t", "") == text.replace("\t", "")
            reference.earlier += [text, self.user.text]
            self.user.press("Shift+Tab")
            self.user.editor.select(self.user.editor.place())
            reference.has_added_space = False

    def delete_word(self):
        word = self.rng.choice(WORDS.split())
        self.type(f" “{word}")
        self.user.press("Ctrl+Backspace")
        self.reference.replace(self.reference.cursor - len(word), self.reference.cursor, "")

    def save_under_a_wrong_name(self):
        tab, path = self.user.tab, self.user.tab.path
        taken = [each.path for each in self.references if each.path and each is not tab]
        self.user.settle()
        tab.save_as(self.rng.choice([self.folder / "essay.docx", *taken]))
        self.user.settle()
        assert (tab.path, "save" in tab.notices.shown) == (path, True)

    def delete_a_file(self):
        """Behind the program's back. The next restart shows that the text was kept."""
        self.user.settle()
        if paths := [tab.path for tab in self.references if tab.path]:
            self.rng.choice(paths).unlink(missing_ok=True)

    def type_while_opening_fails(self):
        if len(self.references) < 5:
            self.user.window.tabs.open(self.folder / "missing.txt")
            tabs = self.user.window.tabs.all()
            self.references = {tab: self.references.get(tab, Reference()) for tab in tabs}
            self.type("early")
            self.user.settle()

    def new_tab(self):
        if len(self.references) < 5:
            self.user.press("Ctrl+T")
            self.references[self.user.tab] = Reference()

    def switch_tab(self):
        self.user.press("Ctrl+PgDown")

    def close_tab(self):
        self.user.settle()
        tab = self.user.tab
        tab.check_disk()  # Or the text of a deleted file comes back at the next start.
        self.user.settle()
        del self.references[tab]
        self.user.press("Ctrl+W")
        if QApplication.activeModalWidget():
            self.user.wait(QApplication.activeModalWidget().isActiveWindow)
            self.user.choose("Discard")
        assert tab not in self.user.window.tabs.all()
        self.references.setdefault(self.user.tab, Reference())

    def save(self):
        if self.user.tab.path:
            self.user.save()
        else:
            self.user.tab.save_as(self.folder / f"{self.rng.random()}.txt")
            self.user.settle()
        saved = self.user.tab.path.read_bytes().decode()
        assert saved == self.reference.text.replace("\n", os.linesep)

    def change_setting(self):
        name = self.rng.choice(list(SETTINGS))
        before = self.user.services.settings
        self.user.services.change_settings(**{name: self.rng.choice(SETTINGS[name])})
        for reference in self.references.values():
            reference.has_added_space &= before == self.user.services.settings

    def use_an_aid(self):
        """It is on for one key only, since a switch would take the other actions' spaces."""
        services = self.user.services
        kind, aid = self.rng.choice([(SwitchUser, {"switches": 1}), (Dweller, {"dwell": True})])
        services.change_settings(show_keyboard=True, **aid, **SLOW)
        for reference in self.references.values():
            reference.has_added_space = False
        kind(self.user).choose(",")
        self.reference.key(",")
        services.change_settings(switches=0, dwell=False)
        if QApplication.activeModalWidget():  # So soon after a press, it seems that press's doing.
            self.user.choose("Keep")

    def restart(self):
        """The program is ended in the middle of a request. Every text has to come back."""
        self.type("q")
        QApplication.processEvents()
        texts = [self.references[tab].text for tab in self.user.window.tabs.all()]
        self.user.end()
        self.user = self.start(ModelSelection.load, forget_ended=True)
        self.references = {}
        for tab in self.user.window.tabs.all():
            self.user.window.tabs.setCurrentWidget(tab)
            self.references[tab] = Reference(self.user.text, self.cursor(), [self.user.text, ""])
        restored = [reference.text for reference in self.references.values()]
        assert list(filter(None, restored)) == list(filter(None, texts))

    def weigh(self):
        """In one and the same state, so that only what has leaked makes a difference."""
        while len(self.references) > 1:
            self.close_tab()
        self.close_tab()
        self.user.services.change_settings(languages=("en",), own_models=(), neural=False)
        self.user.suggestions()
        names = ("prediction", "neural")
        self.user.wait(lambda: sum(each.name in names for each in threading.enumerate()) == 1)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        release_memory()
        widgets = len(QApplication.allWidgets()) - len(self.user.window.findChildren(QWidget))
        return psutil.Process().memory_info().rss >> 20, sys.getallocatedblocks(), widgets


def test_a_random_user(neural_home, start, tiny_model, tmp_path, request):
    (neural_home / "models").mkdir()
    shutil.copy(tiny_model, neural_home / "models" / "tiny.nwm")
    actions = request.config.getoption("actions")
    writer = RandomUser(start, tmp_path, request.config.getoption("seed"))
    weights = []
    for _ in range(5):
        for _ in range(actions // 5):
            writer.act()
        writer.restart()
        weights.append(writer.weigh())
        print("{} MiB, {:,} Python blocks, {} stray widgets".format(*weights[-1]), flush=True)
    mebibytes, blocks, widgets = (
        now - then for now, then in zip(weights[-1], weights[1], strict=True)
    )
    assert blocks < 25_000
    assert widgets <= 0
    # After other tests, and until fonts and caches are warm, the resident size says nothing.
    assert mebibytes < 30 or actions < 20_000
