import bz2
import gzip
import lzma
import pickle
import random
import re
import tarfile
import zipfile

import pytest

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import decoding
from nextword_desktop.training.sources import find_sources

TEXT = "We met at the café on Monday.\nIt’s a “naïve” plan, she said.\nThe end\n"
RUSSIAN = "Мы встретились в понедельник утром.\nЭто был очень хороший день для всех нас.\n"
PICTURE = b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(2000)


def read(tmp_path, data, name="text.txt"):
    (tmp_path / name).write_bytes(data)
    (source,) = find_sources([tmp_path / name])
    return "".join(source.blocks())


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def names(*inputs, language="en"):
    return [source.name for source in find_sources(inputs, language)]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK", 101)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "codec"),
    [
        *((TEXT, codec) for codec in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
        (TEXT, "cp1252"),
        *((RUSSIAN, codec) for codec in ["cp1251", "koi8-r", "utf-16-le", "utf-16"]),
    ],
)
def test_encodings_and_line_ends_give_the_same_text(tmp_path, text, codec, end):
    assert read(tmp_path, text.replace("\n", end).encode(codec)) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_blocks_are_whole_lines_wherever_the_reads_end(tmp_path, small_blocks, codec):
    rng = random.Random(2)
    lines = ["".join(rng.choices("ab ä😊", k=rng.randint(1, 12))) for _ in range(500)]
    data = "".join(line + rng.choice(["\n", "\r\n", "\r"]) for line in lines).encode(codec)
    assert read(tmp_path, data).split("\n") == [*lines, ""]
    blocks = list(find_sources([tmp_path / "text.txt"])[0].blocks())
    assert all(block.endswith("\n") and len(block) < 250 for block in blocks)


def test_an_endless_line_is_broken_between_words(tmp_path, small_blocks):
    text = read(tmp_path, "wörd ".encode() * 1000)
    assert text.split() == ["wörd"] * 1000
    assert max(map(len, text.split("\n"))) < 250


def test_the_first_accent_may_come_late(tmp_path):
    text = "plain words\n" * 400_000 + "Grüße für später\n"
    assert read(tmp_path, text.encode("cp1252")).endswith("words\nGrüße für später\n")


def test_stray_bytes_spoil_nothing_else(tmp_path):
    data = TEXT.encode() + b"it\x92s old\n" + "très tôt ".encode() + b"\xf0\x9f\n" + TEXT.encode()
    assert read(tmp_path, data) == f"{TEXT}it\ufffds old\ntrès tôt \ufffd\n{TEXT}"


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"hello\0 there\nfoo\x1a bar\nlast", "hello there\nfoo bar\nlast\n"),
        (b"one\0\0two\n\x1athree\0\r\n\x1a", "one two\nthree\n"),
        (b"a b\n" + b"\0" * 50 + b"c d\n", "a b\nc d\n"),
        (b"hi you\0\n", "hi you\n"),
    ],
)
def test_nul_and_ctrl_z_end_nothing(tmp_path, data, text):
    before = "Plain words come first.\n" * 20
    assert read(tmp_path, before.encode() + data) == before + text


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.GZ", gzip.compress), ("a.txt.xz", lzma.compress), ("a.Bz2", bz2.compress)],
)
def test_compressed_files(tmp_path, name, pack):
    assert read(tmp_path, pack(TEXT.encode("utf-16")), name) == TEXT
    (source,) = find_sources([write_zip(tmp_path / "a.ZIP", {name: pack(TEXT.encode())})])
    assert "".join(pickle.loads(pickle.dumps(source)).blocks()) == TEXT


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.txt", b"", "empty"),
        ("blank.txt", "\n \n".encode("utf-16"), "empty"),
        ("zeros.txt", bytes(500), "empty"),
        ("picture.txt", PICTURE, "not text"),
        ("noise.txt", PICTURE[8:], "not text"),
        ("letter.rtf", rb"{\rtf1\ansi Hello.\par}", "RTF"),
        ("cut.gz", gzip.compress(TEXT.encode() * 9000)[:-9], "cut short"),
        ("cut.xz", lzma.compress(TEXT.encode())[:-20], "cut short"),
        ("cut.bz2", bz2.compress(TEXT.encode())[:-20], "cut short"),
        ("cut.zip", b"PK\3\4 and no more", "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(tmp_path, capsys, name, data, cause):
    with pytest.raises(NextwordError, match=f"{name}.*{cause}"):
        read(tmp_path, data, name)
    (tmp_path / "zz.txt").write_bytes(TEXT.encode())
    assert ["".join(source.blocks()) for source in find_sources([tmp_path])][-1] == TEXT
    assert re.fullmatch(f"Skipped .*{name}.*{cause}.*\n", capsys.readouterr().err)


def test_missing_input_and_a_folder_without_text(tmp_path):
    with pytest.raises(NextwordError, match=r"gone\.txt.*no such file"):
        names(tmp_path / "gone.txt")
    with pytest.raises(NextwordError, match="holds no text"):
        names(tmp_path)


def test_the_course_corpus_by_language_packed_or_not(tmp_path):
    kinds = ["blogs", "news", "twitter"]
    members = {
        f"final/{locale}/{locale}.{kind}.txt": f"{locale} {kind}\r\n"
        for locale in ["de_DE", "en_US", "fi_FI", "ru_RU"]
        for kind in kinds
    }
    junk = {"__MACOSX/final/._en_US.blogs.txt": PICTURE, "final/.DS_Store": "x", "final/": ""}
    packed = write_zip(tmp_path / "Coursera-SwiftKey.zip", members | junk)
    with zipfile.ZipFile(packed) as archive:
        archive.extractall(tmp_path)
    for place in (packed, tmp_path / "final", tmp_path):
        assert names(place) == [f"en_US.{kind}.txt" for kind in kinds]
        for language in ("de", "de_DE"):
            texts = ["".join(source.blocks()) for source in find_sources([place], language)]
            assert texts == [f"de_DE {kind}\n" for kind in kinds]
        with pytest.raises(NextwordError, match="de, en, fi, ru"):
            names(place, language="sv")
    assert names(tmp_path / "final/fi_FI/fi_FI.news.txt") == ["fi_FI.news.txt"]


def test_a_folder_gives_each_text_once_under_a_name_of_its_own(tmp_path):
    for name in ["a/notes.txt", "b/notes.txt", "news.2007.en", "report.html", ".git/config"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(TEXT.encode())
    (tmp_path / "photo.png").write_bytes(PICTURE)
    found = names(tmp_path, tmp_path / "a/../a/notes.txt")
    assert found == ["a/notes.txt", "b/notes.txt", "news.2007.en"]


def test_linked_folders_and_a_zip_beside_a_namesake_are_read(tmp_path):
    for name in ["corpus/notes.txt", "elsewhere/far.txt"]:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(TEXT.encode())
    (tmp_path / "corpus/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "corpus/loop").symlink_to(tmp_path / "corpus")
    write_zip(tmp_path / "corpus/old.zip", {"notes.txt": "Other words"})
    assert names(tmp_path / "corpus") == ["far.txt", "corpus/notes.txt", "old.zip/notes.txt"]


def test_a_tar_archive_is_not_taken_for_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode())
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "a.txt")
    with pytest.raises(NextwordError, match="not text"):
        names(tmp_path / "a.tar.gz")
