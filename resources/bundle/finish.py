"""Turns PyInstaller's dist/nextword/ into what users get, and packs it."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from nextword_desktop import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUNDLE = ROOT / "dist" / "nextword"
INTERNAL = BUNDLE / "_internal"
# Their makers have patched these, which `strip` can break. Qt must also stay as it is published.
_UNSTRIPPED = ("numpy", "PIL", "pillow", "PySide6", "shiboken6")


def files():
    return [path for path in BUNDLE.rglob("*") if path.is_file() and not path.is_symlink()]


def add_linux_parts():
    shutil.copy(HERE / "install.sh", BUNDLE)
    shutil.copy(HERE / "nextword.desktop", INTERNAL)
    libraries = [
        path
        for path in files()
        if ".so" in path.suffixes
        and not path.relative_to(INTERNAL).parts[0].startswith(_UNSTRIPPED)
    ]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def tidy():
    """Any user can read it, whatever the builder's umask, and no link leads to what was trimmed."""
    for path in [BUNDLE, *BUNDLE.rglob("*")]:
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
        elif not path.exists():
            path.unlink()


def pack(name):
    if sys.platform == "win32":
        return Path(shutil.make_archive(BUNDLE.with_name(name), "zip", BUNDLE.parent, BUNDLE.name))
    path = BUNDLE.with_name(f"{name}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(BUNDLE, BUNDLE.name, filter=_without_owner)
    return path


def _without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(downloads=""):
    """`downloads` is a data folder with the neural model and the voice, for a full bundle."""
    shutil.copy(ROOT / "LICENSE", BUNDLE)
    if sys.platform == "linux":
        add_linux_parts()
    for model in ("neural", "voice") if downloads else ():
        shutil.copytree(Path(downloads, model), INTERNAL / "models" / model)
    tidy()
    name = f"nextword-{__version__}-{platform.system()}-{platform.machine()}".lower()
    archive = pack(name if downloads else f"{name}-small")
    print(f"{BUNDLE}: {sum(path.stat().st_size for path in files()) / 1e6:.0f} MB")
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
