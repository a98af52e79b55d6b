import random
from itertools import product

import pytest

from nextword_desktop import Predictor
from nextword_desktop.model.ngrams import SMOOTHINGS, NgramModel
from nextword_desktop.training.smoothing import discounts, good_turing
from tests.support import as_text, model_from, probabilities, random_sentences
from tests.training.reference import PlainCounts, Reference

QUANTISATION = 1e-3
# a, b and c are used 3, 3 and 2 times. <s> a 3 times, a b twice; <s> b, a c and b c once.
FOUR_LINES = "a b\na b\na c\nb c\n"


def assert_values(model, context, expected):
    found = probabilities(model, context.split())
    assert {word: found[word] for word in expected} == pytest.approx(expected, rel=QUANTISATION)


def test_kneser_ney_by_hand(tmp_path):
    model = NgramModel(model_from(tmp_path, FOUR_LINES, order=2))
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
        assert_values(model, context, words)


@pytest.mark.parametrize(("settings", "factor"), [({}, 0.4), ({"backoff_factor": 0.9}, 0.9)])
def test_stupid_backoff_by_hand(tmp_path, settings, factor):
    path = model_from(tmp_path, FOUR_LINES, order=3, smoothing="stupid-backoff", **settings)
    for context, scores in {
        "a": {"a": factor * 3 / 8, "b": 2 / 3, "c": 1 / 3},
        "<s> b": {"a": factor**2 * 3 / 8, "b": factor**2 * 3 / 8, "c": 1},
        "c": {"a": 3 / 8, "b": 3 / 8, "c": 2 / 8},
    }.items():
        total = sum(scores.values())
        assert_values(NgramModel(path), context, {w: score / total for w, score in scores.items()})


def test_a_seen_word_keeps_its_own_score_even_below_the_backed_off_one(tmp_path):
    text = "x y\n" * 9 + "x z\n" + "z\n" * 80
    model = NgramModel(model_from(tmp_path, text, order=2, smoothing="stupid-backoff"))
    # Backing off would give z 0.4 * 81 / 100.
    total = 0.9 + 0.1 + 0.4 * 10 / 100
    assert_values(model, "x", {"y": 0.9 / total, "z": 0.1 / total})


def test_katz_by_hand(tmp_path):
    # Pairs: x a, x b, x c, x d, x e and y a once; x f and y b twice; <s> y 3 and <s> x 7 times.
    text = "x a\nx b\nx c\nx d\nx e\nx f\nx f\ny a\ny b\ny b\n"
    model = NgramModel(model_from(tmp_path, text, order=2, smoothing="katz"))
    # n1, n2, n3 = 6, 2, 1, and n4 = 0, so counts up to 2 are discounted. With 3 n3 / n1 = 1/2:
    once, twice = (2 * 2 / 6 - 0.5) / 0.5, (3 * 1 / (2 * 2) - 0.5) / 0.5
    # The 20 words are too few for estimates, so each count up to 5 loses a half, to <unknown>.
    a, b, c, x, y, unknown = 1.5 / 20, 2.5 / 20, 0.5 / 20, 7 / 20, 2.5 / 20, 3.5 / 20
    alpha = (1 - once / 3 - twice * 2 / 3) / (1 - a - b)
    assert_values(model, "y", {"a": once / 3, "b": twice * 2 / 3, "c": alpha * c, "x": alpha * x})
    assert_values(model, "a", {"a": a, "x": x, "<unknown>": unknown})
    # Nothing after <s> is discounted, so it gets an eleventh use.
    assert_values(model, "<s>", {"x": 7 / 11, "y": 3 / 11, "a": 1 / 11 * a / (1 - x - y)})


def test_good_turing_by_hand():
    # 6 n6 / n1 = 0.12
    ratios = [2 * 30 / 100, 3 * 15 / 60, 4 * 8 / 45, 5 * 4 / 32, 6 * 2 / 20]
    expected = [(ratio - 0.12) / 0.88 for ratio in ratios]
    assert good_turing([0, 100, 30, 15, 8, 4, 2, 1]) == pytest.approx(expected)


def test_add_one_by_hand(tmp_path):
    model = NgramModel(model_from(tmp_path, FOUR_LINES, order=3, smoothing="add-one"))
    # Four tokens can follow: a, b, c and <unknown>.
    assert_values(model, "a", {"a": 1 / 7, "b": 3 / 7, "c": 2 / 7, "<unknown>": 1 / 7})
    assert_values(model, "<s> b", {"a": 1 / 5, "b": 1 / 5, "c": 2 / 5})
    assert_values(model, "c", {"a": 4 / 12, "b": 4 / 12, "c": 3 / 12, "<unknown>": 1 / 12})


def test_add_one_puts_the_commoner_of_two_unseen_words_first(tmp_path):
    path = model_from(tmp_path, "so on\nta\n" + "to\n" * 3, smoothing="add-one")
    assert Predictor(path).predict("so t")[:2] == ["to", "ta"]


def test_discounts_by_hand():
    # Y = 8 / (8 + 2 * 4) = 0.5
    having = [0, 8, 4, 2, 1]
    assert discounts(having) == (1 - 2 * 0.5 * 4 / 8, 2 - 3 * 0.5 * 2 / 4, 3 - 4 * 0.5 * 1 / 2)


def test_harder_smoothing_by_hand(tmp_path):
    path = model_from(tmp_path, "a b\n", order=2, discount_scale=1.5, context_doubt=1.0)
    # Every count is 1 and keeps 1 - 1.5 * 0.5. Each context's total is one more than its counts.
    b = 0.25 / 3 + (1 - 0.5 / 3) / 3
    expected = 0.25 / 2 + (1 - 0.25 / 2) * b
    assert probabilities(NgramModel(path), ["a"])["b"] == pytest.approx(expected, rel=QUANTISATION)


@pytest.mark.parametrize("weights", [(1, 1), (1, 0.2), (30, 5)])
@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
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


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("smoothing", ["stupid-backoff", "katz", "add-one"])
def test_the_other_methods_agree_with_the_plain_reference(tmp_path, smoothing, order):
    rng = random.Random(order)
    sentences = random_sentences(rng, 400, " ".join(map("".join, product("bdfg", "aeiou", "kt"))))
    model = NgramModel(model_from(tmp_path, as_text(sentences), order=order, smoothing=smoothing))
    assert (model.metadata["smoothing"], model.order) == (smoothing, order)
    assert model.has_perplexity == (smoothing != "stupid-backoff")
    reference = PlainCounts(sentences, order)
    for sentence in [*sentences[:15], *(sentence[::-1] for sentence in sentences[:15])]:
        context = ("<s>", *sentence[: rng.randint(0, len(sentence))])
        expected = getattr(reference, smoothing.replace("-", "_"))(
            context[1 - order :] if order > 1 else ()
        )
        total = sum(expected.values())
        assert probabilities(model, context) == pytest.approx(
            {"<s>": 0} | {word: score / total for word, score in expected.items()},
            rel=2 * QUANTISATION,
            abs=1e-6,
        )


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_every_method_mixes_with_word_vectors(tmp_path, smoothing):
    model = NgramModel(model_from(tmp_path, FOUR_LINES, smoothing=smoothing, embedding_examples=1))
    for context in (["<s>"], ["<s>", "a"], ["c"]):
        assert sum(probabilities(model, context).values()) == pytest.approx(1, abs=QUANTISATION)
