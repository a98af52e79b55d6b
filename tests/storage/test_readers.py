import base64
import gzip
import random
import shutil
import zipfile

import docx
import pytest

from nextword_desktop.errors import NextwordError
from nextword_desktop.learning.importing import learn_from_files
from tests.storage.reading import built_from, imported, paragraphs

TEXT = "It’s a fine café."
ANN = b"From: Ann <ann@example.org>\nMessage-ID: <1@example.org>\n"
MIXED = b'Content-Type: multipart/mixed; boundary="b"\n\n'
HTML = b"Content-Type: text/html; charset=utf-8\n\n"


def mailbox(*messages):
    return b"".join(b"From - Mon Mar  1 10:15:00 2021\n" + each + b"\n\n" for each in messages)


def message(sender, text):
    return f"From: {sender}\nSubject: Lunch\n\n{text}".encode()


def read(tmp_path, name, data):
    """What learning reads, once building is seen to read the same."""
    (tmp_path / name).write_bytes(data)
    found = paragraphs(tmp_path / name)
    assert found == built_from(tmp_path / name)
    return found


MESSAGES = {
    "no charset": ANN + b"\n" + TEXT.encode(),
    "byte order mark": b"\xef\xbb\xbf" + ANN + b"\n" + TEXT.encode(),
    "saved as UTF-16": (ANN.decode() + "\n" + TEXT).encode("utf-16"),
    "line without a colon": ANN + b"broken line\nX-Mailer: Some program\n\n" + TEXT.encode(),
    "first line without a colon": b"broken line\n" + ANN + b"\n" + TEXT.encode(),
    "malformed address": ANN + b'To: "a" <@>, :;<\nDate: never\n\n' + TEXT.encode(),
    "malformed type": ANN + b"Content-Type: text; charset*=\n\n" + TEXT.encode(),
    "unknown charset": ANN + b"Content-Type: text/plain; charset=x-no\n\n" + TEXT.encode("cp1252"),
    "Windows-1252 labelled ISO 8859-1": ANN
    + b"Content-Type: text/plain; charset=iso-8859-1\n\n"
    + TEXT.encode("cp1252"),
    "UTF-8 labelled ISO 8859-1": ANN
    + b"Content-Type: text/plain; charset=latin1\n\n"
    + TEXT.encode(),
    "Windows-1252 labelled UTF-8": ANN
    + b"Content-Type: text/plain; charset=utf-8\n\n"
    + TEXT.encode("cp1252"),
    "seven bits": ANN + b"Content-Type: text/plain; charset=utf-7\n\n" + TEXT.encode("utf-7"),
    "UTF-16 in base64": ANN
    + b"Content-Type: text/plain; charset=utf-16\nContent-Transfer-Encoding: base64\n\n"
    + base64.encodebytes(TEXT.encode("utf-16")),
    "part without headers": ANN + MIXED + b"--b\n\n" + TEXT.encode() + b"\n--b--",
    "part without even a gap": ANN + MIXED + b"--b\n" + TEXT.encode() + b"\n--b--",
    "attachments": ANN
    + MIXED
    + b"--b\n\n"
    + TEXT.encode()
    + b"\n--b\nContent-Type: message/rfc822\n\nFrom: bob@example.org\n\nTheirs."
    + b"\n--b\nContent-Disposition: attachment; filename=a.txt\n\nTheirs.\n--b--",
    "empty plain alternative": ANN
    + MIXED.replace(b"mixed", b"alternative")
    + b"--b\n\n\n--b\n"
    + HTML
    + TEXT.encode()
    + b"\n--b--",
    "head that never ends": ANN + HTML + b"<head><title>Hi</title><p>" + TEXT.encode(),
    "body inside the head": ANN + HTML + b"<head><style>p{}</style><body>" + TEXT.encode(),
    "flowed": ANN + "Content-Type: text/plain; format=flowed\n\nIt’s a \nfine café.".encode(),
    "flowed inside a word": ANN
    + "Content-Type: text/plain; format=Flowed; DelSp=Yes\n\nIt’s a  \nfi \nne café.".encode(),
}


@pytest.mark.parametrize("data", MESSAGES.values(), ids=MESSAGES)
def test_mail_as_programs_write_it(tmp_path, data):
    assert read(tmp_path, "a.eml", data) == [TEXT]


@pytest.mark.parametrize("name", ["Sent", "sent.txt", "sent.mbox.gz", "1614593700.M1.host"])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_mailbox_is_known_under_any_name(tmp_path, name, start):
    data = start + mailbox(ANN + b"\nOne.\n\nFrom here.\n>From there.", ANN + b"\nTwo.")
    data = data.replace(b"\n", b"\r\n")
    data = gzip.compress(data) if name.endswith(".gz") else data
    assert read(tmp_path, name, data) == ["One.", "From here.", "From there.", "Two."]


def test_text_on_both_sides_of_a_picture_in_mail(tmp_path):
    parts = b"--b\n\nOne.\n--b\nContent-Type: image/png\n\nxx\n--b\n\nTwo.\n--b--"
    assert read(tmp_path, "a.eml", ANN + MIXED + parts) == ["One.", "Two."]


@pytest.mark.parametrize(
    "bad",
    [
        b"\xff\xfe no mail at all",
        ANN + b"Content-Type: multipart/mixed\n\nNo boundary.",
        ANN + b"Content-Transfer-Encoding: base64\n\n!!Not base64 at all",
        ANN + b"Content-Type: application/pkcs7-mime\n\nxx",
        ANN + b"Content-Type: message/rfc822\n\n" * 2000,
    ],
    ids=range(5),
)
def test_one_bad_message_is_named_and_the_rest_is_read(tmp_path, capsys, bad):
    data = mailbox(ANN + b"\nOne.", bad, ANN + b"\nTwo.")
    assert read(tmp_path, "a.mbox", data) == ["One.", "Two."]
    (skipped,) = imported(tmp_path / "a.mbox")[1].skipped
    assert skipped.startswith(f"message 2 of {tmp_path / 'a.mbox'}: it ")
    assert capsys.readouterr().err == f"Skipped {skipped}.\n"


def test_damage_to_one_message_never_costs_another(tmp_path):
    rng = random.Random(8)
    messages = [data for name, data in MESSAGES.items() if name != "saved as UTF-16"]
    for _ in range(200):
        damaged = bytearray(rng.choice(messages))
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.randrange(4)] = rng.choice(
                [b"", b"\n", b"\xff", b'"', b"*=", b";"]
            )
        (tmp_path / "a.mbox").write_bytes(mailbox(ANN + b"\nOne.", damaged, ANN + b"\nTwo."))
        found, _ = imported(tmp_path / "a.mbox", ["ann@example.org"])
        assert (found[0], found[-1]) == ("One.", "Two.")


@pytest.fixture(params=["mailbox", "folder"])
def inbox(request, tmp_path):
    messages = [
        message('"ann@example.org" <bob@example.org>', "His first."),
        message("Ann <Ann@Example.org>", "Mine."),
        message("bob@example.org (Bob)", "His second."),
        message("=?utf-8?q?Ann?=\n <ann@work.example>", "Mine at work."),
    ]
    folder = tmp_path / "mail"
    folder.mkdir()
    if request.param == "mailbox":
        messages = [mailbox(*messages)]
    for number, data in enumerate(messages):
        (folder / f"{number}.{'eml' if len(messages) > 1 else 'mbox'}").write_bytes(data)
    (folder / "notes.txt").write_text("Notes.")
    return folder


def test_mail_from_several_senders_is_not_read_until_the_user_is_known(inbox):
    found, report = imported(inbox)
    assert found == []
    assert report.senders == [
        ("bob@example.org", 2),
        ("ann@example.org", 1),
        ("ann@work.example", 1),
    ]
    with pytest.raises(NextwordError, match=r"bob@example.org \(2\), ann@example.org.*--sender"):
        built_from(inbox)
    with pytest.raises(NextwordError, match=r"No message is from an@example.org.*ann@example.org"):
        built_from(inbox, ["an@example.org"])

    own = ["ANN@example.org", "ann@work.example"]
    found, report = imported(inbox, own)
    assert found == built_from(inbox, own) == ["Mine.", "Mine at work.", "Notes."]
    assert report.skipped == ["the messages of other senders: 2"]
    assert imported(inbox, [])[0] == ["Notes."]


def test_the_same_mail_counts_once_in_any_file(learner, tmp_path):
    letter = message("ann@example.org", "We like tea.\nWe like cake.")
    (tmp_path / "a.eml").write_bytes(letter.replace(b"\n", b"\r\n"))
    (tmp_path / "a.mbox").write_bytes(mailbox(letter))
    counts = [
        learn_from_files(learner, [tmp_path / name], lambda *_: None, lambda: False).new_paragraphs
        for name in ("a.eml", "a.eml", "a.mbox")
    ]
    assert (counts, dict(learner.store.words())["like"]) == ([2, 0, 0], 2)


def run(text):
    return f'<r><t xml:space="preserve">{text}</t></r>'


BOX = f"<txbxContent><p>{run('In a box.')}</p></txbxContent>"


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (
            f"{run('We ')}<ins>{run('gladly ')}</ins><del><r><delText>never </delText></r></del>"
            f"<moveFrom>{run('went')}</moveFrom><moveTo>{run('came.')}</moveTo>",
            ["We gladly came."],
        ),
        ("<r><t>Before</t><tab/><drawing/><t>after.</t></r>", ["Before after."]),
        (
            f"<sdt><sdtContent>{run('A well')}</sdtContent></sdt><r><noBreakHyphen/></r>"
            f"<r><instrText>HYPERLINK</instrText></r><hyperlink>{run('known link.')}</hyperlink>",
            ["A well-known link."],
        ),
        (
            f"{run('Around ')}<r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice>"
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent></r>{run('it.')}",
            ["In a box.", "Around it."],
        ),
    ],
    ids=["tracked changes", "picture", "fields", "text box"],
)
def test_all_the_text_of_a_word_document(tmp_path, xml, expected):
    spaces = (
        'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        for part, body in [
            ("document", xml),
            ("footnotes", run("Note.")),
            ("comments", run("No.")),
        ]:
            archive.writestr(f"word/{part}.xml", f"<{part} {spaces}><p>{body}</p></{part}>")
    assert paragraphs(tmp_path / "a.docx") == [*expected, "Note."]


@pytest.mark.parametrize(
    "table",
    [
        'Note,Price\n"Well, she said ""yes"".",3.5\nFine.,4\n',
        'Note;Price\r\n"Well, she said ""yes"".";3,5\r\n;\r\nFine.;4,5\r\n',
        'sep=|\nNote|Price\nWell, she said "yes".|3\nFine.|4',
        'Note\tPrice\nWell, she said "yes".\t3\nFine.\t4',
    ],
)
def test_the_cells_of_a_table(tmp_path, table):
    assert read(tmp_path, "a.csv", table.encode()) == [
        "Note",
        "Price",
        'Well, she said "yes".',
        "Fine.",
    ]


def test_a_page_is_read_without_markup_however_deep_it_is(tmp_path):
    page = (
        "<script>no()</script><h1>One</h1>" + "<div>" * 5000 + "Two <b>w</b>ords&hellip;<br>Three"
    )
    assert read(tmp_path, "a.html", page.encode()) == ["One", "Two words…", "Three"]


@pytest.mark.parametrize("zipped", [False, True])
def test_building_and_learning_read_the_same_of_a_folder(tmp_path, capsys, zipped):
    folder = tmp_path / "writings"
    folder.mkdir()
    document = docx.Document()
    document.add_paragraph("From Word.")
    document.save(folder / "a.docx")
    (folder / "b.eml").write_bytes(ANN + HTML + b"<p>From <i>mail</i>.<blockquote>No.")
    (folder / "c.csv").write_text('1,"From a table, too."\n')
    (folder / "d.md").write_text("From *Markdown*.")
    (folder / "empty.txt").touch()
    (folder / "keys.csv").write_text("name,login_password\nbank,velvetotter\n")
    (folder / "page.html").write_text("<p>Saved from the web.")
    if zipped:
        folder = tmp_path / shutil.make_archive(folder, "zip", folder)
    found, report = imported(folder)
    expected = ["From Word.", "From mail.", "From a table, too.", "From Markdown."]
    assert found == built_from(folder) == expected
    assert [each.rpartition(": ")[2] for each in report.skipped] == [
        "it is empty",
        "it has a column of passwords",
        "a .html file is read only if it is chosen itself",
    ]
    assert capsys.readouterr().err == "".join(f"Skipped {each}.\n" for each in report.skipped)
