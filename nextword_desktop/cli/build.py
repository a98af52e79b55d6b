"""nextword-cli build: a model from text files, or from a recipe."""

import argparse
import dataclasses
import sys
from pathlib import Path

from nextword_desktop.errors import NextwordError

_OVERRIDES = ("language", "order", "max_mb", "min_word_count")


def register(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("build", help="build a model", description=__doc__)
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="text files (also .gz, .xz, .bz2); with --recipe, the folder of its sources",
    )
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the model to write")
    add("--recipe", type=Path, metavar="FILE", help="take sources and settings from a TOML file")
    add("--order", type=int, metavar="N", help="longest n-gram, 2 to 5 (default 4)")
    add("--smoothing", choices=["kneser-ney"], default="kneser-ney", help="the method")
    add("--max-mb", type=float, metavar="MB", help="prune to this size (default 40)")
    add("--min-word-count", type=int, metavar="N", help="leave out rarer words (default 1)")
    add("--language", metavar="L", help="whose abbreviations to use (default en)")
    weighting = parser.add_mutually_exclusive_group().add_argument
    weighting("--weights", nargs="+", type=float, metavar="W", help="one for each source")
    weighting(
        "--fit", nargs="+", type=Path, default=[], metavar="FILE", help="fit weights to this text"
    )
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="draw progress bars on stderr",
    )
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    # Imported here, so that `predict` does not pay for them.
    from nextword_desktop.training.build import build
    from nextword_desktop.training.progress import Progress
    from nextword_desktop.training.recipe import Recipe, Source, read_recipe

    if not options.recipe:
        recipe = Recipe(tuple(map(Source, options.inputs)))
    elif len(options.inputs) == 1 and options.inputs[0].is_dir():
        recipe = read_recipe(options.recipe, options.inputs[0])
    else:
        raise NextwordError("With --recipe, name one folder: the one that holds its sources.")
    changes = {name: value for name in _OVERRIDES if (value := vars(options)[name]) is not None}
    if options.weights:
        if len(options.weights) != len(recipe.sources):
            raise NextwordError(f"--weights needs {len(recipe.sources)} numbers, one a source.")
        paths = [source.path for source in recipe.sources]
        changes["sources"] = tuple(map(Source, paths, options.weights))
    recipe = dataclasses.replace(recipe, **changes)

    metadata = build(recipe, options.output, options.fit, Progress(options.progress))
    if options.fit:
        print("[sources]")
        for source in metadata["sources"]:
            print(f'"{source["name"]}" = {source["weight"]}')
    print(
        f"Wrote {options.output}: {sum(metadata['ngrams']):,} n-grams,"
        f" {options.output.stat().st_size / 1e6:.2f} MB.",
        file=sys.stderr,
    )
