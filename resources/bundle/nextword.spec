# PyInstaller's recipe for dist/nextword/: the window and the command line in one folder.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import contents
from nextword_desktop.storage import credits

here = Path(SPECPATH)
root = here.parent.parent
data = [(root / "models", "models")]
data += [(path, f"resources/{path.name}") for path in here.parent.glob("*/") if path != here]
for package in ("chardet", "vaderSentiment", "wordcloud"):
    data += collect_data_files(package)
options = {
    "pathex": [root],
    "datas": data,
    "excludes": contents.excluded_modules(),
    # miniaudio's compiled part imports cffi's.
    "hiddenimports": [*collect_submodules("chardet"), "_cffi_backend"],
    "hooksconfig": {"matplotlib": {"backends": ["svg"]}},
    # It finds its word list beside its own source.
    "module_collection_mode": {"vaderSentiment": "py"},
}

icon = None
if sys.platform == "win32":
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    icon = str(Path(workpath, "nextword.png"))
    reader = QImageReader(str(root / "resources" / "icons" / "nextword.svg"))
    reader.setScaledSize(QSize(256, 256))
    reader.read().save(icon)

programs, files, modules = [], [], []
for name, script, console in (
    ("nextword", here / "window.py", False),
    ("nextword-cli", root / "nextword_desktop" / "cli" / "__main__.py", True),
):
    analysis = Analysis([script], **options)
    code = PYZ(analysis.pure), analysis.scripts
    programs.append(EXE(*code, name=name, console=console, icon=icon, exclude_binaries=True))
    files += analysis.binaries + analysis.datas
    modules += analysis.pure

files = contents.trim(sorted(set(files)))
for package in contents.carried_packages(files + modules):
    credit = credits.package_credit(package)
    path = Path(workpath, f"{package.name}_{package.version}.txt")
    path.write_text(credit.text, "utf-8")
    files.append((str(Path("resources", "licences", "packages", path.name)), str(path), "DATA"))
COLLECT(*programs, files, name="nextword")
