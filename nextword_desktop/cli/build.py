"""nextword-cli build: a model from text files, or from a recipe."""

import argparse
import dataclasses
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nextword_desktop.cli.input_options import add_input_options, selection_from
from nextword_desktop.cli.progress_options import add_progress_options, progress_from
from nextword_desktop.errors import NextwordError

if TYPE_CHECKING:
    from nextword_desktop.training.recipe import Recipe

_SMOOTHINGS = ("kneser-ney", "stupid-backoff", "katz", "add-one")


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("build", help="build a model", description=__doc__)
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="text files, folders, .gz, .xz, .bz2 or .zip; with --recipe, its sources' folder",
    )
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the model to write")
    add("--recipe", type=Path, metavar="FILE", help="take sources and settings from a TOML file")
    add_input_options(parser, "train")
    # So that a recipe's language holds unless another is named.
    parser.set_defaults(run=run, language=None)

    method = parser.add_argument_group("the method")
    add = method.add_argument
    add("--order", type=int, metavar="N", help="longest n-gram, 1 to 5 (default 4)")
    add("--smoothing", choices=_SMOOTHINGS, help="default kneser-ney")
    add("--backoff-factor", type=float, metavar="F", help="for stupid-backoff (default 0.4)")
    add = method.add_mutually_exclusive_group().add_argument
    add("--weights", nargs="+", type=float, default=[], metavar="W", help="one for each source")
    add("--fit", nargs="+", type=Path, default=[], metavar="FILE", help="fit weights to this text")

    add = parser.add_argument_group("what to keep").add_argument
    add("--vocabulary-size", type=int, metavar="N", help="the N commonest words")
    add(
        "--vocabulary-coverage",
        type=float,
        metavar="SHARE",
        help="the commonest words that make up this share of the text, such as 0.9",
    )
    add(
        "--min-word-count",
        type=int,
        metavar="N",
        help="leave out rarer words (default: unknown ones used once)",
    )
    add(
        "--prune",
        nargs="+",
        type=int,
        metavar="N",
        help="drop what is used N times or less: one N for words, one for pairs and so on",
    )
    add(
        "--ngram-coverage",
        type=float,
        metavar="SHARE",
        help="the commonest n-grams of each order that make up this share of their uses",
    )
    add("--top-k", type=int, metavar="K", help="the K likeliest words after each context")
    add("--max-mb", type=float, metavar="MB", help="prune to this size (default 40)")

    add = parser.add_argument_group("running").add_argument
    add("--workers", type=int, metavar="N", help="how many cores to use (default all)")
    add("--memory-mb", type=int, metavar="MB", help="over all processes (default 2048)")
    add("--spill-folder", type=Path, metavar="DIR", help="for working data (default the output's)")
    add_progress_options(parser)


def run(options: argparse.Namespace) -> None:
    # Imported here, so that `predict` does not pay for them.
    from nextword_desktop.storage.readers.senders import SendersError
    from nextword_desktop.training.build import build
    from nextword_desktop.training.resources import Resources

    recipe = _recipe(options)
    options.language = recipe.language
    try:
        with progress_from(options) as progress:
            metadata = build(
                recipe,
                options.output,
                options.fit,
                progress,
                selection=selection_from(options),
                resources=Resources(**_given(options, Resources)),
                weights=options.weights,
            )
    except SendersError as error:
        if options.progress_json:  # So that the program that reads it can ask its user.
            print(json.dumps({"senders": error.senders}))
        raise
    if options.fit and not options.progress_json:
        print("[sources]")
        for source in metadata["sources"]:
            print(f'"{source["name"]}" = {source["weight"]}')
    print(
        f"Wrote {options.output}: {sum(metadata['ngrams']):,} n-grams,"
        f" {options.output.stat().st_size / 1e6:.2f} MB.",
        file=sys.stderr,
    )


def _recipe(options: argparse.Namespace) -> Recipe:
    from nextword_desktop.training.recipe import Recipe, Source, read_recipe

    if not options.recipe:
        recipe = Recipe(tuple(map(Source, options.inputs)))
    elif len(options.inputs) == 1 and options.inputs[0].is_dir():
        recipe = read_recipe(options.recipe, options.inputs[0])
    else:
        raise NextwordError("With --recipe, name one folder: the one that holds its sources.")
    recipe = dataclasses.replace(recipe, **_given(options, Recipe))
    if options.backoff_factor is not None and recipe.smoothing != "stupid-backoff":
        raise NextwordError("--backoff-factor is for --smoothing stupid-backoff only.")
    return recipe


def _given(options: argparse.Namespace, settings: Any) -> dict[str, Any]:
    """The options that were used, among the fields of a dataclass."""
    names = (field.name for field in dataclasses.fields(settings))
    return {name: value for name in names if (value := vars(options).get(name)) is not None}
