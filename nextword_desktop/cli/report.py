"""nextword-cli report: one HTML page about some text, or about a model."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from nextword_desktop.cli.input_options import add_input_options, selection_from
from nextword_desktop.cli.progress_options import add_progress_options, progress_from
from nextword_desktop.errors import NextwordError

if TYPE_CHECKING:
    from nextword_desktop.training.progress import Progress


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("report", help="describe text or a model", description=__doc__)
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="text files, folders and archives, or one model (.nwm)",
    )
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the page to write")
    add("--csv", type=Path, metavar="DIR", help="also write each table into this folder")
    add("--json", type=Path, metavar="FILE", help="also write all tables into this file")
    add(
        "--word",
        action="append",
        default=[],
        help="graph this word's neighbours; may be repeated (default: the commonest words)",
    )
    add("--sentiment", type=Path, metavar="FILE", help="words and scores to use in place of VADER")
    add("--no-filter", action="store_true", help="show slurs and swearing too")
    add_progress_options(parser)
    add_input_options(parser, "all")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    with progress_from(options) as progress:
        _write(options, progress)
    print(f"Wrote {options.output}.", file=sys.stderr)


def _write(options: argparse.Namespace, progress: Progress) -> None:
    # Imported here, so that `predict` does not pay for them.
    from nextword_desktop.analysis.report import corpus_report, model_report
    from nextword_desktop.analysis.report.page import DRAWING, Outputs
    from nextword_desktop.training.sources import find_sources

    selection = selection_from(options)
    report_options = corpus_report.ReportOptions(
        list(map(_one_word, options.word)), options.no_filter, options.sentiment
    )
    outputs = Outputs(options.output, options.json, options.csv)
    if not any(map(model_report.is_model, options.inputs)):
        sources = find_sources(options.inputs, options.language, options.senders or ())
        inputs = [*(source.path for source in sources), *filter(None, [options.sentiment])]
        outputs.check(inputs, corpus_report.TABLES)
        report = corpus_report.corpus_report(sources, selection, report_options, progress)
    elif len(options.inputs) > 1:
        raise NextwordError("A report is about some text or about one model. Name the model alone.")
    elif options.sentiment or not selection.keeps_everything:
        raise NextwordError("A model holds no text to sample, to clean or to score for sentiment.")
    else:
        outputs.check(options.inputs, model_report.TABLES)
        report = model_report.model_report(options.inputs[0], report_options, progress)
    outputs.write(report)
    progress.update(DRAWING, 1)


def _one_word(text: str) -> str:
    from nextword_desktop.text import folding
    from nextword_desktop.text.tokenizer import Tokenizer, is_word

    tokens = Tokenizer().tokens(text)[1:]
    if len(tokens) != 1 or not is_word(tokens[0]):
        raise NextwordError(f"--word takes one word, without hyphens or digits, not “{text}”.")
    return folding.spelling(tokens[0])
