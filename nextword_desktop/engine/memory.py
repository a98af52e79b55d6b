"""Giving the memory of a model that was switched off back to the system."""

import ctypes
import gc
import sys

_MOST_ARENAS = -8  # M_ARENA_MAX


def use_one_heap() -> None:
    """glibc gives each thread a heap of its own, which then never shrinks."""
    _call_glibc("mallopt", _MOST_ARENAS, 1)


def release_memory() -> None:
    """On the GUI thread, since the garbage may hold widgets."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
