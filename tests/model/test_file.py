import os
import pickle
import random
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from nextword_desktop import Predictor
from nextword_desktop.model import container
from nextword_desktop.model.container import ModelError
from nextword_desktop.model.ngrams import SMOOTHINGS, NgramModel
from tests.support import model_from


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:5], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"x", "checksum"),
        (lambda data: data[:-90] + b"damage" + data[-84:], "checksum"),
        (lambda data: bytes(len(data)), "not a Nextword model"),
        (lambda data: pickle.dumps({"the": 1}), "not a Nextword model"),
        (lambda data: data[:8] + b"\x02" + data[9:], "version 2, which is newer"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tiny_model, tmp_path, spoil, message):
    path = tmp_path / "bad.nwm"
    path.write_bytes(spoil(tiny_model.read_bytes()))
    with pytest.raises(ModelError, match=f"bad.nwm.*{message}"):
        NgramModel(path)


@pytest.mark.parametrize("name", ["missing.nwm", "."])
def test_an_unreadable_path_gets_a_clear_error(tmp_path, name):
    with pytest.raises(ModelError, match="Cannot read the model"):
        NgramModel(tmp_path / name)


def test_every_changed_byte_is_noticed(tiny_model, tmp_path):
    rng = random.Random(6)
    sound = tiny_model.read_bytes()
    for place in [*range(32), *rng.sample(range(len(sound)), 100)]:
        data = bytearray(sound)
        data[place] ^= 1 << rng.randrange(8)
        path = tmp_path / f"{place}.nwm"
        path.write_bytes(data)
        with pytest.raises(ModelError):
            NgramModel(path)


def spoil_tables(rng, metadata, arrays):
    name = rng.choice(list(arrays))
    spoiled = arrays[name][: rng.choice([None, None, None, -1, 0])].copy()
    if len(spoiled) and rng.random() < 0.4:
        # The first items are those of the special tokens.
        odd = [0, np.nan, np.inf, 1e-44] if spoiled.dtype.kind == "f" else [0, 127]
        spoiled[rng.randrange(len(spoiled)) % rng.choice([2, 10**9])] = rng.choice(odd)
    elif len(spoiled):
        spoiled.view(np.uint8)[rng.randrange(spoiled.nbytes)] = rng.randrange(256)
    if rng.random() < 0.1:
        spoiled = spoiled.view(np.uint8)
    return metadata, {**arrays, name: spoiled}


def spoil_metadata(rng, metadata, arrays):
    odd = rng.choice([None, -1, 0, 2, 99, 1e308, "", "../x\0", [], [1], [""], {}, {"a": 1}])
    return {**metadata, rng.choice(list(metadata)): odd}, arrays


def spoil_words(rng, metadata, arrays):
    name = rng.choice(["forms", "keys"])
    lines = zlib.decompress(arrays[name].data).split(b"\n")
    lines[rng.randrange(len(lines) - 1)] = rng.choice([b"", b"\xff", b"1", b"zz", b"a b", b"<s>"])
    return metadata, {**arrays, name: np.frombuffer(zlib.compress(b"\n".join(lines)), np.uint8)}


@pytest.mark.parametrize(
    "settings",
    [*({"smoothing": name} for name in SMOOTHINGS), {"embedding_examples": 500}],
    ids=str,
)
def test_wrong_contents_under_a_right_checksum_never_crash(tmp_path, settings, request):
    rng = random.Random(request.config.getoption("seed"))
    text = (Path(__file__).parents[1] / "tiny_corpus.txt").read_text(encoding="utf-8")
    sound = container.read(model_from(tmp_path, text, order=3, **settings))
    outcomes = Counter()
    for attempt in range(request.config.getoption("actions") // 8):
        spoil = rng.choice([spoil_tables, spoil_tables, spoil_metadata, spoil_words])
        path = tmp_path / f"{attempt}.nwm"
        path.write_bytes(b"".join(container.encode(*spoil(rng, *sound))))
        try:
            predictor = Predictor(path)
        except ModelError:
            outcomes["refused"] += 1
            continue
        outcomes["opened"] += 1
        predictor.learn("We say hello to Zed.")
        for before in ("", "Thank you very ", "We say he", "Zed met the legsilat"):
            assert len(predictor.predict(before, count=300)) >= 3
            predictor.phrase(before)
    assert min(outcomes["refused"], outcomes["opened"]) > 10


def test_a_failed_write_keeps_the_old_file(tiny_model, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "model.nwm"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(ModelError, match="No space left"):
        container.write(path, *container.read(tiny_model))
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [
        ("model.nwm", b"old")
    ]
