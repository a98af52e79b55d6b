"""One writer's state without a window: what is on offer, and what becomes of it."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from nextword_desktop.engine.neural_thread import median
from nextword_desktop.engine.passed_over import PassedOver
from nextword_desktop.engine.worker import Job, Worker
from nextword_desktop.neural.sizes import wait_for
from nextword_desktop.predict.request import Answer, Request
from nextword_desktop.text import folding
from nextword_desktop.text.accept import Edit, accept
from nextword_desktop.text.cursor import Cursor, first_word

# Nobody accepts a word this soon after moving the cursor, and the neural model has text to read.
_WAIT_AFTER_A_JUMP = 0.3
_RECENT_KEYS, _KEYS_FOR_A_PACE = 10, 40

Show = Callable[[Answer], object]


class Engine:
    """Use it from one thread."""

    def __init__(
        self, worker: Worker, show_words: Show | None = None, show_phrase: Show | None = None
    ) -> None:
        self.worker = worker
        self.offer: Answer | None = None
        self._show_words, self._show_phrase = show_words, show_phrase
        self._asked: Job | None = None
        # A word is known by its text and all that stands before it.
        self._offered_for: tuple[int, str] | None = None
        self._begun: tuple[int, Cursor] | None = None
        self._arrived_after = ""
        """The text before the word, when the cursor came to its place."""
        self._dismissed: Cursor | None = None
        self._passed_over = PassedOver()
        self._keys: deque[float] = deque(maxlen=_KEYS_FOR_A_PACE)
        self._wait = wait_for(0)

    @property
    def is_current(self) -> bool:
        """Whether the offer is the answer to the last request."""
        return bool(self.offer and self._asked and self.offer.request is self._asked.request)

    @property
    def seconds_a_key(self) -> float | None:
        """The writer's usual pace, once there have been enough keys to tell."""
        return _usual_gap(self._keys) if len(self._keys) == _KEYS_FOR_A_PACE else None

    def note_key(self) -> None:
        """A slow typist can wait longer for the neural model."""
        self._keys.append(time.monotonic())
        self._wait = wait_for(_usual_gap(list(self._keys)[-_RECENT_KEYS:]))

    def ask(self, request: Request, text: int = 0, lines: Sequence[str] = ()) -> None:
        """`lines` hold the cursor's text, if the worker was told of them as edits of `text`."""
        cursor, last = request.cursor, self._asked
        if last and (last.text, last.request.cursor.head) != (text, cursor.head):
            self._end_word(last, text, cursor)
        if not cursor.prefix:
            self._begun = text, cursor
        # Typing, accepting and deleting leave the text after the word as it is.
        has_jumped = not last or (last.text, last.request.cursor.rest) != (text, cursor.rest)
        if has_jumped or not cursor.head.startswith(self._arrived_after):
            self._arrived_after = cursor.head
        request = request._replace(
            passed_over=self._passed_over.spellings(cursor.prefix),
            types_past=self._passed_over.rate,
            may_fill_gap=not any(map(str.isalpha, cursor.head[len(self._arrived_after) :])),
        )
        wait = max(self._wait, _WAIT_AFTER_A_JUMP * has_jumped)
        self._asked = Job(request, text, lines, time.monotonic() + wait)
        self.worker.ask(self._asked, self._on_words, self._on_phrase)

    def answer(self, request: Request) -> Answer:
        """For a plain `Worker`, which has answered by the time that `ask` returns."""
        self.ask(request)
        assert self.offer
        return self.offer

    def accept(
        self, slot: int, cursor: Cursor, text: int = 0, *, space: bool = True
    ) -> Edit | None:
        """The edit that inserts a word on offer. An outdated one must still fit the letters."""
        offer = self.offer
        if not offer or slot >= len(offer.words) or self._offered_for != (text, cursor.head):
            return None
        word, is_current = offer.words[slot], offer.request.cursor == cursor
        if not (is_current or folding.continues(word, cursor.prefix)):
            return None
        typed_in_front = self._begun == (text, Cursor.at(cursor.head, cursor.after))
        one_word = is_current and offer.one_word and not typed_in_front
        return accept(cursor, word, offer.profile, auto_space=space, one_word=one_word)

    def dismiss_phrase(self, cursor: Cursor) -> None:
        self._dismissed = cursor

    def _end_word(self, last: Job, text: int, cursor: Cursor) -> None:
        """A word is committed when the text before the cursor has grown by it."""
        old, word = last.request.cursor, ""
        if (text, cursor.rest) == (last.text, old.rest) and cursor.head.startswith(old.head):
            word = first_word(cursor.head, len(old.head))
        self._passed_over.end_word(word)
        if word:
            self.worker.commit(last, word)

    def _on_words(self, answer: Answer) -> None:
        asked, offer, request = self._asked, self.offer, answer.request
        # An answer that was overtaken would only flicker.
        if not asked or request is not asked.request:
            return
        word = asked.text, request.cursor.head
        is_late = offer and answer.is_neural and (offer.is_provisional or not offer.is_neural)
        if offer and is_late and (self._offered_for, offer.request) == (word, request):
            # Even Ctrl brings a new answer, and the finger is then on its way to a label.
            answer = offer._replace(request=request)
        self.offer, self._offered_for = answer, word
        self._passed_over.note(request.cursor.prefix, answer.words)
        if self._show_words:
            self._show_words(answer)

    def _on_phrase(self, answer: Answer) -> None:
        is_current = self._asked and answer.request is self._asked.request
        if self._show_phrase and is_current and answer.request.cursor != self._dismissed:
            self._show_phrase(answer)


def _usual_gap(times: Iterable[float]) -> float:
    return median([later - earlier for earlier, later in pairwise(times)] or [0])
