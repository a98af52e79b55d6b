"""Which encoding some bytes are in, and what encodings are called."""

import codecs
from typing import NamedTuple

NAMES = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32-le": "UTF-32 LE",
    "utf-32-be": "UTF-32 BE",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp1257": "Windows-1257",
    "iso8859-1": "ISO-8859-1",
    "iso8859-2": "ISO-8859-2",
    "iso8859-5": "ISO-8859-5",
    "iso8859-15": "ISO-8859-15",
    "koi8-r": "KOI8-R",
    "cp437": "DOS 437",
    "cp850": "DOS 850",
    "cp866": "DOS 866",
    "mac-roman": "Mac Roman",
    "cp932": "Shift JIS",
    "euc_jp": "EUC-JP",
    "gb18030": "GB 18030",
    "cp950": "Big5",
    "cp949": "EUC-KR",
}
"""The codecs that users can choose from. Detection knows more."""


class Encoding(NamedTuple):
    codec: str = "utf-8"
    """With its byte order, so that a byte order mark is read and written as any character is."""
    bom: bool = False

    def __str__(self) -> str:
        return NAMES.get(self.codec, self.codec.upper()) + (" with BOM" if self.bom else "")


def detect_codec(data: bytes) -> str | None:
    """None for bytes that are no text."""
    import chardet  # Slow to import, and not needed before a file is opened.

    eras = chardet.EncodingEra
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=max(len(data), 1),
        # Short texts in common encodings are mistaken for rare ones. Users can still pick some.
        encoding_era=eras.MODERN_WEB | eras.LEGACY_ISO,
        exclude_encodings=["utf-7", "hz", *(f"iso8859-{part}" for part in (3, 4, 10, 14, 16))],
        prefer_superset=True,
        compat_names=False,
    )
    # A tie goes to the commonest encoding, or "naïve" is read as Latvian.
    tied = [each for each in guesses if each["confidence"] >= 0.98 * guesses[0]["confidence"]]
    name = min(tied, key=lambda each: each["encoding"] != "cp1252")["encoding"]
    if name is None:
        return None
    codec = codecs.lookup(name).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return codec + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    # ASCII has many supersets, and only one of them can hold whatever is typed next.
    return "utf-8" if codec in ("ascii", "cp1252") and data.isascii() else codec
