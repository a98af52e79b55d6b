"""nextword-cli neural: install, inspect or remove the neural model for English."""

import argparse
import json
import sys
from pathlib import Path

from nextword_desktop.cli.progress_options import add_progress_options, progress_from
from nextword_desktop.errors import NextwordError
from nextword_desktop.neural import installed, sizes
from nextword_desktop.neural.releases import DEFAULT, RELEASES
from nextword_desktop.storage.paths import user_folder


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("neural", help="manage the neural model", description=__doc__)
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    installing = actions.add_parser("install", help="download it, and convert it")
    listed = ", ".join(f"{size} is {each.download_mb} MB" for size, each in RELEASES.items())
    origin = installing.add_mutually_exclusive_group().add_argument
    origin("--size", type=str.upper, choices=RELEASES, default=DEFAULT, help=listed)
    origin("--from", dest="folder", type=Path, metavar="DIR", help="use files that you have")
    add_progress_options(installing)
    installing.set_defaults(run=install)
    advice = actions.add_parser("recommend", help="test this computer, and name the best size")
    advice.add_argument(
        "--seconds-a-key", type=float, default=0.2, metavar="S", help="your pace (default: 0.2)"
    )
    advice.add_argument("--json", action="store_true", help='print {"size": ..., "installed": ...}')
    advice.set_defaults(run=recommend)
    actions.add_parser("status", help="say which is there, and check it").set_defaults(run=status)
    actions.add_parser("remove", help="delete the downloaded one").set_defaults(run=remove)


def install(options: argparse.Namespace) -> None:
    # Imported here, so that `predict` does not pay for its libraries.
    from nextword_desktop.neural import installing

    target = installed.users_folder(user_folder())
    with progress_from(options) as progress:
        if options.folder:
            releases = list(RELEASES.values())
            model = installing.install_from(options.folder, releases, target, progress.update)
        else:
            model = installing.install(RELEASES[options.size], target, progress.update)
    print(_describe(model), file=sys.stderr)


def recommend(options: argparse.Namespace) -> None:
    from nextword_desktop.neural import speed

    if not options.seconds_a_key > 0:
        raise NextwordError(f"--seconds-a-key must be more than 0, not {options.seconds_a_key}.")
    seconds = speed.measure()
    size = sizes.recommended(seconds, options.seconds_a_key)
    if options.json:
        folder = installed.find(user_folder())
        name = folder and installed.Installed.open(folder).name
        present = next((each for each, release in RELEASES.items() if release.name == name), "")
        print(json.dumps({"size": size, "installed": present}))
        return
    for release in RELEASES.values():
        print(
            f"{release.name} needs {release.memory_mb:,} MB of memory,"
            f" and about {1000 * seconds * release.installed_mb:,.0f} ms for an answer."
        )
    print(
        f"This computer has {sizes.memory_mb():,} MB, and at your pace you can wait"
        f" {1000 * sizes.wait_for(options.seconds_a_key):.0f} ms."
        f"\nTo get the best size for both, run: nextword-cli neural install --size {size}"
    )


def status(_options: argparse.Namespace) -> None:
    folder = installed.find(user_folder())
    if folder is None:
        print("No neural model is installed. To get one, run: nextword-cli neural install")
        return
    model = installed.Installed.open(folder)
    model.verify()
    print(_describe(model))


def remove(_options: argparse.Namespace) -> None:
    from nextword_desktop.neural import installing

    removed = installing.remove(installed.users_folder(user_folder()))
    print("The neural model is removed." if removed else "No neural model had been downloaded.")


def _describe(model: installed.Installed) -> str:
    return f"{model.name} is installed in {model.folder} ({model.size() / 1e6:.0f} MB)."
