"""How far a job is: as a bar on stderr, or as lines of JSON on stdout for another program."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from tqdm import tqdm

_LEAST_STEP = 0.002
_BAR = "{desc:<22}{percentage:3.0f}%|{bar}| {elapsed}"


class Progress:
    def __init__(self, shown: bool = False, *, as_json: bool = False) -> None:
        self._shown = shown
        self._as_json = as_json
        self._bar: tqdm[Any] | None = None
        self._spans: dict[str, tuple[float, float]] = {}
        self._last = ("", 0.0)

    def plan(self, costs: Mapping[str, float]) -> None:
        """Name the job's tasks in their order, each with its rough cost in any one unit."""
        start, total = 0.0, sum(costs.values())
        for task, cost in costs.items():
            self._spans[task] = (start, cost / total)
            start += cost / total

    def __call__[T](self, items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
        if total is None:
            total = len(items) if isinstance(items, Collection) else 1
        self.update(task, 0)
        for done, item in enumerate(items, 1):
            yield item
            self.update(task, done / max(total, done))

    def update(self, task: str, part: float) -> None:
        """`part` of `task` is done. A task that was not planned is a whole job by itself."""
        start, span = self._spans.get(task, (0.0, 1.0))
        last_task, last_done = self._last
        done = round(start + span * part, 4)
        if task == last_task and (done <= last_done or done < min(last_done + _LEAST_STEP, 1)):
            return
        self._last = task, done
        if self._as_json:
            print(json.dumps({"task": task, "done": done}), flush=True)
        elif self._shown:
            if self._bar is None:
                self._bar = tqdm(desc=task, total=1, bar_format=_BAR)
            self._bar.n = done
            self._bar.set_description_str(task)
            if done == 1:
                self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
