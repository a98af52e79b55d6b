"""The words and phrases of the open document, kept in memory and in step with its edits."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.predict.encoder import Encoder
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.sources.cache_model import CacheModel, CacheParameters
from nextword_desktop.predict.sources.ngram_table import LONGEST_CONTEXT, phrases_of
from nextword_desktop.predict.sources.source import Context, Mix, Source
from nextword_desktop.text.changes import narrow
from nextword_desktop.text.cursor import Cursor, first_chunks, first_word
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS, screen

LONGEST_TEXT = 20_000_000
_PARAMETERS = CacheParameters(700.0, 0.7, ((20.0, 8.0), (6.0, 3.0), (3.0, 2.0)))
_TOKENS_AT_ONCE = 4000
_FEW_LINES = 2 * DOUBTFUL_CHUNKS + 2
_MARGIN = DOUBTFUL_CHUNKS + LONGEST_CONTEXT + 1


def check_length(characters: int) -> None:
    if characters > LONGEST_TEXT:
        raise NextwordError(f"The text is longer than {LONGEST_TEXT:,} characters.")


class DocumentSource(CacheModel, Source):
    """A document in the ids of one language."""

    def __init__(self, lexicon: Lexicon, encoder: Encoder) -> None:
        super().__init__(lexicon, _PARAMETERS)
        self.encoder = encoder
        self.left_out = ""
        """The word at the cursor, which is not counted."""
        self.next_word = ""
        """Without that word, this one is counted as if it followed those before the cursor."""

    def mix(self, mix: Mix, context: Context) -> Mix:
        spurious = self._lexicon.find(self.next_word, context.case_hidden) if self.next_word else 0
        self.mix_into(mix.scores, context.ids, out=mix.scores, spurious=spurious)
        return mix._replace(lifts=self.lifts())


class Document:
    """Lines come with DOUBTFUL_CHUNKS more on each side, which may announce a secret or be one."""

    def __init__(self, sources: Iterable[DocumentSource]) -> None:
        self.sources = list(sources)
        self.version = 0
        """It rises whenever a count changes."""
        # The lines around the cursor, and what is counted in their place.
        self._focus: Sequence[str] = ()
        self._counted = ""

    def edit(self, old: Sequence[str], new: Sequence[str]) -> Iterator[bool]:
        """A small edit is counted at once. A large one stops often, so that others have a turn."""
        if old == self._focus and len(new) == len(old):
            self._focus = new
        elif max(len(old), len(new)) <= _FEW_LINES:
            self._replace("\n".join(old), "\n".join(new))
        else:
            # Replace All gives one long edit, in which most lines stay as they were.
            before, after = (yield from _screened(old)), (yield from _screened(new))
            yield from self._count_in_steps(before - after if after else before, -1)
            yield from self._count_in_steps(after - before if before else after, 1)

    def focus_on(self, cursor: Cursor, lines: Sequence[str] = ()) -> None:
        """Count the cursor's text, less the word being typed, which is no evidence for itself.

        `lines` are that text as `edit` was told of it. Without them it is all there is.
        """
        check_length(len(cursor.before) + len(cursor.after))
        if lines != self._focus:
            self._replace(self._counted, "\n".join(self._focus))
            self._focus, self._counted = lines, "\n".join(lines)
        old, self._counted = self._counted, cursor.head + cursor.rest
        self._replace(old, self._counted)
        for source in self.sources:
            source.left_out = cursor.prefix + cursor.tail
            source.next_word = first_word(first_chunks(cursor.rest, 1), 0)

    def _replace(self, old: str, new: str) -> None:
        if old == new:
            return
        screened = [list(screen(text.splitlines())) for text in narrow(old, new, _MARGIN)]
        for source in self.sources:
            old_ids, new_ids = (
                [token for line in lines for token in source.encoder.ids(line)]
                for lines in screened
            )
            same = 0
            for one, other in zip(old_ids, new_ids, strict=False):
                if one != other:
                    break
                same += 1
            self._count(source, old_ids, same, -1)
            self._count(source, new_ids, same, 1)

    def _count_in_steps(self, lines: Counter[str], by: int) -> Iterator[bool]:
        for source in self.sources:
            ids: list[int] = []
            for line in lines.elements():
                ids += source.encoder.ids(line)
                if len(ids) > _TOKENS_AT_ONCE:
                    yield True
                    self._count(source, ids, 0, by)
                    ids = []
                yield True
            self._count(source, ids, 0, by)

    def _count(self, source: DocumentSource, ids: list[int], first: int, by: int) -> None:
        if first < len(ids):
            self.version += 1
            source.count(phrases_of(ids, first), np.full(len(ids) - first, by, np.float32))


def _screened(lines: Sequence[str]) -> Generator[bool, None, Counter[str]]:
    screened: Counter[str] = Counter()
    for line in screen(lines):
        screened[line] += 1
        yield True
    return screened
