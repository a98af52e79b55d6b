"""The prediction thread. Of the requests that are waiting, it answers only the newest."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from nextword_desktop.engine.memory import release_memory
from nextword_desktop.engine.neural_thread import NeuralThread
from nextword_desktop.neural import installed
from nextword_desktop.storage.settings import Settings
from nextword_desktop.text import folding
from nextword_desktop.text.cursor import locate
from nextword_desktop.ui.system.background import Dispatcher, explain

if TYPE_CHECKING:
    from nextword_desktop import Predictor
    from nextword_desktop.predict.ngram_counts import NgramCounts
    from nextword_desktop.predict.ranking import Suggestion
    from nextword_desktop.predict.sources.document import Document

_SLOTS = len(Settings.accept_keys)
_CANDIDATES = 16
_LIKELY_LETTERS = 3
_LEAST_LETTER_CHANCE = 0.02
_LESSONS = 0  # In the backlog, in place of a text's number.


class Request(NamedTuple):
    text: int
    """Which of the open texts."""
    lines: tuple[str, ...]
    """The whole lines that `before` and `after` are parts of."""
    before: str
    after: str
    passed_over: frozenset[str]
    above: str
    """The text before `before`, as far back as the neural model reads."""
    wants_phrase: bool


class Answer(NamedTuple):
    request: Request
    words: list[str]
    letters: str
    """The likeliest to be typed next."""
    wants_capital: bool
    one_word: bool
    language: str
    is_neural: bool


class Neural(Enum):
    UNUSED = auto()
    """No English model is on."""
    ABSENT = auto()
    OFF = auto()
    LOADING = auto()
    ON = auto()
    FAILED = auto()


class Listener(Protocol):
    def loaded(self) -> None: ...
    def answered(self, answer: Answer) -> None: ...
    def continued(self, request: Request, words: tuple[str, ...]) -> None: ...
    def caught_up(self) -> None: ...
    def neural_became(self, state: Neural, problem: str) -> None: ...
    def failed(self, message: str) -> None: ...


class Worker:
    """Its methods are for the GUI thread and never wait; the listener is called there too."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        home: Path,
        load: "Callable[[], Predictor]",
        listener: Listener,
    ) -> None:
        self._dispatcher = dispatcher
        self._home = home
        self._load = load
        self._listener = listener
        self._wake = threading.Condition()
        # Updates fall due with the request after them, which holds its lines as they left them.
        self._updates: list[Callable[[], object]] = []
        self._due: list[Callable[[], object]] = []
        self._request: Request | None = None
        self._deadline = 0.0
        self._neural: NeuralThread | None = None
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
            self._wake.notify_all()
            if neural := self._neural:
                neural.stop()
        if self._thread.is_alive():
            self._thread.join(wait_seconds)
        if neural:
            neural.wait(wait_seconds)

    def configure(self, settings: Settings) -> None:
        self._post(partial(self._configure, settings))

    def switch_neural(self, on: bool) -> None:
        self._post(partial(self._switch_neural, on))

    def change_text(self, text: int, old_lines: list[str], new_lines: list[str]) -> None:
        self._post(partial(self._change, text, old_lines, new_lines))

    def forget_text(self, text: int) -> None:
        self._post(partial(self._forget, text))

    def teach(self, lesson: "NgramCounts | None", *, afresh: bool) -> None:
        self._post(partial(self._teach, lesson, afresh))

    def make_way(self) -> None:
        """Leave the interpreter to the GUI thread until the next request."""
        self._paused = True

    def ask(self, request: Request, deadline: float) -> None:
        """The neural model is waited for until `deadline`, by `time.monotonic`."""
        with self._wake:
            self._request, self._deadline = request, deadline
            self._due += self._updates
            self._updates = []
            self._paused = False
            self._wake.notify_all()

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
            self._dispatcher.post(self.stop)
        # Its models refer to themselves, so only a full collection frees them.
        vars(self).pop("_predictor", None)
        self._documents, self._backlog = {}, deque()
        self._dispatcher.post(release_memory)

    def _deliver(self, callback: Callable[[], object]) -> None:
        self._dispatcher.post(lambda: self._stopped or callback())

    def _work(self) -> bool:
        with self._wake:
            self._wake.wait_for(
                lambda: self._stopped or self._request or (self._backlog and not self._paused)
            )
            if self._stopped:
                return False
            request, self._request, deadline = self._request, None, self._deadline
            updates, self._due = self._due, []
        for update in updates:
            update()
        if request:
            self._serve(request, deadline)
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

    def _switch_neural(self, on: bool) -> None:
        if self._neural:
            # First, so that the thread is the last to hold the model, and can free it.
            self._predictor.use_neural(None)
            self._neural.stop()
            self._neural = None
        english, folder = self._predictor.english, installed.find(self._home)
        state = Neural.UNUSED if not english else Neural.OFF if folder else Neural.ABSENT
        self._report_neural(Neural.LOADING if on and state is Neural.OFF else state)
        with self._wake:
            if on and english and folder and not self._stopped:
                self._neural = NeuralThread(
                    self._dispatcher,
                    folder,
                    english.model.vocabulary,
                    self._wake,
                    self._is_overtaken,
                    self._on_load,
                )

    def _on_load(self, problem: str) -> None:
        self._report_neural(Neural.FAILED if problem else Neural.ON, problem)

    def _report_neural(self, state: Neural, problem: str = "") -> None:
        self._deliver(partial(self._listener.neural_became, state, problem))

    def _is_overtaken(self) -> bool:
        return self._stopped or self._request is not None

    def _document(self, text: int) -> "Document":
        if text not in self._documents:
            self._documents[text] = self._predictor.new_document()
        return self._documents[text]

    def _forget(self, text: int) -> None:
        self._documents.pop(text, None)
        self._backlog = deque(entry for entry in self._backlog if entry[0] != text)

    def _teach(self, lesson: "NgramCounts | None", afresh: bool) -> None:
        if afresh:
            self._forget(_LESSONS)
            self._predictor.forget_learned()
        if lesson:
            self._backlog.append((_LESSONS, self._predictor.absorb(lesson)))

    def _change(self, text: int, old_lines: list[str], new_lines: list[str]) -> None:
        steps = self._document(text).change_in_steps(old_lines, new_lines)
        if next(steps, False):
            self._backlog.append((text, steps))

    def _serve(self, request: Request, deadline: float) -> None:
        predictor, neural = self._predictor, self._neural
        document = predictor.document = self._document(request.text)
        predictor.above = request.above
        for line in request.lines:
            document.remove(line)
        if neural:
            predictor.use_neural(neural.source)
            neural.deadline = deadline
        self._deliver(partial(self._listener.answered, self._answer(request)))
        if neural:
            neural.deadline = None
        if request.wants_phrase and not self._is_overtaken():
            words = predictor.phrase(request.before, request.after).words
            if words and not self._is_overtaken():
                self._deliver(partial(self._listener.continued, request, words))
        for line in request.lines:
            document.add(line)

    def _answer(self, request: Request) -> Answer:
        predictor = self._predictor
        ranked = predictor.rank(request.before, request.after, count=_CANDIDATES)
        return Answer(
            request,
            _choose(ranked, request.passed_over),
            _likely_letters(ranked, locate(request.before, request.after).prefix),
            predictor.wants_capital(request.before),
            predictor.is_one_word(request.before, request.after),
            predictor.leading.code,
            predictor.was_neural,
        )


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
