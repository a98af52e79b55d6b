import codecs
import random

import pytest
from chardet.registry import REGISTRY

from nextword_desktop.storage.encoding import NAMES
from nextword_desktop.storage.opening import read_file
from nextword_desktop.storage.saving import encode
from tests.storage.reading import built_from, paragraphs

LINES = ["Grüße aus Köln, schön.", "Plain words only here.", "Привет, как дела.", "It’s 😊 now."]


def opened(tmp_path, data):
    """The text as the editor has it, once it is seen to save as the same bytes."""
    (tmp_path / "a.txt").write_bytes(data)
    file = read_file(tmp_path / "a.txt")
    assert (b"".join(encode(file.lines, file.ends, file.encoding)), file.round_trips) == (
        data,
        True,
    )
    return file


def test_a_stray_byte_or_a_cut_anywhere_spoils_nothing_else(tmp_path):
    rng = random.Random(5)
    whole = " \n".join(LINES).encode()
    for _ in range(200):
        at = rng.randrange(12, len(whole))
        data = rng.choice(
            [
                whole[:at] + bytes([rng.randrange(0x80, 0x100)]) + whole[at:],
                whole[:at] + whole[at + 1 :],
                whole[:at],
                whole[min(at, 70) :],
            ]
        )
        file = opened(tmp_path, data)
        assert "\n".join(file.lines) == data.decode(errors="surrogateescape")
        marked = list(filter(None, data.decode(errors="replace").split("\n")))
        assert list(filter(None, built_from(file.path))) == marked
        assert " ".join(paragraphs(file.path)).split() == " ".join(marked).split()


def test_the_first_stray_byte_is_pointed_out(tmp_path):
    assert opened(tmp_path, "ä\n\ufffd".encode()).remark() == ""
    assert "not UTF-8, first in line 3." in opened(tmp_path, "ä\nö\n".encode() + b"\xff").remark()


@pytest.mark.parametrize("end", ["", "\r\n"])
@pytest.mark.parametrize(
    ("text", "codec"),
    [
        *(
            (text, "cp1252")
            for text in ["café", "I don’t know", "It’s “fine”—really", "Hyvää päivää"]
        ),
        ("The ticket costs £20 at the door, so bring cash.", "cp1252"),
        *((text, "cp1252") for text in ["Price: £20", "Total: €5", "© 2020 Acme", "½ cup at 20°C"]),
        ("Preis: 20 €", "iso8859-15"),
        ("ПРИВЕТ МИР", "cp1251"),
        ("ВНИМАНИЕ! ЗАВТРА СОБРАНИЕ В ДЕСЯТЬ ЧАСОВ", "cp866"),
        ("こんにちは、世界", "iso2022_jp"),
        ("Привет, как дела?", "cp1251"),
        ("Привет, как дела?", "cp866"),
        ("привет, как у тебя дела", "koi8-r"),
        ("Grüße für später, schöne Bücher", "cp850"),
        ("こんにちは、世界", "shift_jis"),
        ("你好，世界。這是測試", "big5"),
        ("Un œuf coûte 2 €", "iso8859-15"),
        ("a ~{<:Ky~} b +AGE-", "ascii"),
    ],
)
def test_short_text_in_an_older_encoding(tmp_path, text, codec, end):
    file = opened(tmp_path, (text + end).encode(codec))
    assert [file.lines[0]] == built_from(file.path) == [text]


def test_every_encoding_that_can_be_detected_can_be_chosen():
    # These four are reported with a byte order, or as UTF-8.
    detected = set(REGISTRY) - {"ascii", "utf-8-sig", "utf-16", "utf-32"}
    assert {codecs.lookup(name).name for name in detected} <= set(NAMES)
    assert len(set(NAMES.values())) == len(NAMES)


@pytest.mark.parametrize(
    ("text", "codec", "prose"),
    [
        ("\x1b[1;31mERROR\x1b[0m Disk full\n", "ascii", "ERROR Disk full"),
        ("\x1b[32mGrüße\x1b[m für später\n", "utf-8", "Grüße für später"),
        ("The end.\r\n\x1a", "ascii", "The end."),
        ("Привет, как дела?\r\n\x1a\x1a\x1a", "cp866", "Привет, как дела?"),
    ],
)
def test_control_characters_do_not_make_text_binary(tmp_path, text, codec, prose):
    file = opened(tmp_path, text.encode(codec))
    assert file.lines == text.replace("\r", "").split("\n")
    assert paragraphs(file.path) == built_from(file.path) == [prose]


def test_the_letters_that_show_the_encoding_may_come_late(tmp_path):
    text = "Plain words.\n" * 30_000 + "Привет, как у тебя дела?"
    assert opened(tmp_path, text.encode("cp1251")).lines[-1] == "Привет, как у тебя дела?"
