"""nextword-cli voice: install, inspect or remove the English voice."""

import argparse
import sys
from pathlib import Path

from nextword_desktop.cli.progress_options import add_progress_options, progress_from
from nextword_desktop.speech import installed
from nextword_desktop.speech.installed import RELEASE
from nextword_desktop.storage.paths import user_folder

HOW_TO_INSTALL = "To get it, run: nextword-cli voice install"


def register(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser("voice", help="manage the English voice", description=__doc__)
    add_action = parser.add_subparsers(required=True, metavar="ACTION").add_parser
    add_action("status", help="say whether it is there, and check it").set_defaults(run=status)
    add_action("remove", help="delete the download").set_defaults(run=remove)
    installing = add_action("install", help=f"download it ({RELEASE.download_mb} MB)")
    installing.add_argument(
        "--from",
        dest="folder",
        type=Path,
        metavar="DIR",
        help=f"has {' and '.join(RELEASE.hashes)}",
    )
    add_progress_options(installing)
    installing.set_defaults(run=install)


def install(options: argparse.Namespace) -> None:
    from nextword_desktop.speech.installing import INSTALLER  # Its libraries are slow to load.

    target = installed.users_folder(user_folder())
    with progress_from(options) as progress:
        if options.folder:
            INSTALLER.install_from(options.folder, [RELEASE], target, progress.update)
        else:
            INSTALLER.install(RELEASE, target, progress.update)
    print(_describe(target), file=sys.stderr)


def status(_options: argparse.Namespace) -> None:
    folder = installed.find(user_folder())
    print(_describe(folder) if folder else f"The English voice is not installed. {HOW_TO_INSTALL}")


def remove(_options: argparse.Namespace) -> None:
    from nextword_desktop.speech.installing import INSTALLER

    removed = INSTALLER.remove(installed.users_folder(user_folder()))
    print("The voice is removed." if removed else "No voice had been downloaded.")


def _describe(folder: Path) -> str:
    voice = installed.Installed.open(folder)
    return f"{voice.name} is installed in {folder} ({voice.size() / 1e6:.0f} MB)."
