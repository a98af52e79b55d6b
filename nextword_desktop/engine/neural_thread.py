"""The neural model's thread. The prediction thread waits for it only as long as it may."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nextword_desktop.engine.memory import release_memory
from nextword_desktop.errors import explain
from nextword_desktop.neural.prompt import Branch, Prompt
from nextword_desktop.neural.sizes import SHARE_OF_CORES

if TYPE_CHECKING:
    from nextword_desktop.model.ngrams import Vector
    from nextword_desktop.neural.model import NeuralModel
    from nextword_desktop.neural.scoring import Scorer
    from nextword_desktop.predict.lexicon import Lexicon
    from nextword_desktop.predict.sources.neural import NeuralSource

# Fetching the weights for a pass takes about as long as reading so many tokens with them.
_TOKENS_FOR_A_PASS = 3
# After a jump, the model first reads as much of the end of the text as it can in this time.
_SECONDS_FOR_THE_END = 0.15
_FEWEST_TOKENS, _MOST_TOKENS = 12, 48
_QUIET_SECONDS = 0.6

Post = Callable[[Callable[[], object]], object]
"""Has a function called on the thread of the engine's client."""


def median(values: Collection[float]) -> float:
    # Importing `statistics` would slow the start.
    return sorted(values)[(len(values) - 1) // 2]


class Neural(Enum):
    UNUSED = auto()
    """No English model is on."""
    ABSENT = auto()
    OFF = auto()
    LOADING = auto()
    ON = auto()
    FAILED = auto()


class _Job(NamedTuple):
    prompt: Prompt
    branches: list[Branch]

    def helps(self, other: _Job) -> bool:
        """Whether it reads text that the other would have to read."""
        return self.branches == [()] and other.prompt.text.startswith(self.prompt.text)


class NeuralThread:
    def __init__(
        self,
        folder: Path,
        lexicon: Lexicon,
        wake: threading.Condition,
        is_overtaken: Callable[[], object],
        report: Callable[[Neural, str], object],
        post: Post,
    ) -> None:
        """`wake` is the prediction thread's. `report` is told how loading ended."""
        self._wake, self._is_overtaken, self._report, self._post = wake, is_overtaken, report, post
        self.source: NeuralSource | None = None
        self.deadline: float | None = None
        """By `time.monotonic`. With none, `forecast` waits until it is overtaken."""
        self._job: _Job | None = None
        self._done: tuple[_Job, list[Vector] | None] | None = None
        self._interrupt: Callable[[], object] = bool
        self._seconds_a_token = deque([0.004], maxlen=5)
        self._ready_at = 0.0
        self.background: deque[Callable[[Scorer], Iterator[bool]]] = deque()
        self._asked_at = 0.0
        self._stopped = False
        self._thread = threading.Thread(
            target=self._run, args=(folder, lexicon), name="neural", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        with self._wake:
            self._stopped, self.source = True, None
            self._interrupt()
            self._wake.notify_all()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def do_when_idle(self, work: Callable[[Scorer], Iterator[bool]]) -> None:
        """Step by step, while nobody has asked for a forecast for a moment."""
        with self._wake:
            self.background.append(work)
            self._wake.notify_all()

    def forecast(self, prompt: Prompt, branches: list[Branch]) -> list[Vector] | None:
        """If this gives up on a word's first pass, that goes on for the next letter."""
        job = _Job(prompt, branches)

        def is_done() -> bool:
            return self._done is not None and self._done[0] == job

        with self._wake:
            self._asked_at = time.monotonic()
            if not is_done() and self._job != job:
                is_behind = self._job is not None and self._job.helps(job)
                start = max(self._asked_at, self._ready_at * is_behind)
                ready_at = start + self._seconds_for(len(branches))
                if branches != [()] and self._is_in_vain(ready_at):
                    return None
                if not is_behind:
                    self._interrupt()
                self._job, self._ready_at = job, ready_at
                self._wake.notify_all()
            left = None if self.deadline is None else self.deadline - time.monotonic()
            self._wake.wait_for(lambda: is_done() or self._is_in_vain(self._ready_at), left)
            return self._done[1] if self._done and is_done() else None

    def _seconds_for(self, tokens: int) -> float:
        return median(self._seconds_a_token) * (tokens + _TOKENS_FOR_A_PASS)

    def _is_in_vain(self, ready_at: float) -> bool:
        """On a slow machine, waiting would only delay the compact answer."""
        is_late = self.deadline is not None and ready_at > self.deadline
        return is_late or self._stopped or bool(self._is_overtaken())

    def _run(self, folder: Path, lexicon: Lexicon) -> None:
        try:
            self._serve(folder, lexicon)
        except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
            if not self._stopped:
                self.stop()
                self._report(Neural.FAILED, str(explain(error)))
        self._job = self._done = None
        self._interrupt = bool
        self._post(release_memory)

    def _serve(self, folder: Path, lexicon: Lexicon) -> None:
        from nextword_desktop.neural.model import NeuralModel  # Only while it is switched on.
        from nextword_desktop.predict.sources.neural import NeuralSource

        model = NeuralModel(folder, SHARE_OF_CORES)
        source = NeuralSource(model.tokens, self.forecast, lexicon)
        with self._wake:
            if self._stopped:
                return
            self.source, self._interrupt = source, model.interrupt
            self._report(Neural.ON, "")
        steps: tuple[object, Iterator[bool]] | None = None
        while True:
            with self._wake:
                self._wake.wait_for(
                    lambda: self._stopped or self._job or model.backlog or self.background
                )
                job, pause = self._job, self._asked_at + _QUIET_SECONDS - time.monotonic()
                work = self.background[0] if self.background and pause <= 0 else None
                if self._stopped:
                    return
                if job:
                    # Under the lock, so that an interruption is for this job and no earlier one.
                    model.resume()
                elif not (work or model.backlog):
                    self._wake.wait(pause)
                    continue
            if job:
                self._answer(model, job)
            elif work:
                steps = steps if steps and steps[0] is work else (work, work(model.scorer))
                self._step(work, steps[1])
            else:
                self._read_backlog(model)

    def _step(self, work: Callable[[Scorer], Iterator[bool]], steps: Iterator[bool]) -> None:
        try:
            if next(steps, False):
                return
        except Exception as error:  # noqa: BLE001 - A fault costs this work, and no other.
            explain(error)
        with self._wake:
            if work in self.background:
                self.background.remove(work)

    def _read_backlog(self, model: NeuralModel) -> None:
        try:
            model.read_backlog()
        except Exception as error:  # noqa: BLE001 - The next job makes a new backlog.
            model.backlog = None
            if not model.is_interrupted:
                explain(error)

    def _answer(self, model: NeuralModel, job: _Job) -> None:
        rows, since = None, time.monotonic()
        affordable = int(_SECONDS_FOR_THE_END / median(self._seconds_a_token))
        try:
            plan = model.hurry(job.prompt, min(max(affordable, _FEWEST_TOKENS), _MOST_TOKENS))
            tokens = max(plan.unread + sum(map(bool, job.branches)), 1)
            with self._wake:
                self._ready_at = since + self._seconds_for(tokens)
                self._wake.notify_all()
            rows = model.carry_out(plan, job.branches)
            seconds = time.monotonic() - since
        except Exception as error:  # noqa: BLE001 - A fault costs this word, and no other.
            if not model.is_interrupted:
                explain(error)
        with self._wake:
            if rows:
                self._seconds_a_token.append(seconds / (tokens + _TOKENS_FOR_A_PASS))
            if self._job is job:
                self._job, self._done = None, (job, rows)
                self._wake.notify_all()
