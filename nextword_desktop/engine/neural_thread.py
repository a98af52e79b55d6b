"""The neural model's thread. The prediction thread waits for it only as long as it may."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from nextword_desktop.engine.memory import release_memory
from nextword_desktop.errors import explain

if TYPE_CHECKING:
    from nextword_desktop.model.ngrams import Vector
    from nextword_desktop.neural.model import Forecast, NeuralModel
    from nextword_desktop.neural.prompt import Prompt
    from nextword_desktop.neural.scoring import Scorer
    from nextword_desktop.predict.lexicon import Lexicon
    from nextword_desktop.predict.sources.neural import NeuralSource

# Reading so many tokens at once takes about as long as a word usually does.
_TOKENS_FOR_A_PASS = 10
_QUIET_SECONDS = 0.6

Post = Callable[[Callable[[], object]], object]
"""Has a function called on the thread of the engine's client."""


class Neural(Enum):
    UNUSED = auto()
    """No English model is on."""
    ABSENT = auto()
    OFF = auto()
    LOADING = auto()
    ON = auto()
    FAILED = auto()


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
        self._job: tuple[Prompt, Vector] | None = None
        self._done: tuple[Prompt, Forecast | None] | None = None
        self._seconds = deque([0.01], maxlen=5)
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
            self._wake.notify_all()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def do_when_idle(self, work: Callable[[Scorer], Iterator[bool]]) -> None:
        """Step by step, while nobody has asked for a forecast for a moment."""
        with self._wake:
            self.background.append(work)
            self._wake.notify_all()

    def forecast(self, prompt: Prompt, expected: Vector) -> Forecast | None:
        """If this gives up, the work goes on, and the word's next letter finds it done."""

        def is_done() -> bool:
            return self._done is not None and self._done[0] == prompt

        with self._wake:
            self._asked_at = time.monotonic()
            if not is_done() and not (self._job and self._job[0] == prompt):
                # What the last job had yet to read, this one most likely has to read too.
                soonest = time.monotonic() + self._usual_seconds()
                self._ready_at = max(soonest, self._ready_at) if self._job else soonest
                self._job = prompt, expected
                self._wake.notify_all()
            left = None if self.deadline is None else self.deadline - time.monotonic()
            self._wake.wait_for(lambda: is_done() or self._is_in_vain(), left)
            return self._done[1] if self._done and is_done() else None

    def _usual_seconds(self) -> float:
        return sorted(self._seconds)[(len(self._seconds) - 1) // 2]

    def _is_in_vain(self) -> bool:
        """After a jump or on a slow machine, waiting would only delay the compact answer."""
        is_late = self.deadline is not None and self._ready_at > self.deadline
        return is_late or self._stopped or bool(self._is_overtaken())

    def _run(self, folder: Path, lexicon: Lexicon) -> None:
        try:
            self._serve(folder, lexicon)
        except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
            if not self._stopped:
                self.stop()
                self._report(Neural.FAILED, str(explain(error)))
        self._job = self._done = None
        self._post(release_memory)

    def _serve(self, folder: Path, lexicon: Lexicon) -> None:
        from nextword_desktop.neural.model import NeuralModel  # Only while it is switched on.
        from nextword_desktop.predict.sources.neural import NeuralSource

        model = NeuralModel(folder, share_of_cores=0.5)
        source = NeuralSource(model.tokens, self.forecast, lexicon)
        with self._wake:
            if self._stopped:
                return
            self.source = source
            self._report(Neural.ON, "")
        steps: tuple[object, Iterator[bool]] | None = None
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._stopped or self._job or self.background)
                pause = self._asked_at + _QUIET_SECONDS - time.monotonic()
                if pause > 0 and not (self._stopped or self._job):
                    self._wake.wait(pause)
                    continue
                job, work = self._job, self.background[0] if self.background else None
            if self._stopped:
                return
            if job:
                self._answer(model, job)
            elif work:
                steps = steps if steps and steps[0] is work else (work, work(model.scorer))
                self._step(work, steps[1])

    def _step(self, work: Callable[[Scorer], Iterator[bool]], steps: Iterator[bool]) -> None:
        try:
            if next(steps, False):
                return
        except Exception as error:  # noqa: BLE001 - A fault costs this work, and no other.
            explain(error)
        with self._wake:
            if work in self.background:
                self.background.remove(work)

    def _answer(self, model: NeuralModel, job: tuple[Prompt, Vector]) -> None:
        try:
            self._work_on(model, job)
        except Exception as error:  # noqa: BLE001 - A fault costs this word, and no other.
            explain(error)
            self._finish(job, None)

    def _finish(self, job: tuple[Prompt, Vector], forecast: Forecast | None) -> None:
        with self._wake:
            if self._job is job:
                self._job, self._done = None, (job[0], forecast)
                self._wake.notify_all()

    def _work_on(self, model: NeuralModel, job: tuple[Prompt, Vector]) -> None:
        since = time.monotonic()
        for step in model.work_out(*job):
            now = time.monotonic()
            with self._wake:
                if self._stopped or self._job is not job:
                    return
                if isinstance(step, int):
                    self._ready_at = now + step * self._usual_seconds() / _TOKENS_FOR_A_PASS
                else:
                    self._seconds.append(now - since)
                    self._finish(job, step)
                self._wake.notify_all()
