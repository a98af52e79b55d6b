"""A simulated switch user, who writes through the window's own scanner, layout and engine.

A step is one row or item lit, the chosen one included. Case is free: Shift is never pressed, and
texts are compared in small letters.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nextword_desktop.access.layouts import LETTERS, PAGES, Shape, layout
from nextword_desktop.access.scanner import Scanner, cheapest_first
from nextword_desktop.access.ways import starting_with
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.predict.predictor import Predictor
from nextword_desktop.predict.request import Request
from nextword_desktop.text.accept import Edit, Gap, Space, accept, follow_up, gap_after
from nextword_desktop.text.changes import common_ends
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.profile import Profile
from nextword_desktop.text.words import previous_start

_SETTINGS = starting_with("one-switch")
_SYMBOLS = PAGES[1]
_GRID = 7
_CHARACTERS = {"space": " ", "enter": "\n"}


class Draft(NamedTuple):
    """The text so far, with the cursor at its end."""

    text: str = ""
    space: Space = Space.NONE
    gap: Gap = Gap.NONE
    page: str = LETTERS

    def edited(self, edit: Edit) -> Draft:
        kept = self.text[: len(self.text) + edit.start]
        return Draft(kept + edit.text, edit.space, Gap.NONE, self.page)


class Choice(NamedTuple):
    name: str
    """Of a key; or the words of a suggestion."""
    result: Draft


type Rows = list[list[Choice]]


@dataclass
class Cost:
    characters: int = 0
    steps: int = 0
    presses: int = 0


class _User:
    """Takes whatever writes the most of the message, and erases what a late press has added."""

    def __init__(self, late: float) -> None:
        self.cost = Cost()
        self.chosen: list[str] = []
        """For the last message."""
        self._late, self._random = late, random.Random(1)

    def write(self, message: str) -> None:
        """`message` is as `writable` returns it."""
        draft, self.chosen = Draft(), []
        while _progress(draft, message) < len(message):
            rows = self._rows(draft)
            choice = self._scan(rows, _plan(rows, draft, message))
            self.chosen.append(choice.name)
            draft = choice.result
        self.cost.characters += len(message)

    def _rows(self, draft: Draft) -> Rows:
        raise NotImplementedError

    def _scan(self, rows: Rows, wanted: Choice) -> Choice:
        scanner, cost = Scanner[Choice](_SETTINGS.scan_row_rounds), self.cost
        scanner.start(rows)
        while True:
            cost.steps += 1
            if not any(choice is wanted for choice in scanner.lit):
                scanner.step()
                continue
            if self._random.random() < self._late:
                cost.steps += 1
                scanner.step()
            cost.presses += 1
            if choice := scanner.press():
                return choice


class SwitchUser(_User):
    """With the settings that scanning starts with. Each message stands alone."""

    def __init__(self, predictor: Predictor, late: float = 0.0) -> None:
        """`late` is the share of presses that come one step late."""
        super().__init__(late)
        self._engine, self._code = Engine(Worker(predictor)), predictor.languages[0].code
        self._options = replace(predictor.options, skip_passed_over=_SETTINGS.skip_passed_over)

    def _rows(self, draft: Draft) -> Rows:
        cursor, slots = Cursor.at(draft.text), _SETTINGS.suggestion_count
        request = Request(cursor, self._options, slots, bool(draft.text.strip()), True)
        answer = self._engine.answer(request)
        profile, phrase = answer.profile, " ".join(answer.phrase.words)
        page = layout(self._code if draft.page == LETTERS else draft.page, Shape.SCAN)
        edits = (self._engine.accept(slot, cursor) for slot in range(len(answer.words)))
        return [
            [Choice(phrase, draft.edited(accept(cursor, phrase, profile)))] if phrase else [],
            [
                Choice(word, draft.edited(edit))
                for word, edit in zip(answer.words, edits, strict=True)
                if edit
            ],
            *(
                [Choice(name, _pressed(draft, name, profile, answer.wants_capital)) for name in row]
                for row in page.names(answer.letters)
            ),
        ]


class GridUser(_User):
    """The baseline: no prediction, and the commonest characters on a square's cheapest places."""

    def __init__(self, messages: Iterable[str], late: float = 0.0) -> None:
        super().__init__(late)
        counts = Counter(character for message in messages for character in message)
        # A late press takes a wrong key about this often.
        counts["backspace"] = round(late * counts.total())
        self._grid: list[list[str]] = [[] for _ in range(max(_GRID, -(-len(counts) // _GRID)))]
        places = cheapest_first([_GRID] * len(self._grid))
        for (name, _), (row, _) in zip(counts.most_common(), places, strict=False):
            self._grid[row].append(name)

    def _rows(self, draft: Draft) -> Rows:
        text = draft.text
        return [
            [Choice(name, Draft(text + name if len(name) == 1 else text[:-1])) for name in row]
            for row in self._grid
        ]


def writable(line: str, language: str) -> str:
    """In small letters, with single spaces, and without what the keyboard has no key for."""
    pages = (layout(code, Shape.SCAN) for code in (language, _SYMBOLS))
    keys = {key.name for page in pages for row in page.rows for key in row}
    return " ".join("".join(c for c in _plain(line) if c in keys or c.isspace()).split())


def _pressed(draft: Draft, name: str, profile: Profile, wants_capital: bool) -> Draft:
    """What a key of the on-screen keyboard makes of the text."""
    text, character = draft.text, _CHARACTERS.get(name, name)
    if name in PAGES:
        return draft._replace(page=name, gap=Gap.NONE)
    if name in ("backspace", "delete-word"):
        line = text.rpartition("\n")[2]
        word = len(line) - previous_start(line, len(line)) if name == "delete-word" else 0
        return draft.edited(Edit(-max(word, 1), 0, ""))
    if len(character) > 1:
        return draft
    if character.isalpha():
        capital = character.upper()
        is_capital = (wants_capital or draft.gap is Gap.SENTENCE) and len(capital) == 1
        typed = " " * (draft.gap is not Gap.NONE) + (capital if is_capital else character)
        return draft.edited(Edit(0, 0, typed))
    draft = draft.edited(follow_up(text, character, draft.space, profile) or Edit(0, 0, character))
    return draft._replace(gap=gap_after(draft.text, profile))


def _plan(rows: Rows, draft: Draft, message: str) -> Choice:
    """Of equally good choices, the one that the scan reaches first."""
    choices = [rows[row][column] for row, column in cheapest_first(list(map(len, rows)))]
    done = _progress(draft, message)
    if done < 0:
        erasers = [choice for choice in choices if choice.name in ("backspace", "delete-word")]
        return min(erasers, key=lambda choice: _distance(choice.result, message))
    best = max(choices, key=lambda choice: _progress(choice.result, message))
    if _progress(best.result, message) > done:
        return best
    # The key is on the other page. Turning the page also calls off a free space.
    names: Sequence[str] = PAGES
    if draft.space is Space.ADDED and any(choice.name == message[done] for choice in choices):
        # The key would keep a space that has to go, or remove one that has to stay.
        names = ("backspace",) if done < len(draft.text) else ("space",)
    return next(choice for choice in choices if choice.name in names)


def _progress(draft: Draft, message: str) -> int:
    """How much of the message is written, or -1 if something wrong is."""
    text = _plain(draft.text)
    if message.startswith(text):
        return len(text)
    # The space after an accepted word goes by itself if punctuation follows.
    is_spare = draft.space is Space.ADDED and message.startswith(text[:-1])
    return len(text) - 1 if is_spare and not message[len(text) - 1 : len(text)].isalnum() else -1


def _distance(draft: Draft, message: str) -> int:
    """Roughly how many keys it takes to erase what is wrong and to write the rest."""
    text = _plain(draft.text)
    return len(text) + len(message) - 2 * common_ends(text, message)[0]


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
