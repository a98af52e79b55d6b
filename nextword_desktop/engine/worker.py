"""Running the predictor for an engine: at once, or on the prediction thread."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nextword_desktop.engine.memory import release_memory
from nextword_desktop.engine.neural_thread import Neural, NeuralThread, Post
from nextword_desktop.errors import explain
from nextword_desktop.neural import installed
from nextword_desktop.predict.request import Answer, Options, Request
from nextword_desktop.spelling.neural import rescore
from nextword_desktop.spelling.request import Mark, Passage
from nextword_desktop.spelling.review import Review

if TYPE_CHECKING:
    from nextword_desktop import Predictor
    from nextword_desktop.neural.scoring import Scorer
    from nextword_desktop.predict.counting import NgramCounts
    from nextword_desktop.predict.sources.document import Document
    from nextword_desktop.spelling.checker import Checker

_LEARNED = -1  # In the backlog, in the place of a text's number.

# The predictor's forecast waits for the pass that is under way, so the window's are short.
_TOKENS_AT_ONCE, _TOKENS_AT_ONCE_IN_THE_BACKGROUND = 64, 16

Reply = Callable[[Answer], object]
MarksReply = Callable[[Passage, list[Mark], bool], object]
"""It is also told whether they are final. If not, the neural model is to give better ones."""


class Job(NamedTuple):
    request: Request
    text: int
    """Which of the writer's texts."""
    lines: Sequence[str]
    deadline: float
    """Until when, by `time.monotonic`, the prediction thread waits for the neural model."""


class CheckJob(NamedTuple):
    passages: Sequence[Passage]
    options: Options
    text: int = 0


class Worker:
    """Owns a predictor and a document for each text, and works on the caller's thread."""

    def __init__(self, predictor: Predictor | None = None) -> None:
        if predictor:
            self._predictor = predictor
        self._documents: dict[int, Document] = defaultdict(lambda: self._predictor.new_document())
        self._backlog: deque[tuple[int, Iterator[bool]]] = deque()

    def edit(self, text: int, old: Sequence[str], new: Sequence[str]) -> None:
        self._update(lambda: self._step_through(text, self._documents[text].edit(old, new)))

    def forget(self, text: int) -> None:
        self._update(partial(self._forget, text))

    def commit(self, job: Job, word: str) -> None:
        self._update(lambda: self._predictor.commit(job.request, self._documents[job.text], word))

    def add_learned(self, counts: NgramCounts) -> None:
        self._update(lambda: self._step_through(_LEARNED, self._predictor.add_learned(counts)))

    def forget_learned(self) -> None:
        self.forget(_LEARNED)
        self._update(lambda: self._predictor.forget_learned())

    def ask(self, job: Job, on_words: Reply, _on_phrase: Reply) -> None:
        on_words(self._answer(job, job.request))

    def check(self, job: CheckJob, reply: MarksReply) -> None:
        deque(self._check(job, reply), maxlen=0)

    @cached_property
    def _checker(self) -> Checker:
        from nextword_desktop.spelling.checker import Checker  # It needs numpy.

        return Checker(self._predictor)

    def _check(self, job: CheckJob, reply: MarksReply) -> Iterator[bool]:
        for passage in job.passages:
            review = yield from self._checker.review(
                passage, self._documents[job.text], job.options
            )
            yield from self._conclude(review, partial(reply, passage))
            yield True

    def _conclude(
        self, review: Review, reply: Callable[[list[Mark], bool], object]
    ) -> Iterator[bool]:
        if self._predictor.scorer and review.language == "en":
            yield from rescore(review, self._predictor.scorer, _TOKENS_AT_ONCE)
        reply(review.marks(), True)

    def _answer(self, job: Job, request: Request) -> Answer:
        document = self._documents[job.text]
        document.focus_on(request.cursor, job.lines)
        return self._predictor.suggest(request, document)

    def _update(self, update: Callable[[], object]) -> None:
        update()
        while self._backlog:
            deque(self._backlog.popleft()[1], maxlen=0)

    def _step_through(self, text: int, steps: Iterator[bool]) -> None:
        if next(steps, False):
            self._backlog.append((text, steps))

    def _forget(self, text: int) -> None:
        self._documents.pop(text, None)
        self._backlog = deque(entry for entry in self._backlog if entry[0] != text)


class Listener(NamedTuple):
    loaded: Callable[[], object]
    failed: Callable[[str], object]
    neural_changed: Callable[[Neural, str], object]
    caught_up: Callable[[], object]
    """A large text or the learned words have been counted, so an answer may now be better."""


class ThreadedWorker(Worker):
    """Its methods never wait. Of the requests that are waiting, it answers only the newest."""

    def __init__(self, load: Callable[[], Predictor], post: Post, listener: Listener) -> None:
        """Through `post`, the listener and the replies are called on the caller's thread."""
        super().__init__()
        self._load, self._post, self._listener = load, post, listener
        self._wake = threading.Condition()
        # Updates fall due with the request after them, which holds its lines as they left them.
        self._updates: list[Callable[[], object]] = []
        self._due: list[Callable[[], object]] = []
        self._waiting: Callable[[], object] | None = None
        self._checking: Iterator[bool] | None = None
        self._neural: NeuralThread | None = None
        self._paused = self._stopped = False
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

    def switch_neural(self, home: Path, *, on: bool) -> None:
        self._update(partial(self._switch_neural, home, on))

    def make_way(self) -> None:
        """Leave the interpreter to the caller's thread until the next request."""
        self._paused = True

    def ask(self, job: Job, on_words: Reply, on_phrase: Reply) -> None:
        with self._wake:
            self._waiting = partial(self._serve, job, on_words, on_phrase)
            self._due += self._updates
            self._updates, self._paused = [], False
            self._wake.notify_all()

    def check(self, job: CheckJob, reply: MarksReply) -> None:
        """In the place of the last one, and in the gaps between requests."""
        with self._wake:
            self._checking = self._check_each(job, partial(self._deliver, reply))
            if self._neural:
                self._neural.background.clear()
            self._wake.notify_all()

    def _check_each(self, job: CheckJob, reply: MarksReply) -> Iterator[bool]:
        for passage in job.passages:
            try:
                yield from self._check(job._replace(passages=[passage]), reply)
            except Exception as error:  # noqa: BLE001 - A fault costs this passage, and no other.
                explain(error)
                reply(passage, [], True)

    def _conclude(
        self, review: Review, reply: Callable[[list[Mark], bool], object]
    ) -> Iterator[bool]:
        def read(scorer: Scorer) -> Iterator[bool]:
            try:
                yield from rescore(review, scorer, _TOKENS_AT_ONCE_IN_THE_BACKGROUND)
            except Exception as error:  # noqa: BLE001 - The compact model's marks then stand.
                explain(error)
                reply(marks, True)
            else:
                reply(review.marks(), True)

        marks = review.marks()
        is_read = self._neural and self._neural.source and review.language == "en"
        neural = self._neural if is_read else None
        reply(marks, not neural)
        if neural:
            neural.do_when_idle(read)
        return iter(())

    def _update(self, update: Callable[[], object]) -> None:
        if not self._stopped:
            self._updates.append(update)

    def _run(self) -> None:
        try:
            self._predictor = self._load()
        except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
            self._deliver(self._listener.failed, str(explain(error)))
            self._post(self.stop)
            return
        if self._work():
            self._deliver(self._listener.loaded)
        while self._work():
            pass
        # Its models refer to themselves, so only a full collection frees them.
        del self._predictor
        vars(self).pop("_checker", None)
        self._checking = None
        self._documents, self._backlog = {}, deque()
        self._post(release_memory)

    def _work(self) -> bool:
        with self._wake:
            self._wake.wait_for(
                lambda: (
                    self._is_overtaken() or ((self._checking or self._backlog) and not self._paused)
                )
            )
            if self._stopped:
                return False
            tasks = [*self._due, self._waiting or self._step]
            self._due, self._waiting = [], None
        for task in tasks:
            if self._neural:
                self._neural.deadline = 0  # Only a request is worth a wait, and a commit is not.
            try:
                task()
            except Exception as error:  # noqa: BLE001 - A fault costs this task, and no other.
                explain(error)
        return True

    def _step(self) -> None:
        if checking := self._checking:
            if not next(checking, False):
                with self._wake:
                    self._checking = None if self._checking is checking else self._checking
        elif self._backlog and not next(self._backlog[0][1], False):
            self._backlog.popleft()
            if not self._backlog:
                self._deliver(self._listener.caught_up)

    def _serve(self, job: Job, on_words: Reply, on_phrase: Reply) -> None:
        """The words go out first, since a phrase takes several times as long."""
        request, neural = job.request, self._neural
        answer = Answer(request, [])
        if neural:
            self._predictor.use_neural(neural.source)
            neural.deadline = job.deadline
        try:
            answer = self._answer(job, request._replace(wants_phrase=False))
        finally:
            self._deliver(on_words, answer._replace(request=request))
        if request.wants_phrase and not self._is_overtaken():
            if neural:
                neural.deadline = None
            answer = self._answer(job, request._replace(slots=0, wants_hints=False))
            self._deliver(on_phrase, answer._replace(request=request))

    def _switch_neural(self, home: Path, on: bool) -> None:
        if self._neural:
            # First, so that the thread is the last to hold the model, and can free it.
            self._predictor.use_neural(None)
            self._neural.stop()
            self._neural = None
        english, folder = self._predictor.english, installed.find(home)
        state = Neural.UNUSED if not english else Neural.OFF if folder else Neural.ABSENT
        report = partial(self._deliver, self._listener.neural_changed)
        report(Neural.LOADING if on and state is Neural.OFF else state, "")
        with self._wake:
            if on and english and folder and not self._stopped:
                self._neural = NeuralThread(
                    folder, english.lexicon, self._wake, self._is_overtaken, report, self._post
                )

    def _is_overtaken(self) -> bool:
        return self._stopped or self._waiting is not None

    def _deliver(self, callback: Callable[..., object], *arguments: object) -> None:
        self._post(lambda: self._stopped or callback(*arguments))
