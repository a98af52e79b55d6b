import multiprocessing
import os
import sqlite3
import subprocess
import sys

import docx
import pytest

from nextword_desktop import NextwordError, Predictor
from nextword_desktop.predict.personal import FIRST_TRUST
from nextword_desktop.predict.schooling import Schooling
from nextword_desktop.storage import learned
from nextword_desktop.storage.lesson import HALF_LIFE
from nextword_desktop.storage.writings import paragraphs


@pytest.fixture
def path(tmp_path):
    return tmp_path / "home" / "learned.sqlite"


@pytest.fixture
def schooling(path):
    return Schooling(path, ["en"])


def words(schooling):
    return dict(schooling.store.words())


def on_disk(path):
    return b"".join(file.read_bytes() for file in path.parent.iterdir()).lower()


def learn_files(schooling, *paths):
    return schooling.learn_from_files(list(paths), lambda *_: None, lambda: False)


def test_words_their_case_and_phrases_are_learned(english):
    english.learn("We fed the purple walrus with Zorvik at McQuux.\n" * 3)
    assert english.predict("They fed the purple ")[0] == "walrus"
    assert (english.predict("so zor")[0], english.predict("so mcquu")[0]) == ("Zorvik", "McQuux")


def test_p23_a_slip_learned_once_is_not_offered_even_beside_itself(english):
    english.learn("It is tbe one.")
    assert "tbe" not in english.predict("It is tbe one. It is tb", count=30)
    english.learn("It is tbe other.")
    assert "tbe" in english.predict("It is tb")


@pytest.mark.parametrize("stored", [False, True])
def test_recent_use_counts_more(tiny, schooling, stored):
    texts = ["We like Zorvik.\n" * 3, "so so so so .\n" * (HALF_LIFE // 5), "We like Zorbat.\n" * 2]
    for text in texts:
        schooling.learn_typed([text]) if stored else tiny.learn(text)
    if stored:
        list(tiny.absorb(schooling.store.everything()))
    assert tiny.predict("We like Zor")[:2] == ["Zorbat", "Zorvik"]


@pytest.mark.parametrize(
    ("later", "rises"),
    [("the purple walrus sings loudly", True), ("thank you very much for it", False)],
)
def test_its_weight_follows_how_well_it_predicts(english, later, rises):
    english.learn("the purple walrus sings loudly\nyou very small thank goodness\n" * 20)
    for _ in range(10):
        for end in range(len(later)):
            english.predict(later[:end])
    assert (english.leading.personal.trust > FIRST_TRUST) is rises


def test_p26_secrets_are_never_stored(schooling, path):
    secrets = "hunter2!Xq 4111 1111 1111 1111 zorvik@example.org sk_live_quuxly xKqPzLmW q.w.z.x.y"
    schooling.learn_typed([f"Use {secrets} today", "my password is swordfish"])
    assert set(words(schooling)) == {"Use", "today", "my", "password"}
    for part in (b"hunter", b"4111", b"zorvik", b"quuxly", b"xkqp", b"swordfish", b"q.w.z"):
        assert part not in on_disk(path)
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_p25_a_deleted_word_leaves_the_disk_with_its_phrases(schooling, path, tiny):
    schooling.learn_typed(
        [f"I saw Zorvik number {n}. ZORVIK and Zorvik's Quuxly." for n in range(300)]
    )
    schooling.store.delete(["zorvik"])
    assert b"zorvik" not in on_disk(path)
    lesson = schooling.store.everything()
    assert lesson.phrases.max() < len(lesson.tokens)
    list(tiny.absorb(lesson))
    assert "Zorvik" not in tiny.predict("I saw ", count=500)
    assert tiny.predict("Quu")[0] == "Quuxly"
    schooling.store.delete_all()
    assert list(path.parent.iterdir()) == []


def test_the_store_keeps_to_its_size_and_keeps_the_most_used(schooling, monkeypatch):
    monkeypatch.setattr(learned, "MOST_PHRASES", 100)
    for letter in "abcdefghijklmnopqrstuvwxyz":
        schooling.learn_typed([" ".join(f"zor{letter}{end}" for end in "aeiouy"), "often used"])
    assert len(schooling.store.everything().phrases) <= 100
    assert len(words(schooling)) < 156
    assert words(schooling)["often"] == 26


def learn_often(path):
    for _ in range(40):
        Schooling(path, ["en"]).learn_typed(["one two"])


def test_two_processes_lose_nothing(schooling, path):
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        pool.map(learn_often, [path, path])
    assert words(schooling) == {"one": 80, "two": 80}


def test_a_kill_in_mid_write_leaves_what_was_there(schooling, path):
    schooling.learn_typed(["before"])
    code = f"""
import os, pathlib
from nextword_desktop.predict.schooling import Schooling
from nextword_desktop.storage import learned
learned._keep_within_bounds = lambda database: os._exit(9)
Schooling(pathlib.Path({str(path)!r}), []).learn_typed(["half written"])
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9
    assert words(schooling) == {"before": 1}


@pytest.mark.parametrize("data", [b"", bytes(5000), b"something else" * 100])
def test_f18_a_damaged_store_is_set_aside(schooling, path, data):
    path.parent.mkdir()
    path.write_bytes(data)
    with pytest.raises(NextwordError, match="kept as"):
        schooling.store.everything()
    schooling.learn_typed(["afresh"])
    assert path.with_name("learned.sqlite.unreadable-1").read_bytes() == data
    assert words(schooling) == {"afresh": 1}


def test_a_newer_store_is_left_alone(schooling, path):
    schooling.learn_typed(["before"])
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 2")
    database.close()
    data = path.read_bytes()
    with pytest.raises(NextwordError, match="newer"):
        schooling.learn_typed(["after"])
    assert path.read_bytes() == data


def test_an_export_can_be_imported_twice(schooling, tmp_path, tiny_model):
    schooling.learn_typed(["We like Zörvik a lot."] * 3)
    schooling.export(tmp_path / "words.jsonl")
    other = Schooling(tmp_path / "other.sqlite", ["en"])
    for _ in range(2):
        other.import_words(tmp_path / "words.jsonl")
    assert words(other) == words(schooling)
    predictor = Predictor(tiny_model)
    list(predictor.absorb(other.store.everything()))
    assert predictor.predict("We like ")[0] == "Zörvik"

    (tmp_path / "cut.jsonl").write_bytes((tmp_path / "words.jsonl").read_bytes()[:-9])
    with pytest.raises(NextwordError, match=r"cut.jsonl.*damaged"):
        other.import_words(tmp_path / "cut.jsonl")


def test_a_plain_list_of_words_can_be_imported(schooling, tmp_path):
    (tmp_path / "list.txt").write_bytes("Zörvik\r\n\r\nquuxly\r\n".encode("utf-16"))
    schooling.import_words(tmp_path / "list.txt")
    assert set(words(schooling)) == {"Zörvik", "quuxly"}


MAIL = """From: a@example.org
Subject: Quoted subject
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

My caf=E9 is
open now.

On Monday, 1 March, b@example.org
wrote:
> Quoted words.

Me again.
-----Original Message-----
Quoted too.
"""
HTML_MAIL = """Content-Type: text/html

<p>My caf&eacute; is
open now.</p><blockquote>Quoted</blockquote><p>Me again.</p>
"""
MARKDOWN = """---
title: Quoted
---
My *café* is
[open](http://example.org) now.

> Quoted

```
Quoted
```
# Me again.
"""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", "My café is\r\nopen now.\r\n\r\nMe again.".encode("utf-16")),
        ("a.MD", MARKDOWN.encode()),
        ("b.md", MARKDOWN.replace("\n", "\r").encode()),
        ("a.eml", MAIL.replace("\n", "\r\n").encode()),
        ("b.eml", HTML_MAIL.encode()),
        ("a.mbox", f"From a Mon\n{MAIL}\nFrom b Tue\nSubject: x\n\n> Quoted\n".encode()),
        ("Sent", f"From a Mon\n{MAIL}".encode()),
        ("a.docx", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_only_the_writers_own_prose_is_read(tmp_path, name, data):
    if data is None:
        document = docx.Document()
        document.add_paragraph("My café is ").add_run("open now.").bold = True
        document.add_table(1, 1).cell(0, 0).text = "Me again."
        document.save(tmp_path / name)
    else:
        (tmp_path / name).write_bytes(data)
    assert list(paragraphs(tmp_path / name)) == ["My café is open now.", "Me again."]


def test_a_folder_is_learned_once_and_its_bad_files_are_named(schooling, tmp_path):
    folder = tmp_path / "writings"
    (folder / "inner").mkdir(parents=True)
    (folder / "inner" / "a.txt").write_text("Zorvik came.\nZorvik left.")
    (folder / "bad.docx").write_text("no zip")
    (folder / "c.mbox").write_text("no mail")
    (folder / "picture.png").write_bytes(bytes(99))
    (folder / ".hidden.txt").write_text("hidden")
    os.mkfifo(folder / "pipe.txt")
    report = learn_files(schooling, folder)
    assert (report.files, report.new_paragraphs) == (1, 2)
    assert [problem.split()[0] for problem in report.problems] == [
        "“bad.docx”",
        "“c.mbox”",
        "“pipe.txt”",
    ]

    (folder / "copy.txt").write_text("Zorvik  came.\r\nZorvik stayed.")
    assert learn_files(schooling, folder).new_paragraphs == 1
    assert words(schooling) == {"Zorvik": 3, "came": 1, "left": 1, "stayed": 1}


def test_an_import_can_be_cancelled_and_finished_later(schooling, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"file {name}{name}")
    begun = []
    schooling.learn_from_files(
        [tmp_path], lambda done, _: begun.append(done), lambda: len(begun) > 1
    )
    assert words(schooling) == {"file": 1, "aa": 1}
    learn_files(schooling, tmp_path)
    assert words(schooling)["file"] == 3


def test_a_password_below_its_label_is_not_learned_from_text_or_files(tiny, schooling, tmp_path):
    tiny.learn("Password:\nZorvik\n" * 3)
    assert "Zorvik" not in tiny.predict("Zor", count=500)
    # The second label has been learned before, and still counts as one.
    for password in ("Zorvik", "Quuxly"):
        (tmp_path / "notes.txt").write_text(f"Password:\n\n{password}\n")
        learn_files(schooling, tmp_path / "notes.txt")
    assert set(words(schooling)) == {"Password"}
