"""The words and phrases of the open document, kept in memory and in step with its edits."""

from collections.abc import Iterable, Iterator

import numpy as np

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.lexicon import EXTRA_WORD_RARITY, Lexicon
from nextword_desktop.predict.phrases import LONGEST_CONTEXT, PhraseCounts
from nextword_desktop.predict.reader import DOUBTFUL_CHUNKS, Reader
from nextword_desktop.text.changes import Narrower

# A word's probability is multiplied by (1 + uses / uses expected in so many tokens) ** power.
# That lifts a rare word a lot and "the" hardly at all, and leaves the grammar to the model.
_EXPECTED_IN_TOKENS = 700.0
_LIFT_POWER = 0.7
# For contexts of one, two and three tokens: the uses that the rest of the mix is worth,
# and how much more for each different word seen there.
_PHRASE_DOUBTS = ((20.0, 8.0), (6.0, 3.0), (3.0, 2.0))
_TOKENS_AT_ONCE = 4000
_narrow = Narrower(DOUBTFUL_CHUNKS + LONGEST_CONTEXT + 1)


class Document:
    """Changes are only noted until `catch_up`, so that one and its reverse cost nothing."""

    def __init__(self, lexicon: Lexicon, reader: Reader) -> None:
        self._lexicon = lexicon
        self._reader = reader
        self._pending: dict[str, int] = {}
        self._focus = ""
        self._changed = False
        self._uses: Vector = np.zeros(lexicon.known, np.float32)
        self._lifts: Vector = np.ones(lexicon.known, np.float32)
        self._phrases = PhraseCounts()

    def add(self, lines: str) -> None:
        """Count whole lines of text."""
        self._note(lines, 1)

    def remove(self, lines: str) -> None:
        """Stop counting lines that were added, in the same grouping or in any other."""
        self._note(lines, -1)

    def focus_on(self, lines: str) -> None:
        """Count these lines in place of those that were in focus before."""
        self.remove(self._focus)
        self.add(lines)
        self._focus = lines

    def count_in_steps(self, lines: Iterable[str], by: int) -> Iterator[bool]:
        """Add (1) or remove (-1) many lines, stopping after each so that others can have a turn."""
        ids: list[int] = []
        for line in lines:
            ids += self._reader.ids(line)
            if len(ids) > _TOKENS_AT_ONCE:
                yield True
                self._count(ids, 0, by)
                ids = []
            yield True
        self._count(ids, 0, by)

    def catch_up(self) -> bool:
        """Apply the noted changes, and say whether anything has changed since the last call."""
        if self._pending:
            noted, self._pending = self._pending.items(), {}
            old, new = (
                "\n".join(lines for lines, times in noted for _ in range(sign * times))
                for sign in (-1, 1)
            )
            old_ids, new_ids = map(self._reader.ids, _narrow(old, new))
            same = 0
            for one, other in zip(old_ids, new_ids, strict=False):
                if one != other:
                    break
                same += 1
            self._count(old_ids, same, -1)
            self._count(new_ids, same, 1)
        changed, self._changed = self._changed, False
        return changed

    def uses(self, words: Iterable[int]) -> float:
        return sum(self._uses.item(word) for word in words if word < len(self._uses))

    def mix_into(self, scores: Vector, context: list[int]) -> None:
        """Extend the model's probabilities to the extra words, and add what the document knows.

        The result is proportional to a distribution.
        """
        self._make_room()
        unknown = scores[UNKNOWN_ID] / self._lexicon.unigram[UNKNOWN_ID]
        scores[self._lexicon.known :] = unknown * EXTRA_WORD_RARITY
        scores *= self._lifts[: len(scores)]
        total = 0.0
        followers = zip(self._phrases.followers(context), _PHRASE_DOUBTS, strict=False)
        for (words, uses), (doubt, doubt_per_word) in followers:
            total = total or float(np.einsum("i->", scores))  # Three times as fast as sum().
            shares = uses * (total / (doubt + doubt_per_word * len(words)))
            scores[words] += shares
            total += float(shares.sum())

    def _note(self, lines: str, times: int) -> None:
        times += self._pending.pop(lines, 0)
        if times and lines:
            self._pending[lines] = times

    def _count(self, ids: list[int], first: int, by: int) -> None:
        if first == len(ids):
            return
        self._changed = True
        self._make_room()
        tokens = np.array(ids, np.int64)
        self._phrases.count(tokens, first, by)
        words = tokens[first:]
        words = words[words >= self._lexicon.vocabulary.first_word]
        np.add.at(self._uses, words, np.float32(by))
        known = words < self._lexicon.known
        rarities = np.where(
            known, self._lexicon.unigram.take(words, mode="clip"), EXTRA_WORD_RARITY
        )
        expected = _EXPECTED_IN_TOKENS * rarities
        self._lifts[words] = (known + np.maximum(self._uses[words], 0) / expected) ** _LIFT_POWER

    def _make_room(self) -> None:
        missing = len(self._lexicon) - len(self._lifts)
        if missing > 0:
            more = (0, missing + len(self._lifts) // 16)
            self._uses, self._lifts = np.pad(self._uses, more), np.pad(self._lifts, more)
