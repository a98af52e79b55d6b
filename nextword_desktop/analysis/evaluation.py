"""Measuring models on test text, through the predictor that the window uses."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tqdm import tqdm

from nextword_desktop.analysis.scores import Scores, mean_of, scores_of
from nextword_desktop.analysis.switch_user import GridUser, SwitchUser, writable
from nextword_desktop.analysis.typist import WORDS, Tally, Typist, targets
from nextword_desktop.errors import NextwordError
from nextword_desktop.predict.predictor import Predictor
from nextword_desktop.training.processes import in_processes
from nextword_desktop.training.selection import Selection
from nextword_desktop.training.sources import TextSource

# Characters: a few seconds of typing, against a tenth of a second to open a predictor.
_BATCH = 25_000
_WORDS_WORTH_A_POOL = 4000


@dataclass(frozen=True)
class Candidate:
    name: str
    path: Path
    neural: bool = False

    def predictor(self) -> Predictor:
        predictor = Predictor(self.path, neural=self.neural)
        predictor.predict("")  # What the first call sets up is no part of the latency.
        return predictor


@dataclass(frozen=True)
class Trial:
    """What is typed, and what the predictor may know meanwhile."""

    sources: Sequence[TextSource]
    selection: Selection = Selection()  # noqa: RUF009 (it is frozen)
    max_words: int | None = None
    """For each source: whole lines from its top, until they hold this many."""
    document: bool = False
    history: Sequence[TextSource] = ()
    """Learned beforehand, line by line."""

    def lines(self, source: TextSource) -> Iterator[str]:
        words = 0
        for line in _lines(self.selection.blocks(source)):
            yield line
            if self.max_words and (words := words + len(targets(line))) >= self.max_words:
                return


@dataclass(frozen=True)
class Result:
    name: str
    smoothing: str
    order: int
    neural: bool
    bytes: int
    sources: list[Scores]
    mean: Scores


@dataclass(frozen=True)
class ScanResult:
    """The baseline is a grid of the commonest characters, without prediction."""

    name: str
    neural: bool
    late_presses: float
    characters: int
    steps_per_character: float
    presses_per_character: float
    baseline_steps_per_character: float
    baseline_presses_per_character: float


def evaluate_scan(
    candidate: Candidate, trial: Trial, *, late: float = 0.0, progress: bool = False
) -> ScanResult:
    """Each line is one message. `late` is the share of presses that come a step late."""
    predictor = candidate.predictor()
    lines = (line for source in trial.sources for line in trial.lines(source))
    messages = list(filter(None, (writable(line, predictor.languages[0].code) for line in lines)))
    if not any(map(targets, messages)):
        raise NextwordError("The text has no words that the keyboard of this language can write.")
    _learn_history(predictor, trial)
    users = SwitchUser(predictor, late), GridUser(messages, late)
    for message in tqdm(messages, desc="Scanning", unit="line", disable=not progress, leave=False):
        for user in users:
            user.write(message)
    characters = users[0].cost.characters
    counts = (count for user in users for count in (user.cost.steps, user.cost.presses))
    rates = (count / characters for count in counts)
    return ScanResult(candidate.name, candidate.neural, late, characters, *rates)


def evaluate(
    candidates: Sequence[Candidate], trial: Trial, *, jobs: int = 1, progress: bool = False
) -> list[Result]:
    """Only the latencies depend on `jobs`. Bad models and inputs are refused before any typing."""
    for candidate in candidates:
        candidate.predictor()
    words = sum(_count_words(trial, source) for source in trial.sources)
    jobs = jobs if words >= _WORDS_WORTH_A_POOL else 1
    total = words * len(candidates)
    with tqdm(total=total, desc="Typing", unit="word", disable=not progress, leave=False) as bar:
        return [_result(candidate, trial, jobs, bar.update) for candidate in candidates]


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    for block in blocks:
        yield from filter(str.strip, unicodedata.normalize("NFC", block).split("\n"))


def _learn_history(predictor: Predictor, trial: Trial) -> None:
    for source in trial.history:
        for line in _lines(source.blocks()):
            predictor.learn(line)


def _count_words(trial: Trial, source: TextSource) -> int:
    if words := sum(map(len, map(targets, trial.lines(source)))):
        return words
    where = "it" if trial.selection.keeps_everything else "the lines that were chosen"
    raise NextwordError(f"{source} has no words in {where}.")


def _result(
    candidate: Candidate, trial: Trial, jobs: int, advance: Callable[[int], object]
) -> Result:
    predictor = candidate.predictor()
    model = predictor.languages[0].model
    perplexity = model.has_perplexity and not candidate.neural
    tallies = [Tally() for _ in trial.sources]
    if trial.document or trial.history or candidate.neural:
        # Each line depends on those before it, or the network needs the cores for itself.
        _learn_history(predictor, trial)
        for tally, source in zip(tallies, trial.sources, strict=True):
            typist = Typist(predictor, document=trial.document, perplexity=perplexity)
            for line in trial.lines(source):
                advance(typist.type(line))
            tally.add(typist.tally)
    else:
        make_work = partial(partial, _type_batch, candidate, perplexity)
        with closing(in_processes(make_work, _batches(trial), jobs)) as typed:
            for number, tally in typed:
                tallies[number].add(tally)
                advance(int(tally[WORDS]))
    rows = list(map(scores_of, (source.name for source in trial.sources), tallies, strict=True))
    size = candidate.path.stat().st_size + predictor.neural_size
    return Result(
        candidate.name, model.smoothing, model.order, candidate.neural, size, rows, mean_of(rows)
    )


def _batches(trial: Trial) -> Iterator[tuple[int, list[str]]]:
    for number, source in enumerate(trial.sources):
        batch: list[str] = []
        size = 0
        for line in trial.lines(source):
            batch.append(line)
            if (size := size + len(line)) >= _BATCH:
                yield number, batch
                batch, size = [], 0
        if batch:
            yield number, batch


def _type_batch(
    candidate: Candidate, perplexity: bool, batch: tuple[int, list[str]]
) -> tuple[int, Tally]:
    # A new predictor, so that no tie is broken by what this process happened to see before.
    typist = Typist(candidate.predictor(), document=False, perplexity=perplexity)
    for line in batch[1]:
        typist.type(line)
    return batch[0], typist.tally
