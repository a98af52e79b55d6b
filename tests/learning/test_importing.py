import os

import docx
import pytest

from nextword_desktop.learning.importing import import_words, learn_from_files
from tests.storage.reading import paragraphs


def words(learner):
    return dict(learner.store.words())


def learn_files(learner, *paths):
    return learn_from_files(learner, list(paths), lambda *_: None, lambda: False)


def test_a_plain_list_of_words_can_be_imported(learner, tmp_path):
    (tmp_path / "list.txt").write_bytes("Zörvik\r\n\r\nquuxly\r\n".encode("utf-16"))
    import_words(learner, tmp_path / "list.txt")
    assert set(words(learner)) == {"Zörvik", "quuxly"}


@pytest.mark.parametrize("name", ["list.csv", "list.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "Zörvik,quuxly,blorp",
        "Zörvik,3\nquuxly,12\nblorp,1\n",
        '"Zörvik";"quuxly"\r\n"blorp";\r\n',
        "Zörvik\tquuxly\n\nblorp",
    ],
)
def test_every_word_of_a_table_is_imported(learner, tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    import_words(learner, tmp_path / name)
    assert set(words(learner)) == {"Zörvik", "quuxly", "blorp"}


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


def test_a_folder_is_learned_once_and_its_bad_files_are_named(learner, tmp_path):
    folder = tmp_path / "writings"
    (folder / "inner").mkdir(parents=True)
    (folder / "inner" / "a.txt").write_text("Zorvik came.\nZorvik left.")
    (folder / "bad.docx").write_text("no zip")
    (folder / "c.mbox").write_text("no mail")
    (folder / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (folder / "script.py").write_text("import zorvik")
    (folder / ".hidden.txt").write_text("hidden")
    os.mkfifo(folder / "pipe.txt")
    report = learn_files(learner, folder)
    assert (report.files, report.new_paragraphs) == (1, 2)
    assert [each.replace(f"{folder}{os.sep}", "") for each in report.skipped] == [
        "bad.docx: it is not a Word document, or is damaged or has a password",
        "message 1 of c.mbox: it has no mail headers",
        "picture.png: it is not text",
        "pipe.txt: it is not an ordinary file",
        "script.py: such a file is read only if it is chosen itself",
    ]

    (folder / "copy.txt").write_text("Zorvik  came.\r\nZorvik stayed.")
    assert learn_files(learner, folder).new_paragraphs == 1
    assert words(learner) == {"Zorvik": 3, "came": 1, "left": 1, "stayed": 1}


def test_an_import_can_be_cancelled_and_finished_later(learner, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"file {name}{name}")
    begun = []
    learn_from_files(
        learner, [tmp_path], lambda done, _: begun.append(done), lambda: len(begun) > 1
    )
    assert words(learner) == {"file": 1, "aa": 1}
    learn_files(learner, tmp_path)
    assert words(learner)["file"] == 3


def test_a_password_below_its_label_is_not_learned_from_text_or_files(tiny, learner, tmp_path):
    tiny.learn("Password:\nZorvik\n" * 3)
    assert "Zorvik" not in tiny.predict("Zor", count=500)
    # The second label has been learned before, and still counts as one.
    for password in ("Zorvik", "Quuxly"):
        (tmp_path / "notes.txt").write_text(f"Password:\n\n{password}\n")
        learn_files(learner, tmp_path / "notes.txt")
    assert set(words(learner)) == {"Password"}
