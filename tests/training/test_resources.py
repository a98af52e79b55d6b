"""However the work is cut up, the model is the same."""

import random
import tempfile

import numpy as np
import pytest

from nextword_desktop import NextwordError
from nextword_desktop.model.ngrams import SMOOTHINGS, NgramModel
from nextword_desktop.storage import decoding
from nextword_desktop.text.tokenizer import Tokenizer
from nextword_desktop.training import corpus, numbering, parts
from nextword_desktop.training.build import build
from nextword_desktop.training.recipe import Recipe, Source
from nextword_desktop.training.resources import Resources
from nextword_desktop.training.sorting import sorted_order
from tests.support import as_text, model_from, random_sentences

WORDS = "the a , cat The dog. saw ran US us to big red it we go home now up café don't"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("sources"), random.Random(8)
    for name in ("one", "two", "sample"):
        (folder / name).write_text(as_text(random_sentences(rng, 1500, WORDS)), encoding="utf-8")
    return Source(folder / "one"), Source(folder / "two", 0.5)


def built(folder, recipe, fit_to=(), **resources):
    build(recipe, folder / "out.nwm", fit_to, resources=Resources(**resources))
    return (folder / "out.nwm").read_bytes()


def spill_everything(monkeypatch):
    monkeypatch.setattr(Resources, "waiting_bytes", 0)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("settings", [{"order": 2}, {"order": 5, "max_mb": 0.02}, {"top_k": 2}])
def test_small_parts_on_disk_and_many_threads(tmp_path, monkeypatch, sources, smoothing, settings):
    recipe = Recipe(sources, smoothing=smoothing, **settings)
    expected = built(tmp_path, recipe, workers=1)
    spill_everything(monkeypatch)
    monkeypatch.setattr(parts, "PART_ROWS", 900)
    assert built(tmp_path, recipe, workers=3) == expected
    assert [file.name for file in tmp_path.iterdir()] == ["out.nwm"]


def test_fitting_in_small_parts(tmp_path, monkeypatch, sources):
    sample = [sources[0].path.with_name("sample")]
    expected = built(tmp_path, Recipe(sources), sample)
    monkeypatch.setattr(parts, "PART_ROWS", 900)
    assert built(tmp_path, Recipe(sources), sample) == expected


def test_several_processes_and_small_blocks(tmp_path, monkeypatch, sources):
    expected = built(tmp_path, Recipe(sources), workers=1)
    monkeypatch.setattr(corpus, "_PARALLEL_BYTES", 0)
    monkeypatch.setattr(decoding, "BLOCK", 500)
    assert built(tmp_path, Recipe(sources), workers=3) == expected


def test_one_phrase_over_and_over_is_merged_as_it_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 100)
    monkeypatch.setattr(decoding, "BLOCK", 200)
    path = model_from(tmp_path, "go go go on\n" * 300 + "go go go off\n" * 100, smoothing="katz")
    model = NgramModel(path)
    find = model.vocabulary.find
    assert model.distribution([find("go")] * 3)[find("on")] == pytest.approx(300 / 401, rel=1e-3)


def test_a_full_disk_is_explained_and_the_old_model_kept(tmp_path, monkeypatch, sources):
    def full_disk(**_):
        raise OSError(28, "No space left on device")

    old = built(tmp_path, Recipe(sources, order=2))
    spill_everything(monkeypatch)
    monkeypatch.setattr(tempfile, "TemporaryFile", full_disk)
    with pytest.raises(NextwordError, match=r"working data.*No space left"):
        built(tmp_path, Recipe(sources))
    assert (tmp_path / "out.nwm").read_bytes() == old


def test_more_words_than_the_memory_holds_are_refused(tmp_path, monkeypatch, sources):
    monkeypatch.setattr(corpus, "_TOKEN_BYTES", 1 << 28)
    with pytest.raises(NextwordError, match=r"too little.*--memory-mb"):
        built(tmp_path, Recipe(sources))


@pytest.mark.parametrize(("most_entries", "slot_bits"), [(10**6, 12), (10**6, 2), (20, 12)])
def test_training_sees_the_tokens_that_typing_does(monkeypatch, most_entries, slot_bits):
    monkeypatch.setattr(numbering, "_SLOT_BITS", slot_bits)
    monkeypatch.setattr(numbering, "_SLICE_BYTES", 60)
    pieces = [
        *["Mr.", "Lee", "\"It's", "5", "p.m.", "www.example.org!", "😊", "ÿ", "well-known", "a"],
        *["sixteenletterssss", "sixteenletterss", "sixteenlettersss", "достопримечательность"],
        *[" "] * 12,
        *["\n", "\n", "\t", "\u2028", "\xa0", "\x85", "\x0c", "\x1f", "\u200b", "x" * 400],
    ]
    monkeypatch.setattr(numbering.gate, "_SHORTEST_TO_COPY", 10**6)  # Pieces touch, as in secrets.
    rng, tokenizer = random.Random(9), Tokenizer(["mr"])
    numberer, tokens = numbering.Numberer(["mr"], most_entries), []
    for length in range(150):
        text = "".join(rng.choices(pieces, k=length)) + "\n"
        block = numberer.number(text.encode())
        tokens[block.known :] = block.new_tokens
        assert [tokens[number] for number in block.stream] == tokenizer.tokens(text)


def test_sorting_agrees_with_numpy():
    rng = np.random.default_rng(2)
    for size in (0, 1, 2, 1024, 5000):
        for highest in (1, 3, 1 << 21, (1 << 31) - 1):
            values = rng.integers(highest, size=6, dtype=np.int32)
            columns = list(rng.choice(values, (5, size)))
            assert sorted_order(columns).tolist() == np.lexsort(columns[::-1]).tolist()
