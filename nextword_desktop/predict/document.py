"""The words and phrases of the open document, kept in memory and in step with its edits."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nextword_desktop.model.ngrams import NgramModel, Vector
from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.phrases import PhraseCounts
from nextword_desktop.text.changes import Narrower
from nextword_desktop.text.secrets import announces_secret, looks_secret
from nextword_desktop.text.tokenizer import CASE_HIDING, START, SYMBOL

# A word's probability is multiplied by (1 + uses / uses expected in so many tokens) ** power.
# That lifts a rare word a lot and "the" hardly at all, and leaves the grammar to the model.
_EXPECTED_IN_TOKENS = 700.0
_LIFT_POWER = 0.7
_EXTRA_WORD_RARITY = 1e-6
# For contexts of one, two and three tokens: the uses that the rest of the mix is worth,
# and how much more for each different word seen there.
_PHRASE_DOUBTS = ((20.0, 8.0), (6.0, 3.0), (3.0, 2.0))
_DOUBTFUL_CHUNKS = 5  # After "password", as in "the password for the safe is ...".


class _Chunk(NamedTuple):
    ids: tuple[list[int], list[int]]
    """Where the case of the first token shows, and where it is hidden."""
    masked_ids: list[int]
    hides_case: bool
    announces_secret: bool


class Document:
    """Changes are only noted until `catch_up`, so that one and its reverse cost nothing."""

    def __init__(self, model: NgramModel, lexicon: Lexicon) -> None:
        self._model = model
        self._lexicon = lexicon
        self._pending: dict[str, int] = {}
        self._focus = ""
        self._uses: Counter[int] = Counter()
        self._lifts: Vector = np.ones(lexicon.known, np.float32)
        self._phrases = PhraseCounts()
        self._narrow = Narrower(_DOUBTFUL_CHUNKS + len(_PHRASE_DOUBTS) + 1)
        self._chunk = lru_cache(maxsize=10_000)(self._read_chunk)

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

    def _note(self, lines: str, times: int) -> None:
        times += self._pending.pop(lines, 0)
        if times and lines:
            self._pending[lines] = times

    def catch_up(self) -> bool:
        """Apply the noted changes, and say whether there were any."""
        if not self._pending:
            return False
        old, new = (
            "\n".join(lines for lines, times in self._pending.items() for _ in range(sign * times))
            for sign in (-1, 1)
        )
        self._pending.clear()
        old_ids, new_ids = map(self._ids, self._narrow(old, new))
        same = 0
        for one, other in zip(old_ids, new_ids, strict=False):
            if one != other:
                break
            same += 1
        self._count(old_ids, same, -1)
        self._count(new_ids, same, 1)
        return True

    def may_offer(self, word: int) -> bool:
        """False for a word that only this document has, once, and that looks like a slip."""
        if word < self._lexicon.known or not self._lexicon.is_likely_slip(word):
            return True
        twins = self._lexicon.twins(word, self._lexicon.form(word))
        return sum(self._uses[twin] for twin in twins) > 1

    def mix_into(self, scores: Vector, context: list[int]) -> None:
        """Extend the model's probabilities to the extra words, and add what the document knows.

        The result is proportional to a distribution.
        """
        self._make_room()
        known = self._lexicon.known
        scores[known:] = scores[UNKNOWN_ID] * _EXTRA_WORD_RARITY / self._model.unigram[UNKNOWN_ID]
        scores *= self._lifts[: len(scores)]
        total = 0.0
        for length, (doubt, doubt_per_word) in enumerate(_PHRASE_DOUBTS[: len(context)], 1):
            followers = self._phrases.followers(context[-length:])
            if followers is None:
                break
            words, uses = followers
            total = total or float(np.einsum("i->", scores))  # Three times as fast as sum().
            shares = uses * (total / (doubt + doubt_per_word * len(words)))
            scores[words] += shares
            total += float(shares.sum())

    def _count(self, ids: list[int], first: int, by: int) -> None:
        self._make_room()
        for place in range(first, len(ids)):
            word = ids[place]
            if word == START_ID:
                continue
            for start in range(place - 1, max(place - len(_PHRASE_DOUBTS), 0) - 1, -1):
                self._phrases.change(ids[start:place], word, by)
                if ids[start] == START_ID:
                    break
        for word, uses in Counter(ids[first:]).items():
            if word >= self._lexicon.vocabulary.first_word:
                self._uses[word] += by * uses
                self._lifts[word] = self._lift(word)

    def _lift(self, word: int) -> float:
        uses = max(self._uses[word], 0)
        is_extra = word >= self._lexicon.known
        rarity = _EXTRA_WORD_RARITY if is_extra else self._model.unigram.item(word)
        return float(((not is_extra) + uses / (_EXPECTED_IN_TOKENS * rarity)) ** _LIFT_POWER)

    def _make_room(self) -> None:
        missing = len(self._lexicon) - len(self._lifts)
        if missing > 0:
            self._lifts = np.pad(self._lifts, (0, missing + len(self._lifts) // 16))

    def _ids(self, text: str) -> list[int]:
        ids = []
        for line in text.splitlines():
            ids.append(START_ID)
            case_hidden, doubtful = True, 0
            for chunk in map(self._chunk, line.split()):
                ids += chunk.masked_ids if doubtful > 0 else chunk.ids[case_hidden]
                case_hidden = chunk.hides_case
                doubtful = _DOUBTFUL_CHUNKS if chunk.announces_secret else doubtful - 1
        return ids

    def _read_chunk(self, chunk: str) -> _Chunk:
        # Every chunk needs a token, or a margin of chunks would not be one of tokens.
        tokens = self._model.tokenizer.recent_chunk_tokens(chunk) or (SYMBOL,)
        masked = [START_ID if token == START else UNKNOWN_ID for token in tokens]
        if looks_secret(chunk):
            ids = masked, masked
        else:
            ids = self._lexicon.ids(tokens, ""), self._lexicon.ids(tokens, START)
        return _Chunk(ids, masked, tokens[-1] in CASE_HIDING, announces_secret(chunk))
