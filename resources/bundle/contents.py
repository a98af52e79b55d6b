"""What a bundle carries, out of all that PyInstaller finds."""

import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports

from nextword_desktop.storage import credits

PACKAGES = Path(sysconfig.get_path("platlib")).resolve()

# These two are under the GPL, or link to it.
_GPL_MODULES = "readline dbm"
_UNUSED_MODULES = """
    curses distutils doctest ensurepip lib2to3 pdb pydoc pydoc_data test tkinter
    venv xmlrpc
    hf_xet requests urllib3 charset_normalizer certifi tzdata cffi pycparser
    PySide6.QtDBus PySide6.QtNetwork PySide6.QtOpenGL PySide6.QtTest
    numpy.f2py numpy.testing numpy.distutils
    onnx.backend onnx.reference onnxruntime.quantization onnxruntime.tools onnxruntime.transformers
    lxml.html lxml.isoschematron lxml.objectify
    fontTools.subset fontTools.ttLib fontTools.varLib
    PIL._avif PIL._imagingcms PIL._imagingtk PIL._webp PIL.ImageQt PIL.ImageTk
    matplotlib.backends.backend_pdf matplotlib.backends.backend_pgf matplotlib.backends.backend_ps
    matplotlib.backends.backend_webagg matplotlib.backends.qt_compat matplotlib.testing
"""
_UNUSED_FILES = re.compile(
    r"""
    /translations/ | \.pyi$ | /py\.typed$ | \.(h|hpp|pyx|pxd|pxi|proto)$
    | ^matplotlib/mpl-data/(images|sample_data|plot_directive|stylelib|fonts/(afm|pdfcorefonts))/
    | ^matplotlib/mpl-data/fonts/ttf/(?!DejaVuSans\.ttf|LastResort)
    | ^wordcloud/.*\.ttf$
    """,
    re.VERBOSE,
)
# Nothing loads these by name, so they are of use only if something links to them.
_QT_LIBRARY = re.compile(r"(?:lib)?qt6?([a-z0-9]+)(\.so[.\d]*|\.dll)?$")
_LINKED_ONLY = re.compile(rf"^{_QT_LIBRARY.pattern}|^(lib)?onnxruntime\.|^opengl32sw\.")
# These are under the LGPL. Others, such as the virtual keyboard, are under the GPL alone.
_QT_MODULES = "Core DBus Gui Network OpenGL PrintSupport Svg WaylandClient Widgets XcbQpa"
_QT_PLUGINS = re.compile(
    r"""/plugins/(
    platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\. | styles/ | printsupport/
    | (iconengines|imageformats)/(lib)?qsvg | platformthemes/libq(gtk3|xdgdesktopportal)
    | platforminputcontexts/lib(compose|ibus) | wayland-decoration-client/
    | wayland-shell-integration/libxdg-shell
    )""",
    re.VERBOSE,
)
# On Linux: what a desktop may lack, or have under another name. Fonts, graphics, the keyboard and
# the C++ runtime must be the system's own. resources/licences/Native_libraries.txt credits these.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(python3[.\d]*|ssl|crypto|sqlite3|bz2|expat|mpdec"
    r"|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
)


def excluded_modules():
    """Also all that Nextword does not require, so that development tools cannot get in."""
    required = {package.name for package in credits.required_packages()}
    owners = metadata.packages_distributions()
    strangers = [
        name for name in owners if name.isidentifier() and required.isdisjoint(owners[name])
    ]
    return [*strangers, *_GPL_MODULES.split(), *_UNUSED_MODULES.split()]


def trim(entries):
    """Of PyInstaller's (name, source, kind) entries, those that are wanted or linked to."""
    entries = [_pythons_own(*entry) for entry in entries if _is_wanted(*entry)]
    binaries = [(name, source) for name, source, kind in entries if kind in ("BINARY", "EXTENSION")]
    unused = {_key(name): source for name, source in binaries if _LINKED_ONLY.search(_key(name))}
    unused |= {_key(name): source for name, source in binaries if ".libs" in name}
    unvisited = [source for name, source in binaries if _key(name) not in unused]
    while unvisited:
        linked = {_key(name) for name, _ in get_imports(unvisited.pop())}
        unvisited += [unused.pop(name) for name in linked & unused.keys()]
    kept = [entry for entry in entries if _key(entry[0]) not in unused]
    for name, _, kind in kept:
        module = _QT_LIBRARY.match(_key(name))
        if kind == "BINARY" and module and module[1] not in _QT_MODULES.lower().split():
            sys.exit(
                f"The bundle would carry {name}. Check its licence, and list it in {__file__}."
            )
    return kept


def carried_packages(entries):
    sources = {Path(source).resolve() for _, source, _ in entries if source}
    return [
        package
        for package in metadata.distributions()
        # Its start-up code is in both programs.
        if package.name in ("pyinstaller", credits.DISTRIBUTION)
        or any(Path(file.locate()).resolve() in sources for file in package.files or [])
    ]


def _pythons_own(name, source, kind):
    """Qt may lead PyInstaller to the system's copy of a library, which is too old for Python."""
    own = Path(sys.base_prefix, "lib", name)
    return name, str(own) if kind == "BINARY" and own.is_file() else source, kind


def _is_wanted(name, source, kind):
    name = PurePath(name).as_posix()
    if name.startswith("PySide6/") and "/plugins/" in name:
        return bool(_QT_PLUGINS.search(name))
    if (
        sys.platform == "linux"
        and kind == "BINARY"
        and PACKAGES not in Path(source).resolve().parents
    ):
        return bool(_SYSTEM_LIBRARIES.match(name))
    return not _UNUSED_FILES.search(name)


def _key(name):
    return PurePath(name).name.lower()
