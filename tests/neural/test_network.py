import random
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save_file

from nextword_desktop.neural import installing
from nextword_desktop.neural.model import NeuralModel
from nextword_desktop.neural.network import KvCache, Network
from nextword_desktop.neural.prompt import Prompt
from tests.neural import tiny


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


def first_row(model, text):
    return model.forecast(Prompt(text, True), [()])[0]


def hurried_row(model, text):
    return model.carry_out(model.hurry(Prompt(text, True), 20), [()])[0]


def read_backlog(model):
    while model.backlog:
        model.read_backlog()


def words(seed, count):
    return "".join(random.Random(seed).choices([" the", " cat", " m", " t", " c"], k=count))


def test_cached_results_equal_fresh_ones_over_random_edits(converted):
    rng, folder = random.Random(4), converted[1].folder
    model, text = NeuralModel(folder), ""
    for _ in range(60):
        place = rng.choice([len(text), len(text), rng.randint(0, len(text))])
        added = "".join(rng.choices(["the ", "cat ", "é", "\n", "m"], k=rng.choice([0, 1, 9, 150])))
        text = text[: max(place - rng.choice([0, 1, 40]), 0)] + added + text[place:]
        prompt = Prompt(text[: rng.choice([len(text), place])], True)
        if rng.random() < 0.3:
            hurried_row(model, prompt.text)
            model.read_backlog()  # Begun, and dropped.
            continue
        fresh = NeuralModel(folder)
        for branches in rng.choices([[()], [(20,)], [(20, 30), (21,)], [(20, 30, 9)]], k=3):
            rows = model.forecast(prompt, branches), fresh.forecast(prompt, branches)
            assert distance(*map(np.array, rows)) < 0.02 * len(branches)
    assert len(text) > 1500


def test_a_branch_gives_the_chance_that_the_word_ends(converted):
    weights, installed = converted
    model, at = NeuralModel(installed.folder), tiny.TOKENS.index
    (row,) = model.forecast(Prompt("the", True), [(at("Ġcat"), at("s"))])
    expected = tiny.reference(weights, [0, at("t"), at("he"), at("Ġcat"), at("s")])
    assert row[at("a")] == pytest.approx(expected[at("a")], rel=0.1)
    assert row[model.tokens.end] == pytest.approx(expected @ model.tokens.ends_word, rel=0.05)
    assert [model.tokens.ends_word[at(token)] for token in ("Ġthe", ".", "at", "7")] == [1, 1, 0, 0]


def test_after_a_jump_the_end_is_read_first_and_the_rest_behind_it(converted, tokens_read):
    weights, installed = converted
    model, text = NeuralModel(installed.folder), words(1, 300)
    tokens = model.tokens.encode(text)
    assert distance(hurried_row(model, text), tiny.reference(weights, [0, *tokens[-19:]])) < 0.03
    model.read_backlog()
    hurried_row(model, text + " cat")
    assert tokens_read == [20, 8, 1]
    read_backlog(model)
    tokens_read.clear()
    whole = tiny.reference(weights, [0, *model.tokens.encode(text + " cat the")])
    assert distance(hurried_row(model, text + " cat the"), whole) < 0.03
    assert (tokens_read, model.backlog) == ([1], None)


def test_when_the_start_moves_on_the_old_reading_answers_until_the_new_is_done(
    converted, tokens_read
):
    weights, installed = converted
    model, dropped, kept = NeuralModel(installed.folder), words(1, 200), words(2, 400)
    first_row(model, dropped + kept)
    tokens_read.clear()
    old = tiny.reference(weights, [0, *model.tokens.encode(dropped + kept + " cat")])
    assert distance(hurried_row(model, kept + " cat"), old) < 0.03
    assert tokens_read == [1]
    read_backlog(model)
    new = tiny.reference(weights, [0, *model.tokens.encode(kept + " cat")])
    assert distance(hurried_row(model, kept + " cat"), new) < 0.03 < distance(old, new)


def test_an_interrupted_reading_harms_no_later_one(converted):
    model, text = NeuralModel(converted[1].folder), words(1, 100)
    hurried_row(model, text)
    model.interrupt()
    with pytest.raises(Exception, match="terminate"):
        model.read_backlog()
    model.resume()
    read_backlog(model)
    assert (
        distance(hurried_row(model, text), first_row(NeuralModel(converted[1].folder), text)) < 0.02
    )


def test_only_new_tokens_are_read(converted, tokens_read):
    model, text = NeuralModel(converted[1].folder), "the" + " cat" * 200

    def cost(text):
        tokens_read.clear()
        first_row(model, text)
        return list(tokens_read)

    pieces = cost(text)
    assert sum(pieces) == 203
    assert max(pieces) <= 24
    assert cost(text + " the") == [1]
    assert cost(text[:-8]) == [1]
    assert sum(cost("m" * 50)) == 51
    assert cost(text) == [2]
