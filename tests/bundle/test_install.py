"""The bundle's install.sh, with small stand-ins for the two programs."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from nextword_desktop.storage.paths import RESOURCES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it installs on Linux")
ENTRY = ".local/share/applications/nextword.desktop"


def make_bundle(folder, version):
    shutil.copytree(RESOURCES / "icons", folder / "_internal/resources/icons")
    shutil.copy(RESOURCES / "bundle/nextword.desktop", folder / "_internal")
    shutil.copy(RESOURCES / "bundle/install.sh", folder)
    (folder / "_internal" / f"only-in-{version}").touch()
    for name in ("nextword", "nextword-cli"):
        (folder / name).write_text(f'#!/bin/sh\necho {version} "$@" | tee "$HOME/ran"\n')
        (folder / name).chmod(0o755)
    return folder


def run(home, *command, **variables):
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {str(path.relative_to(folder)) for path in found if path.name != "mimeinfo.cache"}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "my home").mkdir()
    return tmp_path / "my home"


@pytest.fixture
def script(tmp_path):
    return make_bundle(tmp_path / "down loads", "one") / "install.sh"


def test_removing_leaves_the_users_data_and_nothing_else(home, script):
    learned = home / ".local/share/nextword/learned.sqlite"
    learned.parent.mkdir(parents=True)
    learned.write_text("mine")
    assert run(home, script).returncode == 0
    shutil.rmtree(script.parent)
    assert run(home, home / ".local/bin/nextword-cli").stdout == "one\n"
    assert {ENTRY, ".local/share/icons/hicolor/scalable/apps/nextword.svg"} < files(home)
    assert run(home, home / ".local/lib/nextword/install.sh", "--remove").returncode == 0
    assert files(home) == {"ran", ".local/share/nextword/learned.sqlite"}
    assert learned.read_text() == "mine"


def test_an_upgrade_keeps_nothing_of_the_old_version(home, script, tmp_path):
    run(home, script)
    assert run(home, make_bundle(tmp_path / "new", "two") / "install.sh").returncode == 0
    assert run(home, home / ".local/lib/nextword/install.sh").returncode == 0
    assert run(home, home / ".local/bin/nextword").stdout == "two\n"
    assert [path.name for path in home.rglob("only-in-*")] == ["only-in-two"]


@pytest.mark.skipif(
    not all(map(shutil.which, ["desktop-file-validate", "gio"])), reason="needs a desktop's tools"
)
@pytest.mark.parametrize("name", ["plain", "two words", 'Jörg\'s "$HOME" `a` \\ & b'])
def test_the_menu_entry_is_valid_and_opens_a_file(tmp_path, script, name):
    home = tmp_path / name
    home.mkdir()
    run(home, script)
    validated = run(home, "desktop-file-validate", home / ENTRY)
    assert (validated.returncode, validated.stdout) == (0, "")
    assert "nextword.desktop" in run(home, "gio", "mime", "text/plain").stdout
    assert run(home, "gio", "launch", home / ENTRY, tmp_path / "a b.txt").returncode == 0
    deadline = time.monotonic() + 10
    while not ((home / "ran").exists() and (home / "ran").read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert (home / "ran").read_text() == f"one {tmp_path}/a b.txt\n"


def test_the_entry_goes_where_the_desktop_looks(home, script):
    run(home, script, XDG_DATA_HOME=str(home / "data"))
    assert "data/applications/nextword.desktop" in files(home)


def test_what_others_installed_is_left_alone(home, script):
    theirs = home / ".local/bin/nextword"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("from pip")
    assert "left as it is" in run(home, script).stdout
    run(home, script, "--remove")
    assert theirs.read_text() == "from pip"
    (home / ".local/lib/nextword/notes").mkdir(parents=True)
    for arguments in ([], ["--remove"]):
        assert "not an installed Nextword" in run(home, script, *arguments).stderr
    assert (home / ".local/lib/nextword/notes").is_dir()


def test_a_running_nextword_keeps_its_files(home, script):
    shutil.copy(shutil.which("bash"), script.with_name("nextword"))
    run(home, script)
    with subprocess.Popen([home / ".local/bin/nextword"], stdin=subprocess.PIPE):
        for arguments in ([], ["--remove"]):
            refused = run(home, script, *arguments)
            assert (refused.returncode, "is running" in refused.stderr) == (1, True)
    assert run(home, script, "--remove").returncode == 0


def test_a_copy_that_fails_leaves_the_old_version(home, script, tmp_path):
    run(home, script)
    newer = make_bundle(tmp_path / "new", "two")
    (newer / "large").write_bytes(bytes(100_000))
    failed = run(home, "sh", "-c", 'ulimit -f 50 && "$0"', newer / "install.sh")
    assert (failed.returncode, "Nothing has changed" in failed.stderr) == (1, True)
    assert run(home, home / ".local/bin/nextword").stdout == "one\n"
    assert [path.name for path in (home / ".local/lib").iterdir()] == ["nextword"]
