"""Rewriting keys so that words which sound alike get the same letters."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

# An expression holds the interpreter's lock until it is through, and a key must not wait for it.
_KEYS_AT_ONCE = 500


class Pronunciation:
    def __init__(self, rules: Iterable[str]) -> None:
        """Each rule is a regular expression, ">" and its replacement."""
        parts = (rule.rpartition(">") for rule in rules)
        self._rules = [(re.compile(pattern, re.MULTILINE), new) for pattern, _, new in parts]

    def of(self, key: str) -> str:
        for pattern, replacement in self._rules:
            key = pattern.sub(replacement, key)
        return key

    def of_all(self, keys: Iterator[str]) -> list[str]:
        sounds = []
        while some := list(islice(keys, _KEYS_AT_ONCE)):
            sounds += self.of("\n".join(some)).split("\n")
        return sounds
