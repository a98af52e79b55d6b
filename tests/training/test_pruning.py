import random
from collections import Counter

import pytest

from nextword_desktop.model.ngrams import SMOOTHINGS, NgramModel
from tests.support import as_text, model_from, probabilities, random_sentences

SENTENCES = random_sentences(random.Random(3), 3000)
TEXT = as_text(SENTENCES)


def counts(order):
    lines = [("<s>", *sentence) for sentence in SENTENCES]
    return Counter(line[at : at + order] for line in lines for at in range(len(line) - order + 1))


def assert_sums_to_one(model):
    for sentence in random_sentences(random.Random(1), 60):
        total = sum(probabilities(model, ["<s>", *sentence]).values())
        assert total == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("max_mb", [0.003, 0.006, 0.02, 40])
def test_any_size_is_kept_to_and_sums_to_one(tmp_path, max_mb, smoothing):
    path = model_from(tmp_path, TEXT, order=5, max_mb=max_mb, smoothing=smoothing)
    assert min(max_mb * 1e6 - 1500, 50_000) < path.stat().st_size <= max_mb * 1e6
    assert_sums_to_one(NgramModel(path))


@pytest.mark.parametrize("smoothing", ["kneser-ney", "stupid-backoff", "katz"])
def test_pruning_keeps_what_predicts(tmp_path, smoothing):
    text = TEXT + "\nthe big zebra" * 40
    model = NgramModel(model_from(tmp_path, text, order=4, max_mb=0.0032, smoothing=smoothing))
    assert sum(model.metadata["ngrams"][1:]) < 200
    found = probabilities(model, ["<s>", "the", "big"])
    assert max(found, key=found.get) == "zebra"


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize(("prune", "most"), [([0, 1, 2, 3], [1, 2, 3]), ([0, 9, 1], [9, 1, 1])])
def test_by_count(tmp_path, prune, most, smoothing):
    model = NgramModel(model_from(tmp_path, TEXT, prune=prune, smoothing=smoothing))
    expected = [
        sum(n > limit for n in counts(order).values()) for order, limit in enumerate(most, 2)
    ]
    assert model.metadata["ngrams"][1:] == expected
    assert_sums_to_one(model)


def test_pruned_katz_needs_no_scaling(tmp_path):
    """Its back-off weights are made for the n-grams that are left, so those keep their values."""
    whole = NgramModel(model_from(tmp_path, TEXT, smoothing="katz"))
    (tmp_path / "pruned").mkdir()
    pruned = NgramModel(
        model_from(tmp_path / "pruned", TEXT, smoothing="katz", prune=[0, 30, 9, 2])
    )
    kept = [gram for gram, count in counts(4).items() if count > 2]
    for *context, word in kept[::7]:
        expected = probabilities(whole, context)[word]
        assert probabilities(pruned, context)[word] == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("coverage", [0.3, 0.9])
def test_by_coverage(tmp_path, coverage):
    model = NgramModel(model_from(tmp_path, TEXT, ngram_coverage=coverage))
    for order, kept in enumerate(model.metadata["ngrams"][1:], 2):
        uses = sorted(counts(order).values(), reverse=True)
        assert sum(uses[: kept - 1]) < coverage * sum(uses) <= sum(uses[:kept])


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_to_the_top_words_of_each_context(tmp_path, smoothing):
    text = "we, " * 9 + "\nwe go" * 4 + "\nwe run" * 3 + "\nwe sit" * 2 + "\nthey nap" * 2
    model = NgramModel(model_from(tmp_path, text, order=2, top_k=2, smoothing=smoothing))
    # <s> we, <s> they, "," we, we go, we run, they nap
    assert (model.metadata["ngrams"][1], model.has_perplexity) == (6, False)
    found = probabilities(model, ["we"])
    assert found["go"] > found["run"] > found["sit"] == found["nap"]
    assert sum(found.values()) == pytest.approx(1, abs=1e-3)
