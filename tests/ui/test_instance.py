import os

import pytest

from nextword_desktop import NextwordError
from nextword_desktop.ui.system import instance
from nextword_desktop.ui.system.instance import Instance


@pytest.fixture(autouse=True)
def _no_patience(monkeypatch, qapp):
    monkeypatch.setattr(instance, "_PATIENCE_SECONDS", 0)


ODD_FILES = {
    "empty": lambda path: path.write_bytes(b""),
    "zeros": lambda path: path.write_bytes(bytes(99)),
    "another host": lambda path: path.write_text("1\nnextword\nelsewhere\nabc\ndef\n"),
    "a number in use again": lambda path: path.write_text(f"{os.getpid()}\n\n\n"),
    "from the future": lambda path: (path.touch(), os.utime(path, (2**32, 2**32))),
    "closed": lambda path: path.touch(0),
    "folder": lambda path: (path / "a.json").mkdir(parents=True),
    "dangling link": lambda path: path.symlink_to("nowhere"),
    "pipe": os.mkfifo,
}


@pytest.mark.parametrize("name", ["lock", "inbox"])
@pytest.mark.parametrize("make", ODD_FILES.values(), ids=ODD_FILES)
def test_only_a_running_window_stops_a_start(tmp_path, name, make):
    make(tmp_path / name)
    first = Instance(tmp_path)
    assert first.claim([])
    with pytest.raises(NextwordError, match="already running"):
        Instance(tmp_path).claim([tmp_path / "letter.txt"])
    assert not any(path.is_file() for path in (tmp_path / "inbox").iterdir())
    first.release()
