"""Which encoding some bytes are in, and what encodings are called."""

import codecs
import re
from typing import NamedTuple

NAMES = {
    "utf-8": "UTF-8",
    **{f"utf-{n}-{end}": f"UTF-{n} {end.upper()}" for n in (16, 32) for end in ("le", "be")},
    **{f"cp{n}": f"Windows-{n}" for n in (1252, 1250, 1251, *range(1253, 1259), 874)},
    **{f"iso8859-{n}": f"ISO-8859-{n}" for n in (*range(1, 11), *range(13, 17))},
    **{f"koi8-{letter}": f"KOI8-{letter.upper()}" for letter in "rut"},
    "cp932": "Shift JIS",
    "shift_jis_2004": "Shift JIS 2004",
    "euc_jis_2004": "EUC-JP",
    **{f"iso2022_jp_{n}": f"ISO-2022-JP-{n.upper()}" for n in ("2", "2004", "ext")},
    "gb18030": "GB 18030",
    "cp950": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "cp949": "EUC-KR",
    "euc_kr": "EUC-KR (strict)",
    "iso2022_kr": "ISO-2022-KR",
    **{f"cp{n}": f"DOS {n}" for n in (437, 720, 737, 775, 850, 852, *range(855, 859))},
    **{f"cp{n}": f"DOS {n}" for n in (*range(860, 867), 869, 1006, 1125)},
    **{f"mac-{n}": f"Mac {n.title()}" for n in ("roman", "latin2", "cyrillic", "greek")},
    **{f"mac-{n}": f"Mac {n.title()}" for n in ("iceland", "turkish")},
    **{f"cp{n}": f"EBCDIC {n}" for n in (273, 424, 500, 875, 1026, 1140)},
    **{n: n.upper() for n in ("hp-roman8", "hz", "johab", "kz1048", "ptcp154", "tis-620", "utf-7")},
}
"""The codecs that users can choose from: all that the detector knows."""

STRAY_BYTE = re.compile("[\udc80-\udcff]")
"""How a text holds a byte that its encoding cannot read."""

# Small enough that no single step holds the interpreter for long.
_PIECE = 2**16
_STEP = 64
# A byte that can be a letter, unlike the lone £, © or ’ of a text that is otherwise ASCII.
_LETTER = re.compile(rb"[\xc0-\xff]|[\x80-\xbf][\x80-\xff]|[A-Za-z][\x80-\x91\x93-\xbf][a-z]|\0")


class Encoding(NamedTuple):
    codec: str = "utf-8"
    """With its byte order, so that a byte order mark is read and written as any character is."""
    bom: bool = False

    def __str__(self) -> str:
        return NAMES.get(self.codec, self.codec.upper()) + (" with BOM" if self.bom else "")

    @property
    def is_wide(self) -> bool:
        return self.codec.startswith(("utf-16", "utf-32"))

    @property
    def errors(self) -> str:
        """Stray bytes are kept, except where a single byte would shift all that follows."""
        return "strict" if self.is_wide else "surrogateescape"


def detect_codec(data: bytes, declared: str | None = None) -> str | None:
    """For the editor, imports and builds alike. None for bytes that are no text.

    `declared` is the codec that a header names. It only yields to UTF-8 beyond ASCII.
    """
    # The detector rules out UTF-8 at the first stray byte.
    if _is_utf8(data) and not (data.isascii() and (declared or b"\x1b$" in data[:_PIECE])):
        return "utf-8"
    if declared:
        return declared
    # Pages of ASCII tell nothing, and the detector reads only so far.
    steps = range(0, len(data), _STEP)
    start = next((at for at in steps if not data[at : at + _STEP].isascii()), 0)
    sample = data[start : start + _PIECE].rstrip(b"\x1a")  # Ctrl-Z ends a DOS file.
    # The detector would take a lone sign for a letter of Greek or Russian.
    if not (sample.isascii() or _LETTER.search(sample)):
        return "iso8859-15" if b"\xa4" in sample else "cp1252"
    import chardet  # Slow to import, and not needed for most files.

    found = chardet.detect(
        _with_small_letters(sample),
        # A quarter of short English lines with a curly apostrophe would pass for these.
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.LEGACY_MAC,
        prefer_superset=True,
        compat_names=False,
    )
    if (name := found["encoding"]) is None:
        return None
    codec = codecs.lookup(name).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return codec + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    return codec


def _with_small_letters(data: bytes) -> bytes:
    """The detector knows Russian in small letters only, so capitals need a copy in those."""
    for codec in ("cp1251", "cp866"):
        text = data.decode(codec, "replace")
        if re.search("[А-Я]{4}", text) and not re.search("[а-я\0]", text):
            return f"{text} {text.lower()}".encode(codec, "replace")
    return data


def _is_utf8(data: bytes) -> bool:
    """Damaged or not: it has no more faults and NULs than well-formed characters beyond ASCII."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    balance = 0
    for start in range(0, len(data), _PIECE):
        piece = data[start : start + _PIECE]
        text = decoder.decode(piece)
        faults = text.count("\ufffd") - piece.count("\ufffd".encode())
        balance += len(text) - len(text.encode("ascii", "ignore")) - 2 * faults - text.count("\0")
    # One byte left over is as likely the é of an older encoding as the start of a cut character.
    return balance >= (len(decoder.getstate()[0]) == 1)
