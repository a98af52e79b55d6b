# shellcheck shell=sh
# Shared by the scripts beside it, which set $root: makes .venv and installs what is missing.

case $(uname) in
MINGW* | MSYS*) programs=Scripts ;;
*) programs=bin ;;
esac
venv=${root:?}/.venv
bin=$venv/$programs

# Each library that Qt loads, and the Debian or Ubuntu package that has it.
qt_libraries="
libEGL.so.1:libegl1 libGL.so.1:libgl1 libglib-2.0.so.0:libglib2.0-0 libdbus-1.so.3:libdbus-1-3
libxkbcommon.so.0:libxkbcommon0 libxkbcommon-x11.so.0:libxkbcommon-x11-0 libX11.so.6:libx11-6
libX11-xcb.so.1:libx11-xcb1 libfontconfig.so.1:libfontconfig1 libfreetype.so.6:libfreetype6
libxcb-cursor.so.0:libxcb-cursor0 libxcb-icccm.so.4:libxcb-icccm4 libxcb-image.so.0:libxcb-image0
libxcb-keysyms.so.1:libxcb-keysyms1 libxcb-randr.so.0:libxcb-randr0 libxcb-render.so.0:libxcb-render0
libxcb-render-util.so.0:libxcb-render-util0 libxcb-shape.so.0:libxcb-shape0 libxcb-shm.so.0:libxcb-shm0
libxcb-sync.so.1:libxcb-sync1 libxcb-util.so.1:libxcb-util1 libxcb-xfixes.so.0:libxcb-xfixes0
libxcb-xkb.so.1:libxcb-xkb1 libwayland-client.so.0:libwayland-client0
libwayland-cursor.so.0:libwayland-cursor0
"

say() { printf 'nextword: %s\n' "$*" >&2; }

# ONNX Runtime has no build for a later one yet.
version=$(cat "$root/.python-version")

is_right_python() {
    [ "$("$1" -c 'import sys; print(*sys.version_info[:2], sep=".")' 2>/dev/null)" = "$version" ]
}

find_python() {
    for python in ${PYTHON:+"$PYTHON"} "python$version" python3 python; do
        is_right_python "$python" && return
    done
    say "Python $version is needed. Install it, or set PYTHON to its path."
    exit 1
}

# missing_packages [COMMAND:PACKAGE...] prints NAME:PACKAGE for each thing that this system lacks.
missing_packages() {
    [ "$(uname)" = Linux ] || return 0
    # shellcheck disable=SC2086
    "$python" - $qt_libraries <<'END'
import ctypes, importlib.util, pathlib, sys
for pair in sys.argv[1:]:
    try:
        ctypes.CDLL(pair.split(":")[0])
    except OSError:
        print(pair)
if not any(pathlib.Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
    print("fonts:fonts-dejavu-core")
if not importlib.util.find_spec("ensurepip"):
    print("venv:python%d.%d-venv" % sys.version_info[:2])
END
    for pair; do
        command -v "${pair%:*}" >/dev/null || echo "$pair"
    done
}

install_system_packages() {
    missing=$(missing_packages "$@")
    [ -n "$missing" ] || return 0
    if [ ! -f /etc/debian_version ]; then
        say "Please install these with your package manager: $(echo "$missing" | cut -d: -f1 | tr '\n' ' ')"
        return 1
    fi
    packages=$(echo "$missing" | cut -d: -f2 | tr '\n' ' ')
    say "Installing missing system packages with apt-get: $packages"
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages >&2 &&
        return
    say "That failed. As root, run: apt-get install $packages"
    return 1
}

# pip_install PYTHON ARGUMENT... runs in $root.
pip_install() {
    interpreter=$1
    shift
    "$interpreter" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt "$@" >&2
}

# set_up NAME EXTRAS [COMMAND:PACKAGE...] does nothing if it has been done since the pins changed.
set_up() {
    stamp=$venv/set-up-for-$1
    extras=$2
    shift 2
    state="$root $version $(cat "$root/pyproject.toml" "$root/constraints.txt" "$root/scripts/setup.sh" | cksum)"
    [ -x "$bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$state" ] && return

    find_python
    # Go on without them: Qt needs only some, and the next start looks again.
    complete=yes
    install_system_packages "$@" || complete=
    say "Installing the Python packages into $venv"
    is_right_python "$bin/python" && "$bin/python" -m pip --version >/dev/null 2>&1 ||
        "$python" -m venv --clear "$venv"
    (cd "$root" && pip_install "$bin/python" --editable ".$extras")
    [ -z "$complete" ] || echo "$state" >"$stamp"
}
