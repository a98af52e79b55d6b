"""The report on a corpus."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.analysis.report import sentiment, words
from nextword_desktop.analysis.report.coverage import Coverage, CoverageRow, CurveRow
from nextword_desktop.analysis.report.examples import ExampleRow, examples
from nextword_desktop.analysis.report.page import DRAWING, Report
from nextword_desktop.analysis.report.phrases import PhraseRow, Phrases, parts
from nextword_desktop.analysis.report.scan import Corpus, Input, Text, read
from nextword_desktop.analysis.report.tables import Table
from nextword_desktop.errors import NextwordError
from nextword_desktop.model.shipped import unknown_words
from nextword_desktop.storage import paths
from nextword_desktop.text.tokenizer import Tokenizer
from nextword_desktop.training.corpus import READING, likely_characters
from nextword_desktop.training.foreign import is_foreign
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource

_JUDGING, _COUNTING, _SCORING = "Sorting words", "Counting phrases", "Scoring sentences"
# Less text is read sooner than processes start.
_PARALLEL_CHARACTERS = 20_000_000
_CHARTED_SOURCES = 12
_QUOTED_SOURCES = 6
_SCORED_SENTENCES = 18_000
_LEAST_SCORED_SENTENCES = 100
_SUFFIXES = re.compile(r"(?<=.)(?:\.txt)?(?:\.gz|\.xz|\.bz2)?$", re.I)


@dataclass(frozen=True)
class ReportOptions:
    graphed_words: Sequence[str] = ()
    show_profanity: bool = False
    scores_file: Path | None = None


class SourceRow(NamedTuple):
    source: str
    bytes_on_disk: int
    lines: int
    characters: int
    words: int
    distinct_words: int
    longest_line: int
    words_per_line: float
    foreign_share: float
    cover_50: int
    cover_90: int


class ForeignRow(NamedTuple):
    word: str
    uses: int


TABLES = {
    "overall": SourceRow,
    "sources": SourceRow,
    "phrases": PhraseRow,
    "stems": words.StemRow,
    "coverage": CoverageRow,
    "coverage_curves": CurveRow,
    "distinctive_words": words.DistinctiveRow,
    "sentiment": sentiment.SentimentRow,
    "neighbours": words.NeighbourRow,
    "foreign_words": ForeignRow,
    "examples": ExampleRow,
}


def corpus_report(
    sources: Sequence[TextSource], selection: Selection, options: ReportOptions, progress: Progress
) -> Report:
    language = selection.cleaning.language
    tokenizer = Tokenizer(paths.profile(language).abbreviations)
    scorer = sentiment.scorer_for(language, options.scores_file, tokenizer)
    most_scored = max(_SCORED_SENTENCES // len(sources), _LEAST_SCORED_SENTENCES)
    named = dict(zip(_short_names(sources), sources, strict=True))
    corpus = _read(named, selection, tokenizer, most_scored if scorer else 0, progress)
    _check_for_words(corpus, sources, selection)
    texts = [text for text in corpus.texts if text.total]

    kinds = words.kinds_of(corpus.spellings, language, show_profanity=options.show_profanity)
    hidden_uses = int(corpus.counts[kinds == words.HIDDEN].sum())
    once = [corpus.spellings[word] for word in np.flatnonzero(corpus.counts == 1).tolist()]
    shown = set(compress(corpus.spellings, corpus.counts)) - unknown_words(once)
    kinds[[word not in shown for word in corpus.spellings]] = words.HIDDEN
    foreign = np.array(
        [is_foreign(word, language) for word in progress(corpus.spellings, _JUDGING)]
    )
    phrases = Phrases(corpus, kinds)
    for part in progress(parts(corpus), _COUNTING):
        phrases.count(part)
    scores = {
        text.name: sentiment.sentence_scores(text.sample, tokenizer, scorer, most_scored)
        for text in progress(texts, _SCORING)
        if scorer
    }

    progress.update(DRAWING, 0)
    charted, quoted = _largest(texts, _CHARTED_SOURCES), _largest(texts, _QUOTED_SOURCES)
    graphed = words.graphed_words(options.graphed_words, corpus.spellings, kinds, corpus.counts)
    rows = {
        "overall": [_source_row(_together(corpus), foreign)],
        "sources": [_source_row(text, foreign) for text in corpus.texts],
        "phrases": phrases.commonest(),
        "stems": words.commonest_stems(corpus, kinds, language, 50),
        "coverage": [each.row(length) for length, each in phrases.coverage.items()],
        "coverage_curves": [
            row for length, each in phrases.coverage.items() for row in each.curve(length)
        ],
        "distinctive_words": words.distinctive_words(corpus, kinds, 10),
        "sentiment": [sentiment.summary(*scored, scorer) for scored in scores.items() if scorer],
        "neighbours": [
            row
            for word in graphed.values()
            if word
            for row in words.neighbours(corpus, kinds, word)
        ],
        "foreign_words": _commonest_foreign(corpus, foreign & (kinds == words.CONTENT)),
        "examples": [
            row
            for name in quoted
            for row in examples(
                replace(named[name], name=name),
                selection,
                tokenizer,
                shown,
                show_profanity=options.show_profanity,
            )
        ],
    }
    facts = {
        "language": language,
        "selection": selection,
        "options": options,
        "charted": list(charted),
        "graphed": graphed,
        "line_lengths": {name: text.words_per_line for name, text in charted.items()},
        "scorer": scorer,
        "scores": {name: scores[name] for name in charted if scorer},
        "most_scored": most_scored,
        "scores_are_sampled": any(len(each) == most_scored for each in scores.values()),
        "stemmed_words": words.STEMMED_WORDS,
        "stop_share": corpus.counts[kinds == words.STOP].sum() / corpus.counts.sum(),
        "hidden_uses": hidden_uses,
        "used_once": len(once),
    }
    return Report("corpus.html", {name: Table(TABLES[name], rows[name]) for name in TABLES}, facts)


def _read(
    named: Mapping[str, TextSource],
    selection: Selection,
    tokenizer: Tokenizer,
    sample_size: int,
    progress: Progress,
) -> Corpus:
    total = sum(map(likely_characters, named.values()))
    size = total / 14e6
    # In rough seconds.
    progress.plan(
        {
            READING: size**0.8,
            _JUDGING: size**0.5,
            _COUNTING: size / 2,
            _SCORING: min(size, 1),
            DRAWING: 3,
        }
    )
    progress.update(READING, 0)

    def blocks(source: TextSource, before: int) -> Iterator[str]:
        seen = 0
        for block in selection.blocks(source):
            yield block
            seen = min(seen + len(block), likely_characters(source))
            progress.update(READING, (before + seen) / total)

    starts = accumulate(map(likely_characters, named.values()), initial=0)
    inputs = [Input(name, each.size, blocks(each, next(starts))) for name, each in named.items()]
    return read(
        inputs, tokenizer, sample_size, selection.seed, parallel=total > _PARALLEL_CHARACTERS
    )


def _short_names(sources: Sequence[TextSource]) -> list[str]:
    """Without ".txt.gz" and the like, unless that is all that tells two sources apart."""
    short = [_SUFFIXES.sub("", source.name) for source in sources]
    for names in (short, [source.name for source in sources]):
        if len(set(names)) == len(names):
            return names
    return [f"{source.name} ({number})" for number, source in enumerate(sources, 1)]


def _check_for_words(corpus: Corpus, sources: Sequence[TextSource], selection: Selection) -> None:
    for text, source in zip(corpus.texts, sources, strict=True):
        if selection.keeps_everything and source.required and not text.total:
            raise NextwordError(f"{source} has no words in it.")
    if not corpus.counts.any():
        raise NextwordError("No words are left after sampling and cleaning. Keep more of the text.")


def _largest(texts: Sequence[Text], count: int) -> dict[str, Text]:
    """In the order of the sources."""
    places = words.highest(np.array([text.total for text in texts]), count)
    return {texts[place].name: texts[place] for place in sorted(places)}


def _together(corpus: Corpus) -> Text:
    texts, used = corpus.texts, np.flatnonzero(corpus.counts).astype(np.int32)
    return Text(
        name="All sources",
        size=sum(text.size for text in texts),
        characters=sum(text.characters for text in texts),
        longest_line=max(text.longest_line for text in texts),
        words_per_line=np.concatenate([text.words_per_line for text in texts]),
        words=used,
        counts=corpus.counts[used],
        sample=[],
    )


def _source_row(text: Text, foreign: NDArray[np.bool_]) -> SourceRow:
    lines, coverage = len(text.words_per_line), Coverage(text.counts)
    return SourceRow(
        source=text.name,
        bytes_on_disk=text.size,
        lines=lines,
        characters=text.characters,
        words=text.total,
        distinct_words=len(text.words),
        longest_line=text.longest_line,
        words_per_line=text.total / max(lines, 1),
        foreign_share=int(text.counts[foreign[text.words]].sum()) / max(text.total, 1),
        cover_50=coverage.needed_for(50),
        cover_90=coverage.needed_for(90),
    )


def _commonest_foreign(corpus: Corpus, shown: NDArray[np.bool_]) -> Iterator[ForeignRow]:
    for word in words.highest(corpus.counts * shown, 20):
        yield ForeignRow(corpus.spellings[word], corpus.counts.item(word))
