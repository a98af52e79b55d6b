"""Rewriting keys so that words which sound alike get the same letters."""

import re
from collections.abc import Iterable


class Pronunciation:
    def __init__(self, rules: Iterable[str]) -> None:
        """Each rule is a regular expression, ">" and its replacement."""
        parts = (rule.rpartition(">") for rule in rules)
        self._rules = [(re.compile(pattern, re.MULTILINE), new) for pattern, _, new in parts]

    def of(self, key: str) -> str:
        for pattern, replacement in self._rules:
            key = pattern.sub(replacement, key)
        return key

    def of_all(self, keys: Iterable[str]) -> list[str]:
        return self.of("\n".join(keys)).split("\n")
