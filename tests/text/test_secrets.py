import pytest

from nextword_desktop.text.secrets import looks_secret


@pytest.mark.parametrize(
    "chunk",
    [
        *("hunter2!Xq", "Tr0ub4dor&3", "P@ssword", "pass$word", "(Zorvik1984).", "Zorvik-1984"),
        *("xKqPzLmW", "sk_live_abcdef", "qzxwvbtk", "password:zorvik", "key=zorvik", "Zorvik!Quux"),
    ],
)
def test_secrets(chunk):
    assert looks_secret(chunk)


@pytest.mark.parametrize(
    "chunk",
    [
        *("Zorvik", '"Zorvik,"', "Zorvik's", "Zorvik?!", "**Zorvik**", "McDonald", "O'Neil"),
        *("QPlainTextEdit", "well-known", "NASA", "iPhone", "strengths", "Angstschweiß", "and/or"),
    ],
)
def test_ordinary_words(chunk):
    assert not looks_secret(chunk)
