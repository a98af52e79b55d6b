import os
import stat
import subprocess
import sys

import pytest

from nextword_desktop import NextwordError
from nextword_desktop.storage import opening
from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.storage.opening import read_file
from nextword_desktop.storage.recovery import Edit, Origin, RecoveryCopy
from nextword_desktop.storage.saving import ChangedOnDiskError, save_file


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_bytes(b"old")
    return path


def save(path):
    return save_file(path, ["new"], [], Encoding(), read_file(path).fingerprint)


@pytest.mark.parametrize("step", ["fsync", "fchmod", "replace", "close"])
def test_ending_at_any_step_leaves_a_whole_file(file, step):
    code = f"""
import os, pathlib, tests.storage.test_files as here
here.read_file(pathlib.Path({str(file)!r}))
os.{step} = lambda *arguments: os._exit(9)
here.save(pathlib.Path({str(file)!r}))
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9
    assert file.read_bytes() == (b"new" if step == "close" else b"old")
    save(file)
    assert list(file.parent.iterdir()) == [file]


def test_data_is_synced_before_the_rename_and_the_folder_after(file, monkeypatch):
    synced = []

    def note(descriptor):
        status = os.fstat(descriptor)
        synced.append(
            ("folder" if stat.S_ISDIR(status.st_mode) else status.st_size, file.read_bytes())
        )

    monkeypatch.setattr(os, "fsync", note)
    save(file)
    assert (synced[0], synced[-1]) == ((3, b"old"), ("folder", b"new"))


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_a_link_stays_a_link_and_modes_are_kept(file, mode):
    file.chmod(mode)
    link = file.with_name("link")
    link.symlink_to(file.name)
    assert save(link).remark == ""
    assert (link.is_symlink(), file.read_bytes(), file.stat().st_mode & 0o777) == (
        True,
        b"new",
        mode,
    )


def test_the_user_is_told_of_a_hard_link(file):
    file.with_name("twin").hardlink_to(file)
    assert "hard links" in save(file).remark


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_owner_and_extended_attributes_are_kept(file):
    os.chown(file, 1234, 5678)
    os.setxattr(file, "user.tag", b"red")
    save(file)
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 5678)
    assert os.getxattr(file, "user.tag") == b"red"


def test_a_name_as_long_as_names_can_be(file):
    path = file.rename(file.with_name("n" * 255))
    save(path)
    assert path.read_bytes() == b"new"


def test_a_file_that_appeared_meanwhile_is_not_overwritten(file):
    with pytest.raises(ChangedOnDiskError):
        save_file(file, ["new"], [], Encoding(), None)
    assert file.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: os.truncate(path, opening.LARGEST_FILE + 1), "larger than 128 MB"),
        (lambda path: path.write_bytes(b"\n" * opening.MOST_LINES), "5,000,000 lines"),
        (lambda path: path.unlink(), "No such file"),
        (lambda path: (path.unlink(), path.mkdir()), "a folder"),
        (lambda path: (path.unlink(), os.mkfifo(path)), "not an ordinary file"),
    ],
)
def test_what_cannot_be_opened_is_refused_with_its_cause(file, spoil, message):
    spoil(file)
    with pytest.raises(NextwordError, match=f"letter.txt.*{message}"):
        read_file(file)


@pytest.mark.parametrize("piece", [1, 2, 3, 5])
def test_reading_in_pieces_cuts_no_character_and_no_line_end(file, monkeypatch, piece):
    monkeypatch.setattr(opening, "_PIECE", piece)
    file.write_bytes("ä\r\n\r\r\n😊\n\u2029\r".encode())
    text = read_file(file)
    assert text.lines == ["ä", "", "", "😊", "", "", ""]
    assert (text.ends, text.round_trips) == (["\r\n", "\r", "\r\n", "\n", "\u2029", "\r"], True)


def test_a_journal_cut_anywhere_gives_the_edits_before_the_cut(tmp_path):
    copy = RecoveryCopy(tmp_path, "copy")
    copy.write_snapshot(Origin(), ["a", "b"], ["\r\n"])
    path = tmp_path / "copy.jsonl"
    snapshot = path.stat().st_size
    edits = [Edit((0, column), (0, column), ["😊"], []) for column in range(3)]
    copy.append(Origin(), edits)
    whole = path.read_bytes()
    counts = []
    for size in range(snapshot, len(whole) + 1):
        path.write_bytes(whole[:size])
        recovered = copy.read()
        assert (recovered.lines, recovered.edits) == (["a", "b"], edits[: len(recovered.edits)])
        counts.append(len(recovered.edits))
    assert (counts[0], counts[-1], counts == sorted(counts)) == (0, 3, True)


def test_a_journal_damaged_in_the_middle_is_kept(tmp_path):
    copy = RecoveryCopy(tmp_path, "copy")
    copy.write_snapshot(Origin(), ["text"], [])
    with (tmp_path / "copy.jsonl").open("ab") as journal:
        journal.write(b"\0\0\0\n")
    recovered = copy.read()
    assert (recovered.lines, "damaged" in recovered.remark) == (["text"], True)
    assert [path.name for path in tmp_path.iterdir()] == ["copy.jsonl.unreadable-1"]


def test_a_long_journal_asks_for_a_new_snapshot(tmp_path):
    copy = RecoveryCopy(tmp_path)
    copy.write_snapshot(Origin(), [""], [])
    assert not copy.needs_snapshot
    copy.append(Origin(), [Edit((0, 0), (0, 0), ["x" * 2**20], [])])
    assert copy.needs_snapshot
