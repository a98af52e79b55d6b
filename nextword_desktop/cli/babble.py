"""nextword-cli babble: random sentences from a model, the same ones for the same seed."""

import argparse

from nextword_desktop.cli.evaluate import named_models
from nextword_desktop.cli.input_options import language_code
from nextword_desktop.errors import NextwordError


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("babble", help="write random text", description=__doc__)
    add = parser.add_argument
    add("opening", nargs="?", default="", metavar="TEXT", help="words to begin each sentence with")
    add("--model", metavar="FILE", help="a model of your own")
    add("--language", type=language_code, default="en", metavar="L", help="en, de, fi or ru")
    add("--sentences", type=int, default=10, metavar="N", help="how many, one a line (default 10)")
    add("--seed", type=int, default=0, metavar="N", help="another gives other text (default 0)")
    add(
        "--temperature",
        type=float,
        default=1.0,
        metavar="T",
        help="below 1 favours likely words, above 1 rare ones (default 1)",
    )
    add("--no-filter", action="store_true", help="write slurs and swearing too")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    # Imported here, so that `predict` does not pay for them.
    from nextword_desktop.analysis.babble import Babbler
    from nextword_desktop.model.ngrams import NgramModel

    if options.sentences < 1:
        raise NextwordError(f"--sentences must be 1 or more, not {options.sentences}.")
    ((_, path),) = named_models([options.model] if options.model else [], options.language)
    babbler = Babbler(
        NgramModel(path),
        options.seed,
        temperature=options.temperature,
        filter_profanity=not options.no_filter,
    )
    for _ in range(options.sentences):
        print(babbler.sentence(options.opening))
