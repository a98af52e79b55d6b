"""Progress bars, drawn only on a terminal unless they are asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    shown: bool = False

    def __call__(self, items: Iterable[T], task: str, unit: str = "step") -> Iterable[T]:
        return tqdm(items, desc=f"{task:<24}", unit=unit, disable=not self.shown)
