import dataclasses
import json
import math
import random

import pytest

from nextword_desktop.analysis import evaluation, typist
from nextword_desktop.analysis.evaluation import Candidate, Trial, evaluate
from nextword_desktop.analysis.typist import targets
from nextword_desktop.cli.main import main
from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.training.sources import find_sources
from tests.support import model_from, random_sentences


@pytest.fixture
def file_of(tmp_path):
    def file_of(text, name="test.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return file_of


@pytest.fixture
def score(tiny_model, file_of):
    def score(text, model=tiny_model, jobs=1, **settings):
        trial = Trial(find_sources([file_of(text)]), **settings)
        (result,) = evaluate([Candidate("tiny", model)], trial, jobs=jobs)
        return dataclasses.replace(result.sources[0], p50_ms=0, p99_ms=0)

    return score


def test_links_handles_and_numbers_are_not_asked_for():
    line = "Don’t see https://a.org/b, WWW.x.com or @ann #tag: 3 well-known cafés"
    words = [line[start:end] for start, end in targets(line)]
    assert words == ["Don’t", "see", "or", "well", "known", "cafés"]


def test_a_case_worked_by_hand(tmp_path, score):
    model = model_from(tmp_path, "alpha beta gamma\n" * 9 + "delta beta gamma\n" * 3, order=3)
    # Line 1: all three come first, and save 5 + 4 + 4 keys. Line 2: "delta" comes second and
    # saves 5, and "xyzzy" is never offered.
    scores = score("alpha beta gamma\ndelta xyzzy\n", model)
    assert (scores.words, scores.top1, scores.top3, scores.unknown) == (5, 3 / 5, 4 / 5, 1 / 5)
    assert scores.savings == 18 / 27
    # The lines' top-1 counts are 1.2 above and below what the rate gives them.
    assert scores.top1_margin == pytest.approx(1.96 * math.sqrt(2 * 2 * 1.2**2) / 5)


def test_perplexity_is_over_the_known_tokens_of_each_sentence(tiny_model, score):
    model = NgramModel(tiny_model)
    find = model.vocabulary.find
    steps = [("<s>", "we"), ("<s> we", "say"), ("say xyzzy", "."), ("<s>", "hello")]
    product = math.prod(
        model.distribution(list(map(find, context.split()))).item(find(token))
        for context, token in steps
    )
    assert score("We say xyzzy. Hello").perplexity == pytest.approx(product ** (-1 / 4))


def test_a_perfect_score_on_one_line_is_still_uncertain(tmp_path, score):
    scores = score("one two", model_from(tmp_path, "one two\n" * 9))
    assert scores.top3 == 1
    assert scores.top3_margin > 0.3


def test_max_words_takes_whole_lines(score):
    assert score("a b c\n\nd e f\ng h i\n", max_words=4).words == 6


def test_how_a_file_was_saved_changes_nothing(score):
    assert score("\ufeffIt is u\u0308ber cool.\r\n \r\nWe say") == score(
        "It is über cool.\nWe say\n"
    )


def test_earlier_lines_help_only_in_a_document_or_a_history(score, file_of, monkeypatch):
    text = "We met Zanzibar Quillfeather there.\n" + "It is so good.\nThey like the US.\n" * 9
    text += "We met Zanzibar Quillfeather there.\n"
    alone, document = score(text), score(text, document=True)
    history = find_sources([file_of(text, "history.txt")])
    assert alone.savings < document.savings < score(text, history=history).savings
    monkeypatch.setattr(typist, "_WINDOW", 30)
    assert score(text, document=True) == document


def test_processes_give_the_same_scores(score, monkeypatch):
    text = "\n".join(map(" ".join, random_sentences(random.Random(3), 80)))
    monkeypatch.setattr(evaluation, "_BATCH", 200)
    monkeypatch.setattr(evaluation, "_WORDS_WORTH_A_POOL", 0)
    assert score(text, jobs=2) == score(text)


def test_models_side_by_side_as_json_and_as_a_table(tiny_model, file_of, capsys):
    files = file_of("Thank you very much.", "a.txt"), file_of("Congress voted on the bill", "b.txt")
    arguments = ["evaluate", *map(str, files), "--model", str(tiny_model), "--model", "en"]
    assert main([*arguments, "--json"]) == 0
    tiny, english = json.loads(capsys.readouterr().out)["models"]
    assert (tiny["bytes"], tiny["order"]) == (tiny_model.stat().st_size, 3)
    assert [row["name"] for row in tiny["sources"]] == ["a.txt", "b.txt"]
    assert tiny["mean"]["unknown"] == pytest.approx((0 + 4 / 5) / 2)
    assert english["mean"]["unknown"] == 0
    assert 0 < english["mean"]["p50_ms"] <= english["mean"]["p99_ms"]

    assert main(arguments) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    assert [row[0] for row in rows] == ["a.txt", "a.txt", "b.txt", "b.txt", "mean", "mean"]
    assert rows[-1][1:4] == ["en", "9", f"{100 * english['mean']['top1']:.1f}"]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("1 2 3", "", "test.txt has no words"),
        ("one", "--sample 0.0001", "the lines that were chosen"),
        ("one", "--model gone.nwm", "gone.nwm"),
        ("one", "--history gone.txt", "gone.txt"),
        ("one", "--language sv", "no model for 'sv'"),
        ("one", "--max-words 0", "--max-words"),
    ],
)
def test_errors_name_their_cause(file_of, capsys, text, arguments, message):
    assert main(["evaluate", str(file_of(text)), *arguments.split()]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("settings", [{"smoothing": "stupid-backoff"}, {"top_k": 2}])
def test_scores_that_are_no_probabilities_have_no_perplexity(tmp_path, score, settings):
    scores = score("one two", model_from(tmp_path, "one two three\n" * 9, **settings))
    assert (scores.top1, scores.perplexity) == (1, None)


def test_the_neural_model_is_used_and_counted(
    tiny_model, file_of, neural_home, tokens_read, capsys
):
    arguments = ["evaluate", str(file_of("We say hello")), "--neural", "--json", "--model"]
    assert main([*arguments, str(tiny_model)]) == 0
    (result,) = json.loads(capsys.readouterr().out)["models"]
    assert len(tokens_read) >= 3
    assert result["bytes"] > tiny_model.stat().st_size
    assert (result["neural"], result["mean"]["perplexity"]) == (True, None)
    assert main([*arguments, "de"]) == 1
    assert "for English" in capsys.readouterr().err
