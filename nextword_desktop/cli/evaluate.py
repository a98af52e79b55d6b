"""nextword-cli evaluate: how well models predict a text that they were not built from."""

import argparse
import dataclasses
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nextword_desktop.cli.input_options import add_input_options, selection_from
from nextword_desktop.cli.progress_options import add_bar_option
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import paths

if TYPE_CHECKING:
    from nextword_desktop.analysis.evaluation import Result, ScanResult
    from nextword_desktop.analysis.scores import Scores

_JSON_VERSION = 1
# Beyond this, corrections bring new mistakes nearly as fast as they mend old ones.
_MOST_LATE = 0.2
_HEADINGS = (
    *("source", "model", "words", "top-1 %", "top-3 %", "savings %"),
    *("perplexity", "unknown %", "p50 ms", "p99 ms", "MB"),
)


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("evaluate", help="measure models on a text", description=__doc__)
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="FILE", help="test text: files, folders, archives")
    add(
        "--model",
        action="append",
        default=[],
        metavar="FILE",
        help="a model, or a shipped one's language; repeat it to compare (default: --language's)",
    )
    add("--neural", action="store_true", help="add the installed neural model to each model")
    add("--max-words", type=int, metavar="N", help="stop each source at the line with word N")
    add("--document", action="store_true", help="let the predictor see a source's earlier lines")
    add("--history", type=Path, metavar="FILE", help="learn this text first, in memory")
    add("--scan", action="store_true", help="count the steps of writing with one switch")
    add("--late", type=float, metavar="SHARE", help="with --scan: presses a step late, as in 0.05")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--jobs", type=int, metavar="N", help="processes to use (default: one a core)")
    add("--allow-seen", action="store_true", help="also measure text that a model was built from")
    add_bar_option(add)
    add_input_options(parser, "test")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    # The work is spread over processes, and numpy's own threads would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imported here, so that `predict` does not pay for them.
    from nextword_desktop.analysis.evaluation import Candidate, Trial, evaluate, evaluate_scan
    from nextword_desktop.analysis.overlap import refuse_seen_text
    from nextword_desktop.training.resources import Resources
    from nextword_desktop.training.sources import find_sources

    for option, value in (("--max-words", options.max_words), ("--jobs", options.jobs)):
        if value is not None and value < 1:
            raise NextwordError(f"{option} must be 1 or more, not {value}.")
    _check_scan_options(options)
    senders = options.senders or ()
    trial = Trial(
        find_sources(options.inputs, options.language, senders),
        selection_from(options),
        options.max_words,
        options.document,
        find_sources([options.history], options.language, senders) if options.history else (),
    )
    models = named_models(options.model, options.language)
    if not options.allow_seen:
        for name, path in models:
            refuse_seen_text(name, path, trial.sources, trial.selection)
    if options.scan:
        candidate = Candidate(*models[0], options.neural)
        result = evaluate_scan(candidate, trial, late=options.late or 0, progress=options.progress)
        figures = {"version": _JSON_VERSION, **dataclasses.asdict(result)}
        print(json.dumps(figures, indent=2) if options.json else scan_table(result))
        return
    results = evaluate(
        [Candidate(*named, options.neural) for named in models],
        trial,
        jobs=options.jobs or Resources().workers,
        progress=options.progress,
    )
    if options.json:
        rows = list(map(dataclasses.asdict, results))
        print(json.dumps({"version": _JSON_VERSION, "models": rows}, indent=2))
    else:
        print(table(results))


def _check_scan_options(options: argparse.Namespace) -> None:
    if options.late is not None and not options.scan:
        raise NextwordError("--late needs --scan.")
    if options.late is not None and not 0 <= options.late <= _MOST_LATE:
        raise NextwordError(f"--late must be from 0 to {_MOST_LATE}, not {options.late}.")
    if options.scan and (options.document or len(options.model) > 1):
        raise NextwordError("--scan measures one model, on lines that stand alone.")


def scan_table(result: ScanResult) -> str:
    name = result.name + (" + neural" if result.neural else "")
    rows = [
        (name, result.steps_per_character, result.presses_per_character),
        ("baseline", result.baseline_steps_per_character, result.baseline_presses_per_character),
    ]
    width = max(len(row[0]) for row in rows)
    lines = [f"{label:{width}}  {steps:17.2f}  {presses:19.2f}" for label, steps, presses in rows]
    return "\n".join([f"{'model':{width}}  steps a character  presses a character", *lines])


def named_models(given: Sequence[str], language: str) -> list[tuple[str, Path]]:
    shipped = paths.shipped_languages()
    if not given and language not in shipped:
        raise NextwordError(
            f"There is no model for {language!r}. Name one with --model,"
            f" or choose from: {', '.join(shipped)}."
        )
    return [
        (name, paths.shipped_model(name))
        if name in shipped and not (given and Path(name).is_file())
        else (name, Path(name))
        for name in given or [language]
    ]


def table(results: Sequence[Result]) -> str:
    """Each source has its models under one another."""
    several = len(results[0].sources) > 1
    columns = [[*result.sources, *([result.mean] if several else [])] for result in results]
    rows = [_HEADINGS] + [
        _cells(result, scores)
        for group in zip(*columns, strict=True)
        for result, scores in zip(results, group, strict=True)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < 2 else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )


def _cells(result: Result, scores: Scores) -> tuple[str, ...]:
    return (
        scores.name,
        result.name + (" + neural" if result.neural else ""),
        f"{scores.words:,}",
        f"{100 * scores.top1:.1f} ± {100 * scores.top1_margin:.1f}",
        f"{100 * scores.top3:.1f} ± {100 * scores.top3_margin:.1f}",
        f"{100 * scores.savings:.1f} ± {100 * scores.savings_margin:.1f}",
        f"{scores.perplexity:.1f}" if scores.perplexity else "-",
        f"{100 * scores.unknown:.1f}",
        f"{scores.p50_ms:.2f}",
        f"{scores.p99_ms:.2f}",
        f"{result.bytes / 1e6:.1f}",
    )
