import math

import pytest

from nextword_desktop import Predictor
from nextword_desktop.neural.model import NeuralModel
from nextword_desktop.neural.scoring import Scorer
from tests.neural import tiny
from tests.spelling.checking import Checking


def finish(steps):
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


@pytest.mark.parametrize("tokens_at_once", [1, 5, 64])
def test_texts_that_share_a_beginning_score_as_they_would_alone(
    neural_home, tmp_path, tokens_at_once
):
    weights, _ = tiny.publish(tmp_path / "again")
    model = NeuralModel(neural_home / "neural")
    texts = [("the", " cat sat"), ("the", " mat"), ("the cat", " sat on"), ("", "a")]
    expected = []
    for before, after in texts:
        known, new = [0, *model.tokens.encode(before)], model.tokens.encode(after)
        chances = [tiny.reference(weights, known + new[:at])[new[at]] for at in range(len(new))]
        expected.append(sum(map(math.log, chances)))
    assert finish(model.scorer.scores(texts, tokens_at_once)) == pytest.approx(expected, rel=0.03)


def test_the_network_reads_no_secret_and_not_what_needs_no_second_look(neural_home, monkeypatch):
    read, scores = [], Scorer.scores
    monkeypatch.setattr(Scorer, "scores", lambda *given: read.extend(given[1]) or scores(*given))
    checking = Checking(Predictor(neural=True))
    assert (checking.marks("Thank you very much."), read) == ([], [])
    assert "bich" in checking.firsts("Use hunter2!Xq or a bich or hunter2!Xq")
    assert ("Use ********** or a", " beach or **********") in read
    assert "hunter" not in repr(read)


def test_text_with_too_many_tokens_keeps_the_compact_marks(neural_home):
    checking = Checking(Predictor(neural=True))
    assert checking.firsts("😊" * 200 + " I sat on a park bech.") == {"bech": "bench"}
