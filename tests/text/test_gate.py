import re

import pytest

from nextword_desktop.text.gate import looks_secret, screen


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
        *("Rechtsschutz", "Geschichtsschreibung"),
    ],
)
def test_ordinary_words(chunk):
    assert not looks_secret(chunk)


@pytest.mark.parametrize(
    "marked",
    [
        "Password:\n×walrus\nSee you",
        "**Passwort**\n\n×purple ×walrus",
        "the password ×is\n×a ×b ×c ×d e",
        "the password ×for ×the ×safe:\n×a ×b c",
        "Here is the password.\n×walrus",
        "User and password\n×me\n×walrus",
        "Пароль ×—\n×морж ×спит",
        "I forgot my password.\nZorvik has it",
        "Password: ×walrus\nZorvik has it",
        "Password:\n\n\n\n\n\nZorvik",
        "Passing:\nZorvik",
    ],
)
def test_the_doubt_goes_on_to_a_line_that_may_be_the_password(marked):
    assert "\n".join(screen(marked.replace("×", "").split("\n"))) == re.sub(r"×\S+", "\0", marked)
