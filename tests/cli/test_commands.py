import json
from pathlib import Path

import pytest

from tests.support import run

BUILD_MODEL = Path(__file__).parents[2] / "build_model.py"


def test_predict_prints_three_words():
    words = run("predict", "Thank you very ").stdout.split()
    assert (words[0], len(words)) == ("much", 3)


def test_predict_reads_stdin(tiny_model):
    assert run("predict", "--model", tiny_model, stdin="is üb\n").stdout.split()[0] == "über"


def test_top_lists_probabilities(tiny_model):
    output = run("predict", "--model", tiny_model, "--top", 5, "Thank you very ").stdout
    rows = [line.split("\t") for line in output.splitlines()]
    assert (len(rows), rows[0][0]) == (5, "much")
    assert 0.5 < sum(float(row[1]) for row in rows) < 1


def test_jsonl_answers_every_line_and_survives_bad_ones(tiny_model):
    requests = ['{"text": "is üb"}', "nonsense", '{"text": 1}', '{"learn": "x"}', '{"text": ""}']
    result = run("predict", "--jsonl", "--model", tiny_model, stdin="\r\n".join(requests))
    replies = [json.loads(line) for line in result.stdout.splitlines()]
    assert [list(reply) for reply in replies] == [
        ["suggestions"],
        ["error"],
        ["error"],
        [],
        ["suggestions"],
    ]
    assert replies[0]["suggestions"][0] == "über"
    assert "nonsense" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "a", "--model", BUILD_MODEL], "is not a Nextword model"),
        (["predict", "a", "--language", "xx"], "no model for 'xx'"),
        (["predict", "a", "--top", "0"], "1 or more"),
    ],
)
def test_errors_are_one_clear_line(arguments, message):
    result = run(*arguments)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


@pytest.mark.parametrize("options", [[], ["--learn"]])
def test_learn_lines_count_only_when_asked_and_store_nothing(
    tiny_model, tmp_path, monkeypatch, options
):
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path))
    stdin = '{"learn": "I saw Zorvik. Zorvik left."}\n{"text": "Zor"}\n'
    output = run("predict", "--jsonl", "--model", tiny_model, *options, stdin=stdin).stdout
    assert ("Zorvik" in output, list(tmp_path.iterdir())) == (bool(options), [])
