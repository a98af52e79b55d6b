# PyInstaller's recipe for dist/nextword/: the window and the command line in one folder.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

root = Path(SPECPATH).parent.parent
package = root / "nextword_desktop"
data = [
    *((root / "resources" / name, f"resources/{name}") for name in ("icons", "keyboards", "wordlists")),
    (root / "models", "models"),
    (root / "LICENSE", "."),
    *collect_data_files("chardet"),
]
# Qt's virtual keyboard is under the GPL, as is readline. The rest is merely unused.
unwanted_files = ("virtualkeyboard", "qt6quick", "qt6qml", "qt6pdf", "qpdf", "libreadline", "translations")
unwanted_modules = ["readline", "tkinter", "ssl", "PySide6.QtNetwork", "rich", "pytest", "setuptools"]

programs, files = [], []
for name, entry, console in (("nextword", "ui", False), ("nextword-cli", "cli", True)):
    analysis = Analysis(
        [package / entry / "__main__.py"],
        pathex=[root],
        datas=data,
        hiddenimports=collect_submodules("chardet"),
        excludes=unwanted_modules,
    )
    programs.append(
        EXE(PYZ(analysis.pure), analysis.scripts, name=name, console=console, exclude_binaries=True)
    )
    files += analysis.binaries + analysis.datas

wanted = [entry for entry in files if not any(part in entry[0].lower() for part in unwanted_files)]
COLLECT(*programs, wanted, name="nextword")
