"""Starts the bundle's window."""

import os

from PySide6.QtCore import QCoreApplication

from nextword_desktop.ui.app import main

# PyInstaller also writes this into a qt.conf, but there a comma in the path cuts it short.
QCoreApplication.addLibraryPath(os.environ.pop("QT_PLUGIN_PATH"))

# PyInstaller points these at the bundle. By now they have done their job, and a browser or any
# other program that the window starts would load the bundle's libraries in place of its own.
for name in ("LD_LIBRARY_PATH", "QML2_IMPORT_PATH"):
    os.environ.pop(name, None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

main()
