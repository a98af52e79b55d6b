"""Text files to blocks of token numbers."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from nextword_desktop.text.tokenizer import Tokenizer
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.resources import Resources
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource
from nextword_desktop.training.spill import Spill, Spilled
from nextword_desktop.training.tokenizing import TokenizerPool

READING = "Reading"
# Less text is read sooner than processes start.
_PARALLEL_BYTES = 3_000_000
_USUAL_COMPRESSION = 3
# What each distinct token takes while the vocabulary is chosen.
_TOKEN_BYTES = 400


@dataclass(frozen=True)
class Corpus:
    tokens: list[str]
    """Every distinct token, as it was written. START is the first."""
    blocks: list[tuple[int, Spilled]]
    """A source's number, and indices into `tokens`. Each line begins with START."""


def read_corpus(
    sources: Sequence[TextSource],
    selection: Selection,
    tokenizer: Tokenizer,
    spill: Spill,
    resources: Resources,
    progress: Progress,
) -> Corpus:
    sizes = list(map(likely_characters, sources))
    total = sum(sizes)

    def texts() -> Iterator[tuple[int, str]]:
        before = 0
        progress.update(READING, 0)
        for number, (source, size) in enumerate(zip(sources, sizes, strict=True)):
            read = 0
            for text in selection.blocks(source):
                yield number, text
                read += len(text)
                progress.update(READING, (before + min(read, size)) / total)
            before += size

    readers = TokenizerPool(tokenizer, resources, parallel=total > _PARALLEL_BYTES)
    blocks = []
    with closing(readers.read(texts())) as streams:
        for number, stream in streams:
            blocks.append((number, spill.put(stream)))
            resources.require(len(readers.numbers) * _TOKEN_BYTES, "so many different words")
    return Corpus(list(readers.numbers), blocks)


def likely_characters(source: TextSource) -> int:
    packed = source.member or source.is_compressed
    return max(1, source.size * (_USUAL_COMPRESSION if packed else 1))
