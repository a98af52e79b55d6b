import random

import numpy as np
import pytest

from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.training.smoothing import discounts
from tests.support import model_from, random_sentences
from tests.training.reference import Reference

QUANTISATION = 1e-3


def probabilities(model, context):
    vector = model.distribution([model.vocabulary.find(token) for token in context])
    return {model.vocabulary.form(index): value for index, value in enumerate(vector)}


def as_text(sentences):
    return "\n".join(map(" ".join, sentences))


def test_a_corpus_small_enough_to_do_by_hand(tmp_path):
    model = NgramModel(model_from(tmp_path, "a b\na b\na c\nb c\n", order=2))
    # So few counts cannot estimate discounts, which are then 0.5, 1 and 1.5.
    # a follows one token (<s>), b two (<s>, a) and c two (a, b): 5 in all, less 2.5 of discounts,
    # which a, b, c and <unknown> share evenly.
    even = 2.5 / 5 / 4
    a, b, c = 0.5 / 5 + even, 1 / 5 + even, 1 / 5 + even
    expected = {
        # <s> is followed by a 3 times and by b once.
        "<s>": {"a": 1.5 / 4 + 2 / 4 * a, "b": 0.5 / 4 + 2 / 4 * b, "c": 2 / 4 * c},
        # a is followed by b twice and by c once.
        "a": {"a": 1.5 / 3 * a, "b": 1 / 3 + 1.5 / 3 * b, "c": 0.5 / 3 + 1.5 / 3 * c},
        # Nothing follows c.
        "c": {"a": a, "b": b, "c": c, "<unknown>": even, "<s>": 0},
    }
    for context, words in expected.items():
        found = probabilities(model, [context])
        assert {word: found[word] for word in words} == pytest.approx(words, rel=QUANTISATION)


def test_discounts_by_hand():
    # Y = 8 / (8 + 2 * 4) = 0.5
    counts = np.array([1] * 8 + [2] * 4 + [3] * 2 + [4] + [9])
    assert discounts(counts) == (1 - 2 * 0.5 * 4 / 8, 2 - 3 * 0.5 * 2 / 4, 3 - 4 * 0.5 * 1 / 2)


def test_harder_smoothing_by_hand(tmp_path):
    path = model_from(tmp_path, "a b\n", order=2, discount_scale=1.5, context_doubt=1.0)
    # Every count is 1 and keeps 1 - 1.5 * 0.5. Each context's total is one more than its counts.
    b = 0.25 / 3 + (1 - 0.5 / 3) / 3
    expected = 0.25 / 2 + (1 - 0.25 / 2) * b
    assert probabilities(NgramModel(path), ["a"])["b"] == pytest.approx(expected, rel=QUANTISATION)


@pytest.mark.parametrize("weights", [(1, 1), (1, 0.2), (30, 5)])
@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_agrees_with_the_plain_reference(tmp_path, order, weights):
    rng = random.Random(order)
    sources = [random_sentences(rng, 300), random_sentences(rng, 150, "we go to the shop at noon")]
    model = NgramModel(model_from(tmp_path, *map(as_text, sources), order=order, weights=weights))
    reference = Reference(sources, order, weights)
    for sentence in [*random_sentences(rng, 15), *sources[0][:15], *sources[1][:10]]:
        context = ["<s>", *sentence[: rng.randint(0, len(sentence))]]
        expected = {word: reference.probability(context, word) for word in reference.tokens}
        assert probabilities(model, context) == pytest.approx(
            {"<s>": 0, **expected}, rel=QUANTISATION
        )


@pytest.mark.parametrize("max_mb", [0.003, 0.006, 0.02, 40])
def test_any_size_is_kept_to_and_sums_to_one(tmp_path, max_mb):
    rng = random.Random(3)
    path = model_from(tmp_path, as_text(random_sentences(rng, 3000)), order=5, max_mb=max_mb)
    assert min(max_mb * 1e6 - 1500, 50_000) < path.stat().st_size <= max_mb * 1e6
    model = NgramModel(path)
    for sentence in random_sentences(rng, 100):
        total = sum(probabilities(model, ["<s>", *sentence]).values())
        assert total == pytest.approx(1, abs=QUANTISATION)


def test_pruning_keeps_what_predicts(tmp_path):
    text = as_text(random_sentences(random.Random(4), 3000)) + "\nthe big zebra" * 40
    model = NgramModel(model_from(tmp_path, text, order=4, max_mb=0.0032))
    assert sum(model.metadata["ngrams"][1:]) < 200
    found = probabilities(model, ["<s>", "the", "big"])
    assert max(found, key=found.get) == "zebra"
