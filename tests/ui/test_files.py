import os
import random
import resource
import signal

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor import text_area
from nextword_desktop.ui.files import loading

LETTERS = {
    "utf-8": "äö私𐌰😊\u00a0\u2028\u2029\ufdd0\ufeff\ufffe\ufffc\u0085\u0301\f\t",
    "cp1252": "äöüß€“”\u00a0\f",
    "cp1251": "привет\u00a0",
    "cp932": "私は日本語",
}
LETTERS.update(dict.fromkeys(["utf-16-le", "utf-16-be", "utf-32-le"], LETTERS["utf-8"]))


def test_editing_one_place_changes_no_other_byte(user, tmp_path):
    rng = random.Random(12)
    for round_ in range(120):
        codec = rng.choice(list(LETTERS))
        bom = "\ufeff" * (codec.startswith("utf") and rng.random() < 0.6)
        ends = rng.sample(["\n", "\r\n", "\r"], rng.randint(1, 3))
        alphabet = [*"ab  ", *LETTERS[codec], *ends, *ends]
        head, tail = ("".join(rng.choices(alphabet, k=rng.randint(0, 40))) for _ in "ht")
        path = tmp_path / f"{round_}.txt"
        path.write_bytes(f"{bom}{head}[]{tail}".encode(codec))

        user.window.tabs.open(path, codec)
        user.settle()
        line = next(number for number, text in enumerate(user.editor.buffer.lines) if "[" in text)
        user.editor.select(Place(line, user.editor.buffer.lines[line].index("[") + 1))
        user.type("new")
        if rng.random() < 0.5:
            user.press("Ctrl+A", "Delete", "Ctrl+Z")
        user.save()
        assert path.read_bytes() == f"{bom}{head}[new]{tail}".encode(codec)
        assert user.editor.document().toRawText().split("\u2029") == user.editor.buffer.lines
        user.press("Ctrl+W")


@pytest.mark.parametrize(
    ("data", "encoding", "ends"),
    [
        (b"a\nb\n", "UTF-8", "LF"),
        (b"a\r\nb\r\n", "UTF-8", "CRLF"),
        (b"a\rb\r", "UTF-8", "CR"),
        (b"a\r\nb\nc\r\nd", "UTF-8", "Mixed (CRLF)"),
        ("10\u00a0km\n".encode(), "UTF-8", "LF"),
        ("Nº\n".encode(), "UTF-8", "LF"),
        ("abc\nä".encode(), "UTF-8", "LF"),
        (("plain text\n" * 30_000 + "ä").encode(), "UTF-8", "LF"),
        ("Grüße für später, schön\r\n".encode("cp1252"), "Windows-1252", "CRLF"),
        ("\ufeff私𐌰\n".encode("utf-16-le"), "UTF-16 LE with BOM", "LF"),
        ("\ufeff私𐌰\n".encode("utf-16-be"), "UTF-16 BE with BOM", "LF"),
        ("私𐌰\n".encode("utf-8-sig"), "UTF-8 with BOM", "LF"),
        (b"trailing  \n\x0cfeed\nno end ", "UTF-8", "LF"),
        (b"", "UTF-8", "LF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_recognised_and_kept(user, file, data, encoding, ends):
    file.write_bytes(data)
    user.open(file)
    status = user.window.status
    assert (status.encoding.text(), status.line_ends.text()) == (encoding, ends)
    user.type("x\b")
    user.save()
    assert (file.read_bytes(), user.tab.is_modified, user.notices) == (data, False, "")


def test_a_new_line_gets_the_files_line_end(user, file):
    file.write_bytes(b"a\r\nb\nc\r\n")
    user.open(file)
    user.type("x\n")
    user.press("Shift+Return")
    user.paste("p\nq\r\n")
    user.save()
    assert file.read_bytes() == b"x\r\n\r\np\r\nq\r\na\r\nb\nc\r\n"


def test_line_ends_can_be_converted_and_that_undone(user, file):
    file.write_bytes(b"a\r\nb\nc\r")
    user.open(file)
    user.tab.set_newline("\r\n")
    user.save()
    assert file.read_bytes() == b"a\r\nb\r\nc\r\n"
    user.press("Ctrl+Z")
    user.save()
    assert file.read_bytes() == b"a\r\nb\nc\r"


def test_a_no_break_space_survives_the_clipboard(user):
    user.write("10\u00a0km")
    user.press("Ctrl+A", "Ctrl+C", "End", "Ctrl+V")
    assert user.text == "10\u00a0km" * 2


def test_a_character_that_the_encoding_lacks(user, file):
    old = "Grüße für später\n".encode("cp1252")
    file.write_bytes(old)
    user.open(file)
    user.type("μ")
    user.save()
    assert "Windows-1252 has no “μ” (U+03BC, line 1)" in user.notices
    assert (file.read_bytes(), user.tab.is_modified) == (old, True)
    user.type("😊")
    user.choose("Save as UTF-8")
    assert file.read_text(encoding="utf-8") == "μ😊Grüße für später\n"


def test_a_stray_byte_is_saved_as_it_was_and_marked_wherever_else_it_goes(user, file):
    file.write_bytes(b"Gr\xc3\xbc\xdfe")
    user.open(file)
    user.type("x")
    user.save()
    assert file.read_bytes() == b"xGr\xc3\xbc\xdfe"
    for copy in (["Ctrl+Shift+C"], ["Ctrl+A", "Ctrl+C"]):
        QApplication.clipboard().clear()
        user.press(*copy)
        assert QApplication.clipboard().text() == "xGrü\ufffde"
    user.tab.set_encoding(Encoding("utf-16-le"))
    user.save()
    assert "has no “\ufffd”" in user.notices


def test_a_failed_open_ties_nothing_to_the_path(user, file):
    file.write_bytes(b"abc \xff\xfe")
    user.window.tabs.open(file, "utf-32-le")
    user.settle()
    assert "cannot be read as UTF-32 LE" in user.notices
    assert [tab.path for tab in user.window.tabs.all()] == [None]
    user.save()
    user.choose("Cancel")
    assert file.read_bytes() == b"abc \xff\xfe"


def test_a_full_disk(user, file):
    user.open(file)
    user.paste("a line of text\n" * 20_000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (128_000, limits[1]))
    try:
        user.save()
        user.wait(lambda: "No recovery copy can be kept" in user.notices)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert "Cannot save “letter.txt”: File too large" in user.notices
    assert (file.read_bytes(), user.tab.is_modified, len(user.text)) == (
        b"one\ntwo\n",
        True,
        300_008,
    )
    assert not list(file.parent.glob(".*"))
    assert len(user.recovery_copies()) == 1


def test_reopen_as_overrides_the_guess_and_lasts(start, file):
    file.write_bytes("äöüß".encode("cp1252"))
    user = start()
    user.open(file)
    user.tab.reload("cp850")
    user.settle()
    assert (user.text, user.window.status.encoding.text()) == ("õ÷³▀", "DOS 850")
    user.window.close()
    user.end()
    assert start().text == "õ÷³▀"


def test_saving_in_another_encoding(user, file):
    user.open(file)
    user.tab.set_encoding(Encoding("utf-16-be", bom=True))
    assert user.tab.is_modified
    user.save()
    assert file.read_bytes() == "\ufeffone\ntwo\n".encode("utf-16-be")


def test_a_file_that_cannot_round_trip_is_not_altered_unasked(user, file):
    file.write_bytes(b"\x87\x90")  # One of two codes for the same sign.
    user.window.tabs.open(file, "cp932")
    user.settle()
    user.save()
    assert "would change more than you edited" in user.notices
    assert file.read_bytes() == b"\x87\x90"
    user.choose("Save Anyway")
    assert file.read_bytes() == b"\x81\xe0"


@pytest.mark.parametrize(
    ("choice", "on_disk", "in_editor"),
    [
        ("Overwrite", "mine one\ntwo\n", "mine one\ntwo\n"),
        ("Discard Mine and Reload", "ONE\nTWO\n", "ONE\nTWO\n"),
        ("Dismiss", "ONE\nTWO\n", "mine one\ntwo\n"),
    ],
)
def test_saving_over_another_programs_change_asks(user, file, choice, on_disk, in_editor):
    user.open(file)
    user.type("mine ")
    status = file.stat()
    file.write_bytes(b"ONE\nTWO\n")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    user.save()
    assert file.read_bytes() == b"ONE\nTWO\n"
    user.choose(choice)
    assert (file.read_text(), user.text) == (on_disk, in_editor)


def test_a_change_is_noticed_by_itself_and_nothing_reloads(user, file):
    user.open(file)
    file.write_bytes(b"theirs")
    user.wait(lambda: "changed by another program" in user.notices)
    assert user.text == "one\ntwo\n"
    user.type("x")
    user.choose("Reload")
    assert "would discard your unsaved changes" in user.notices
    user.choose("Discard and Reload")
    assert (user.text, user.tab.is_modified) == ("theirs", False)


def test_keeping_mine_then_saves_without_asking_again(user, file):
    user.open(file)
    file.write_bytes(b"theirs")
    user.tab.check_disk()
    user.settle()
    user.choose("Keep Mine")
    assert file.read_bytes() == b"theirs"
    user.save()
    assert file.read_bytes() == b"one\ntwo\n"


def test_a_touched_file_is_no_change(user, file):
    user.open(file)
    file.write_bytes(file.read_bytes())
    user.tab.check_disk()
    user.settle()
    assert (user.notices, user.tab.is_modified) == ("", False)


def test_a_deleted_file_leaves_its_text(user, file):
    user.open(file)
    file.unlink()
    user.command("Reload")
    assert "The text here is unchanged" in user.notices
    user.tab.check_disk()
    user.settle()
    assert "was deleted" in user.notices
    assert len(user.recovery_copies()) == 1
    user.type("zero ")
    user.save()
    assert file.read_bytes() == b"zero one\ntwo\n"


def test_a_file_that_is_open_twice(user, file, tmp_path):
    user.open(file)
    user.open(file)
    assert user.window.tabs.count() == 1
    first = user.tab
    (tmp_path / "link.txt").symlink_to(file)
    user.open(tmp_path / "link.txt")
    user.type("second ")
    user.save()
    user.window.tabs.setCurrentWidget(first)
    user.type("first ")
    user.save()
    assert "changed by another program" in user.notices
    assert file.read_bytes() == b"second one\ntwo\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [(bytes(range(256)) * 99, "not a text file"), (b"long " * 200_000, "line of more than")],
    ids=["binary", "long line"],
)
def test_a_refused_file_leaves_other_work_alone(user, file, data, message):
    user.type("unsaved")
    file.write_bytes(data)
    user.open(file)
    assert message in user.notices
    assert (user.window.tabs.count(), user.text) == (1, "unsaved")


def test_a_paste_that_could_not_be_opened_again_is_refused(user):
    user.paste("long " * 60_000)
    assert (user.text, "Not pasted" in user.notices) == ("", True)


def test_a_large_file_shows_progress_and_can_be_cancelled(user, file, monkeypatch):
    monkeypatch.setattr(loading, "_QUIET_MS", 0)
    monkeypatch.setattr(loading, "_MOST_LINES", 1)
    file.write_text("a line\n" * 200_000)
    user.window.tabs.open(file)
    user.wait(lambda: "Opening" in user.notices)
    user.press("Ctrl+S")
    user.choose("Cancel")
    assert (user.tab.path, user.text, file.stat().st_size) == (None, "", 1_400_000)


def test_keys_typed_while_a_file_loads_arrive(user, file):
    user.window.tabs.open(file)
    user.press("End")
    user.type(" early")
    user.settle()
    assert user.text == "one early\ntwo\n"


def test_an_odd_name_by_a_relative_path(user, tmp_path, monkeypatch):
    path = tmp_path / "Über <b>fünf & [*].txt"
    path.write_text("a")
    monkeypatch.chdir(tmp_path)
    user.open(type(path)(path.name))
    monkeypatch.chdir("/")
    user.type("b")
    user.save()
    assert path.read_text() == "ba"
    assert user.window.windowHandle().title() == f"{path.name} — Nextword"
    assert user.window.tabs.tabText(0) == "Über <b>fünf && [*].txt"
    assert "&lt;b&gt;" in user.window.tabs.tabToolTip(0)


def test_save_as_open_and_recent_files(user, tmp_path):
    user.type("new text")
    user.save()
    user.pick_file(tmp_path / "new.txt")
    assert (tmp_path / "new.txt").read_text() == "new text"
    assert user.services.session.recent == (str(tmp_path / "new.txt"),)
    user.press("Ctrl+W", "Ctrl+O")
    user.pick_file(tmp_path / "new.txt", "Open")
    assert user.text == "new text"


def test_typing_during_a_save_stays_unsaved(user, file):
    user.open(file)
    user.type("a")
    user.press("Ctrl+S")
    user.type("b")
    user.settle()
    assert (file.read_bytes(), user.tab.is_modified) == (b"aone\ntwo\n", True)
    user.press("Ctrl+Z")
    assert not user.tab.is_modified


def test_a_dropped_file_opens(user, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(file)])
    at = user.editor.mapTo(user.window, user.editor.rect().center())
    rest = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(user.window.windowHandle(), QDragEnterEvent(QPointF(at), *rest))
    QApplication.sendEvent(user.window.windowHandle(), QDropEvent(QPointF(at), *rest))
    user.settle()
    assert (user.tab.path, user.text) == (file, "one\ntwo\n")


def test_export_as_pdf(user, tmp_path):
    user.write("a line\n" * 100)
    user.command("Export as PDF")
    user.pick_file(tmp_path / "out")
    user.wait(lambda: not user.notices)
    pdf = (tmp_path / "out.pdf").read_bytes()
    assert (pdf[:5], pdf.count(b"/Type /Page\n")) == (b"%PDF-", 3)


def test_printing_to_a_file(user, tmp_path):
    user.write("a line\n" * 60)
    user.press("Ctrl+P")
    dialog = QApplication.activeModalWidget()
    printers = dialog.findChild(QComboBox, "printers")
    printers.setCurrentIndex(printers.count() - 1)
    dialog.findChild(QLineEdit, "filename").setText(str(tmp_path / "printed.pdf"))
    user.choose("Print")
    user.wait(lambda: not user.notices)
    assert (tmp_path / "printed.pdf").read_bytes().count(b"/Type /Page\n") == 2


@pytest.mark.parametrize("act", ["join", "type", "cut", "paste", "replace"])
def test_no_edit_makes_a_line_that_could_not_be_opened_again(user, monkeypatch, act):
    monkeypatch.setattr(text_area, "LONGEST_LINE", 10)
    user.write("0123456789\n‸abcdefghij")
    if act == "cut":
        user.press("Shift+Left")
    {
        "join": lambda: user.type("\b"),
        "type": lambda: user.type("x"),
        "cut": lambda: user.press("Ctrl+X"),
        "paste": lambda: user.paste("y\nz"),
        "replace": lambda: user.editor.edit(
            [user.editor.buffer.change(Place(0, 0), Place(0, 1), "00")]
        ),
    }[act]()
    assert user.text == "0123456789\nabcdefghij"
    assert "more than 10 characters" in user.notices
