import random
from dataclasses import replace
from itertools import islice

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save_file

from nextword_desktop.neural import installing
from nextword_desktop.neural.model import NeuralModel
from nextword_desktop.neural.network import KvCache, Network
from nextword_desktop.neural.prompt import Prompt
from tests.neural import tiny

ALL_KNOWN = np.ones(len(tiny.TOKENS), np.float32)


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("neural")
    weights, release = tiny.publish(folder / "source")
    model = installing.install_from(folder / "source", [release], folder / "neural", lambda *_: 0)
    return weights, model


def test_telemetry_is_turned_off_before_a_session_starts(converted, monkeypatch):
    calls = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(onnxruntime, "InferenceSession", lambda *_: calls.append("session"))
    Network(converted[1], 1)
    assert calls == ["off", "session"]


def distance(one, other):
    return np.abs(one - other).sum() / 2


def random_tokens(rng, count):
    return [rng.randrange(len(tiny.TOKENS)) for _ in range(count)]


@pytest.mark.parametrize("length", [1, 2, 7, 60, 700])
def test_the_graph_agrees_with_the_reference(converted, length):
    weights, model = converted
    tokens = random_tokens(random.Random(length), length)
    expected = tiny.reference(weights, tokens)
    assert distance(KvCache(Network(model, 1)).read(tokens), expected) < 0.03
    # The bound is tight enough to tell one text from another that ends the same.
    assert distance(tiny.reference(weights, [5, 9] * length + tokens), expected) > 0.1


def test_an_adapter_is_added_to_the_weights(tmp_path):
    weights, release = tiny.publish(tmp_path / "source")
    rng, name = np.random.default_rng(1), "model.layers.1.mlp.up_proj.weight"
    up, down = rng.normal(0, 0.3, (tiny.INNER, 2)), rng.normal(0, 0.3, (2, tiny.WIDTH))
    save_file({f"{name}.up": up.astype("f2"), f"{name}.down": down.astype("f2")}, tmp_path / "a")
    release = replace(release, adapter=tmp_path / "a")
    model = installing.install_from(tmp_path / "source", [release], tmp_path / "n", lambda *_: 0)
    found = KvCache(Network(model, 1)).read([0, 40, 50])
    adapted = {**weights, name: weights[name].astype(float) + up @ down}
    assert distance(found, tiny.reference(adapted, [0, 40, 50])) < 0.03
    assert distance(found, tiny.reference(weights, [0, 40, 50])) > 0.1


def test_branches_see_the_text_and_their_own_path_only(converted):
    weights, model = converted
    reading, text = KvCache(Network(model, 1)), [0, 11, 12, 13]
    reading.read(text)
    for paths in ([(20,), (21,), (22,)], [(21, 30), (22, 21)], [(21, 30, 20)]):
        for path, found in zip(paths, reading.branch(paths), strict=True):
            assert distance(found, tiny.reference(weights, [*text, *path])) < 0.03
    assert distance(reading.read([*text, 22]), tiny.reference(weights, [*text, 22])) < 0.03


def test_cached_results_equal_fresh_ones_over_random_edits(converted):
    rng, folder = random.Random(4), converted[1].folder
    model, text = NeuralModel(folder), ""
    for _ in range(60):
        place = rng.choice([len(text), len(text), rng.randint(0, len(text))])
        added = "".join(rng.choices(["the ", "cat ", "é", "\n", "m"], k=rng.choice([0, 1, 9, 150])))
        text = text[: max(place - rng.choice([0, 1, 40]), 0)] + added + text[place:]
        prompt = Prompt(text[: rng.choice([len(text), place])], True)
        if rng.random() < 0.3:
            list(islice(model.work_out(prompt, ALL_KNOWN), 2))  # Begun, and dropped.
        else:
            fresh = NeuralModel(folder).forecast(prompt, ALL_KNOWN)
            assert distance(model.forecast(prompt, ALL_KNOWN).tokens, fresh.tokens) < 0.02
    assert len(text) > 1500


def test_only_new_tokens_are_read(converted, tokens_read):
    model, text = NeuralModel(converted[1].folder), "the" + " cat" * 200

    def cost(text):
        tokens_read.clear()
        model.forecast(Prompt(text, True), ALL_KNOWN)
        return list(tokens_read)

    pieces = cost(text)
    assert sum(pieces) == 203
    assert max(pieces) <= 24
    assert cost(text + " the") == [1]
    assert cost(text[:-8]) == [1]
    assert sum(cost("m" * 50)) == 51
    assert cost(text) == [2]
