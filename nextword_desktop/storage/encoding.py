"""Which encoding some bytes are in."""


def detect_encoding(data: bytes) -> str | None:
    """A Python codec name, or None for bytes that are no text."""
    import chardet  # Slow to import, and not needed before a file is opened.

    eras = chardet.EncodingEra
    return chardet.detect(
        data,
        max_bytes=max(len(data), 1),
        # Short Western texts are mistaken for the Mac, DOS and mainframe code pages.
        encoding_era=eras.MODERN_WEB | eras.LEGACY_ISO,
        prefer_superset=False,
        compat_names=False,
    )["encoding"]
