"""The prediction thread. Of the requests that are waiting, it answers only the newest."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from nextword_desktop.storage.settings import Settings
from nextword_desktop.text import folding
from nextword_desktop.text.cursor import locate
from nextword_desktop.ui.background import Courier, explain

if TYPE_CHECKING:
    from nextword_desktop import Predictor
    from nextword_desktop.predict.document import Document
    from nextword_desktop.predict.ranking import Suggestion
    from nextword_desktop.storage.lesson import Lesson

_SLOTS = len(Settings.accept_keys)
_CANDIDATES = 16
_LIKELY_LETTERS = 3
_LEAST_LETTER_CHANCE = 0.02
# A change smaller than this counts at once; a larger one is read between requests.
_AT_ONCE = 20_000
_LESSONS = 0  # In the backlog, in place of a text's number.

LoadPredictor = Callable[[Sequence[str]], "Predictor"]
"""Is given the languages."""


class Request(NamedTuple):
    text: int
    """Which of the open texts."""
    lines: tuple[str, ...]
    """The whole lines that `before` and `after` are parts of."""
    before: str
    after: str
    passed_over: frozenset[str]


class Answer(NamedTuple):
    request: Request
    words: list[str]
    letters: str
    """The likeliest to be typed next."""
    wants_capital: bool
    one_word: bool
    language: str


class Listener(Protocol):
    def loaded(self) -> None: ...
    def answered(self, answer: Answer) -> None: ...
    def caught_up(self) -> None: ...
    def failed(self, message: str) -> None: ...


class Worker:
    """Its methods are for the GUI thread and never wait; the listener is called there too."""

    def __init__(
        self, courier: Courier, load: "Callable[[], Predictor]", listener: Listener
    ) -> None:
        self._courier = courier
        self._load = load
        self._listener = listener
        self._wake = threading.Condition()
        # Updates fall due with the request after them, which holds its lines as they left them.
        self._updates: list[Callable[[], object]] = []
        self._due: list[Callable[[], object]] = []
        self._request: Request | None = None
        self._paused = False
        self._stopped = False
        self._documents: dict[int, Document] = {}
        self._backlog: deque[tuple[int, Iterator[bool]]] = deque()
        self._thread = threading.Thread(target=self._run, name="prediction", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, wait_seconds: float = 0) -> None:
        with self._wake:
            self._stopped = True
            self._updates, self._due = [], []
            self._wake.notify()
        if self._thread.is_alive():
            self._thread.join(wait_seconds)

    def configure(self, settings: Settings) -> None:
        self._post(partial(self._configure, settings))

    def change_text(self, text: int, old_lines: list[str], new_lines: list[str]) -> None:
        self._post(partial(self._change, text, old_lines, new_lines))

    def forget_text(self, text: int) -> None:
        self._post(partial(self._forget, text))

    def teach(self, lesson: "Lesson | None", *, afresh: bool) -> None:
        self._post(partial(self._teach, lesson, afresh))

    def make_way(self) -> None:
        """Leave the interpreter to the GUI thread until the next request."""
        self._paused = True

    def ask(self, request: Request) -> None:
        with self._wake:
            self._request = request
            self._due += self._updates
            self._updates = []
            self._paused = False
            self._wake.notify()

    def _post(self, update: Callable[[], object]) -> None:
        if not self._stopped:
            self._updates.append(update)

    def _run(self) -> None:
        try:
            self._predictor = self._load()
            if self._work():
                self._deliver(self._listener.loaded)
            while self._work():
                pass
        except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
            self._deliver(partial(self._listener.failed, str(explain(error))))
            self._courier.post(self.stop)

    def _deliver(self, callback: Callable[[], object]) -> None:
        self._courier.post(lambda: self._stopped or callback())

    def _work(self) -> bool:
        with self._wake:
            self._wake.wait_for(
                lambda: self._stopped or self._request or (self._backlog and not self._paused)
            )
            if self._stopped:
                return False
            request, self._request = self._request, None
            updates, self._due = self._due, []
        for update in updates:
            update()
        if request:
            self._deliver(partial(self._listener.answered, self._answer(request)))
        elif not next(self._backlog[0][1], False):
            self._backlog.popleft()
            if not self._backlog:
                self._deliver(self._listener.caught_up)
        return True

    def _configure(self, settings: Settings) -> None:
        predictor = self._predictor
        predictor.set_filter(
            settings.filter_profanity, settings.allowed_words, settings.never_words
        )
        predictor.repair = settings.repair
        predictor.snippets = {each.abbreviation: each.text for each in settings.snippets}

    def _document(self, text: int) -> "Document":
        if text not in self._documents:
            self._documents[text] = self._predictor.new_document()
        return self._documents[text]

    def _forget(self, text: int) -> None:
        self._documents.pop(text, None)
        self._backlog = deque(entry for entry in self._backlog if entry[0] != text)

    def _teach(self, lesson: "Lesson | None", afresh: bool) -> None:
        if afresh:
            self._forget(_LESSONS)
            self._predictor.forget_learned()
        if lesson:
            self._backlog.append((_LESSONS, self._predictor.absorb(lesson)))

    def _change(self, text: int, old_lines: list[str], new_lines: list[str]) -> None:
        document = self._document(text)
        for count, by, lines in ((document.remove, -1, old_lines), (document.add, 1, new_lines)):
            if len(lines) <= 2 or (len(lines) < _AT_ONCE and sum(map(len, lines)) < _AT_ONCE):
                for line in lines:
                    count(line)
            else:
                self._backlog.append((text, document.count_in_steps(lines, by)))

    def _answer(self, request: Request) -> Answer:
        predictor = self._predictor
        document = predictor.document = self._document(request.text)
        for line in request.lines:
            document.remove(line)
        ranked = predictor.rank(request.before, request.after, count=_CANDIDATES)
        answer = Answer(
            request,
            _choose(ranked, request.passed_over),
            _likely_letters(ranked, locate(request.before, request.after).prefix),
            predictor.wants_capital(request.before),
            predictor.is_one_word(request.before, request.after),
            predictor.leading.code,
        )
        for line in request.lines:
            document.add(line)
        return answer


def _choose(ranked: "list[Suggestion]", passed_over: frozenset[str]) -> list[str]:
    def is_spent(suggestion: "Suggestion") -> tuple[bool, bool]:
        return not suggestion.probability, folding.spelling(suggestion.word) in passed_over

    return [word for word, _ in sorted(ranked, key=is_spent)[:_SLOTS]]


def _likely_letters(ranked: "list[Suggestion]", prefix: str) -> str:
    chances: defaultdict[str, float] = defaultdict(float)
    typed = folding.spelling(prefix)
    for word, probability in ranked:
        spelling = folding.spelling(word)
        if spelling.startswith(typed) and spelling != typed:
            chances[spelling[len(typed)]] += probability
    likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:_LIKELY_LETTERS]
    return "".join(letter for letter in likeliest if chances[letter] >= _LEAST_LETTER_CHANCE)
