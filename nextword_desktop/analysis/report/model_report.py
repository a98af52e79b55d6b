"""The report on a model, from its file alone. Forms such as "us" and "US" count as one word."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.analysis.babble import LONGEST_SENTENCE
from nextword_desktop.analysis.report import words
from nextword_desktop.analysis.report.corpus_report import ReportOptions
from nextword_desktop.analysis.report.coverage import Coverage, CoverageRow, CurveRow
from nextword_desktop.analysis.report.page import DRAWING, Report
from nextword_desktop.analysis.report.tables import Table
from nextword_desktop.model import container
from nextword_desktop.model.ngrams import KNESER_NEY, NgramModel
from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.progress import Progress

_ASKING, _SEEKING = "Asking the model", "Finding neighbours"
_ASKED_FOR_WHAT_FOLLOWS = 1000
_WRITTEN_TOKENS = 8000
_STRETCH = 512
_OPENINGS = 6
_LONGEST_OPENING = 2


class ModelRow(NamedTuple):
    file: str
    bytes_on_disk: int
    language: str
    method: str
    order: int
    distinct_words: int


class ModelSourceRow(NamedTuple):
    source: str
    words: int
    weight: float


class NgramsRow(NamedTuple):
    length: int
    ngrams: int


class LikelyRow(NamedTuple):
    stop_words: str
    word: str
    probability: float


class ContinuationRow(NamedTuple):
    context: str
    word: str
    probability: float


TABLES = {
    "model": ModelRow,
    "sources": ModelSourceRow,
    "ngrams": NgramsRow,
    "likeliest_words": LikelyRow,
    "continuations": ContinuationRow,
    "coverage": CoverageRow,
    "coverage_curves": CurveRow,
    "neighbours": words.NeighbourRow,
}


class _Words:
    """A model's probabilities by spelling. Number 0 gathers all tokens that are no words."""

    def __init__(
        self, model: NgramModel, language: str, options: ReportOptions, progress: Progress
    ) -> None:
        self._model, vocabulary = model, model.vocabulary
        numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._numbers = np.zeros(len(vocabulary), np.intp)
        forms = map(vocabulary.form, range(vocabulary.first_word, len(vocabulary)))
        self._numbers[vocabulary.first_word :] = [numbers[form.lower()] for form in forms]
        self.spellings = list(numbers)
        self.kinds = words.kinds_of(self.spellings, language, show_profanity=options.show_profanity)
        self.is_estimated = model.smoothing == KNESER_NEY and model.order > 1
        self._frequencies = (
            _own_text_frequencies(model, progress) if self.is_estimated else model.unigram
        )
        self.alone = self._by_spelling(self._frequencies)
        self.alone[0] = 0
        self.alone /= self.alone.sum() or 1

    def _by_spelling(self, probabilities: NDArray[Any]) -> NDArray[Any]:
        return np.bincount(self._numbers, probabilities / probabilities.sum())

    def _forms(self, word: int) -> NDArray[np.intp]:
        return np.flatnonzero(self._numbers == word)

    def likeliest(self) -> Iterator[LikelyRow]:
        for view, highest_kind in words.VIEWS.items():
            for word in words.highest(self.alone * (self.kinds <= highest_kind), 100):
                yield LikelyRow(view, self.spellings[word], self.alone.item(word))

    def continuations(self, opening: Sequence[int] = ()) -> Iterator[ContinuationRow]:
        """What follows the start of a sentence, and then its likeliest first words."""
        by_form = self._model.distribution([START_ID, *opening])
        shares = self._by_spelling(by_form)
        best = words.highest(shares * (self.kinds != words.HIDDEN), _OPENINGS)
        forms = [int(max(self._forms(word), key=by_form.item)) for word in best]
        written = self._model.vocabulary.form
        context = " ".join(map(written, opening))
        for word, form in zip(best, forms, strict=True):
            yield ContinuationRow(
                context[:1].upper() + context[1:], written(form), shares.item(word)
            )
        if len(opening) < _LONGEST_OPENING:
            for form in forms[: 1 if opening else 4]:
                yield from self.continuations([*opening, form])

    def neighbours(self, chosen: Sequence[int], progress: Progress) -> Iterator[words.NeighbourRow]:
        """The file looks only forwards, so what comes before a word is found by Bayes' rule."""
        model, forms = self._model, {word: self._forms(word) for word in chosen}
        before = {word: np.zeros(len(self.spellings)) for word in chosen}
        asked = words.highest(self._frequencies, _ASKED_FOR_WHAT_FOLLOWS)
        for token in progress(asked, _SEEKING):
            together = model.distribution([token]) * self._frequencies[token]
            for word in chosen:
                before[word][self._numbers[token]] += together[forms[word]].sum()
        for word in chosen:
            after = np.sum(
                [
                    model.distribution([form]) * self._frequencies[form]
                    for form in forms[word].tolist()
                ],
                axis=0,
            )
            sides = {"before": before[word] / before[word].sum(), "after": self._by_spelling(after)}
            for side, shares in sides.items():
                yield from words.side_rows(self.spellings, self.kinds, word, side, shares)


def _own_text_frequencies(model: NgramModel, progress: Progress) -> NDArray[Any]:
    """The mean of the model's predictions along a seeded text that it writes itself.

    Kneser-Ney's unigram counts a word's contexts and not its uses, and so rates "and" above "the".
    """
    random = np.random.default_rng(0)
    total = np.zeros_like(model.unigram)
    # First a stretch of ids is drawn and then one of them, which spares a running sum over all.
    stretches = np.arange(0, len(total), _STRETCH)
    context = [START_ID]

    def draw(odds: NDArray[Any]) -> int:
        sums = odds.cumsum(dtype=np.float64)
        return int(sums.searchsorted(random.random() * sums[-1], side="right"))

    for _ in progress(range(_WRITTEN_TOKENS), _ASKING):
        odds = model.distribution(context)
        total += odds
        first = _STRETCH * draw(np.add.reduceat(odds, stretches))
        token = first + draw(odds[first : first + _STRETCH])
        # A model never predicts the start of a sentence.
        ended = model.vocabulary.form(token) in (".", "!", "?") or len(context) > LONGEST_SENTENCE
        context = [START_ID] if ended else [*context, token]
    return total / _WRITTEN_TOKENS


def is_model(path: Path) -> bool:
    """By its name, or whatever its name, by its first bytes and the version's zeros after them."""
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            head = file.read(len(container.MARKER) + 4)
    except OSError:
        head = b""
    return path.suffix.lower() == ".nwm" or (head.startswith(container.MARKER) and b"\0" in head)


def model_report(path: Path, options: ReportOptions, progress: Progress) -> Report:
    model = NgramModel(path)
    progress.plan({_ASKING: 6, _SEEKING: 1, DRAWING: 1})
    metadata = model.metadata
    language = str(metadata.get("language", ""))
    try:
        about = dict(metadata.get("about") or {})
        ngrams = [
            NgramsRow(length, int(n)) for length, n in enumerate(metadata.get("ngrams", []), 1)
        ]
        sources = [
            ModelSourceRow(str(each["name"]), int(each["words"]), float(each.get("weight", 1)))
            for each in metadata.get("sources", [])
        ]
    except (LookupError, TypeError, ValueError) as error:
        raise container.damaged(path, "its description cannot be read") from error
    known = _Words(model, language, options, progress)
    coverage = Coverage(known.alone)
    graphed = words.graphed_words(options.graphed_words, known.spellings, known.kinds, known.alone)
    size, distinct = path.stat().st_size, len(known.spellings) - 1
    rows: dict[str, Iterable[Any]] = {
        "model": [ModelRow(path.name, size, language, model.smoothing, model.order, distinct)],
        "sources": sources,
        "ngrams": ngrams,
        "likeliest_words": known.likeliest(),
        "continuations": known.continuations(),
        "coverage": [coverage.row(1)],
        "coverage_curves": coverage.curve(1),
        "neighbours": known.neighbours(list(filter(None, graphed.values())), progress),
    }
    facts = {
        "language": language,
        "options": options,
        "about": about,
        "graphed": graphed,
        "is_estimated": known.is_estimated,
        "written_tokens": _WRITTEN_TOKENS,
        "asked": _ASKED_FOR_WHAT_FOLLOWS,
        "has_probabilities": model.has_perplexity,
    }
    tables = {name: Table(TABLES[name], rows[name]) for name in TABLES}
    progress.update(DRAWING, 0)
    return Report("model.html", tables, facts)
