import os
import pickle
import random

import numpy as np
import pytest

from nextword_desktop import Predictor
from nextword_desktop.model import container
from nextword_desktop.model.container import ModelError
from nextword_desktop.model.ngrams import NgramModel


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


def test_wrong_tables_under_a_right_checksum_never_crash(tiny_model, tmp_path):
    rng = random.Random(7)
    metadata, arrays = container.read(tiny_model)
    refused = 0
    for attempt in range(200):
        name = rng.choice(list(arrays))
        spoiled = arrays[name][: rng.choice([None, None, -1, 0])].copy()
        if len(spoiled):
            spoiled.view(np.uint8)[rng.randrange(spoiled.nbytes)] = rng.randrange(256)
        path = tmp_path / f"{attempt}.nwm"
        path.write_bytes(b"".join(container.encode(metadata, {**arrays, name: spoiled})))
        try:
            predictor = Predictor(path)
        except ModelError:
            refused += 1
        else:
            assert len(predictor.predict("Thank you very ") + predictor.predict("We say he")) == 6
    assert refused > 100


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
