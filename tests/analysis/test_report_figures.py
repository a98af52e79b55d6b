"""The report's figures, against values worked by hand and a plain count."""

import csv
import io
import math
import random
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest

from nextword_desktop.analysis.report import phrases, scan, sentiment, words
from nextword_desktop.analysis.report.coverage import Coverage
from nextword_desktop.analysis.report.tables import Table
from nextword_desktop.analysis.report.word_scores import read_word_scores
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import paths
from nextword_desktop.text.tokenizer import Tokenizer
from tests.support import random_sentences


def corpus_of(*texts, language="en", sampled=100, seed=0, parallel=False):
    inputs = [
        scan.Input(f"source{number}", 0, [text] if isinstance(text, str) else text)
        for number, text in enumerate(texts)
    ]
    corpus = scan.read(inputs, Tokenizer(), sampled, seed, parallel=parallel)
    return corpus, words.kinds_of(corpus.spellings, language, show_profanity=False)


def counted(*texts):
    corpus, kinds = corpus_of(*texts)
    counter = phrases.Phrases(corpus, kinds)
    for part in phrases.parts(corpus):
        counter.count(part)
    return counter


def uses(counter, length, view="with"):
    rows = Table(phrases.PhraseRow, counter.commonest()).where(length=length, stop_words=view)
    return {row.phrase: row.uses for row in rows}


def test_lines_characters_and_words():
    (text,) = corpus_of("The cat, the CAT!\n\n  \nIt’s 12 www.cat.com\n42\n")[0].texts
    assert text.words_per_line.tolist() == [4, 1, 0]
    assert (text.characters, text.longest_line, text.total) == (17 + 19 + 2, 19, 5)
    assert sorted(text.counts) == [1, 2, 2]


def test_split_accents_and_trailing_spaces_are_no_characters():
    assert corpus_of("cafe\u0301  \n")[0].texts[0].characters == 4


def test_several_processes_read_as_one_does():
    blocks = [" ".join(line) + ". Yes\u2028no\n" for line in random_sentences(random.Random(1), 40)]
    one, several = (corpus_of(blocks, [], blocks[:5], parallel=each)[0] for each in (False, True))
    assert (one.spellings, one.ids.tolist()) == (several.spellings, several.ids.tolist())
    assert [len(text.words_per_line) for text in several.texts] == [40, 0, 5]
    assert all(text.total == text.words_per_line.sum() for text in several.texts)


def test_no_phrase_crosses_punctuation_a_number_a_line_or_a_source():
    counter = counted("red fox, blue fox. Red fox 3 hens\nold hens\n", "young hens\n")
    assert uses(counter, 2) == {"red fox": 2, "blue fox": 1, "old hens": 1, "young hens": 1}
    assert uses(counter, 3) == {}


def test_leaving_out_stop_words_invents_no_phrase():
    assert uses(counted("bread and salted butter\n"), 2, "without") == {"salted butter": 1}


def test_swearing_is_counted_but_not_shown():
    counter = counted("fucking great day\n")
    assert uses(counter, 2) == {"great day": 1}
    assert counter.coverage[2].distinct == 2


@pytest.mark.parametrize("seed", range(5))
def test_counting_in_parts_agrees_with_a_plain_count(seed, monkeypatch):
    monkeypatch.setattr(phrases, "_SMALLEST_PART", 7**seed)
    lines = random_sentences(random.Random(seed), 300)
    counter = counted("".join(" ".join(line) + "\n" for line in lines))
    stop_words = set(paths.profile("en").stop_words)
    for length in phrases.LENGTHS:
        plain = Counter(
            " ".join(line[start : start + length])
            for line in lines
            for start in range(len(line) - length + 1)
        )
        assert list(uses(counter, length).items()) == plain.most_common(phrases.KEPT)
        content = [each for each in plain.most_common() if stop_words.isdisjoint(each[0].split())]
        assert list(uses(counter, length, "without").items()) == content[: phrases.KEPT]
        sums = np.cumsum(sorted(plain.values(), reverse=True))
        needed = [1 + np.argmax(100 * sums >= percent * sums[-1]) for percent in (50, 90)]
        assert counter.coverage[length].row(length) == (length, len(plain), *needed)


def test_coverage_by_hand():
    coverage = Coverage(np.array([1, 5, 0, 1, 3]))
    assert coverage.row(1) == (1, 4, 1, 3)
    assert [row.share for row in coverage.curve(1)] == pytest.approx([0.5, 0.8, 0.9, 1])
    assert (Coverage().row(5), Coverage().curve(5)) == ((5, 0, 0, 0), [])


@pytest.mark.parametrize(
    ("language", "text", "stem"),
    [
        ("en", "the walks and the walking, walked", "walk"),
        ("de", "das Haus und die Häuser des Hauses", "haus"),
        ("fi", "talo ja talossa ja talon", "talo"),
        ("ru", "книга и книги и книгу", "книг"),
    ],
)
def test_stems_and_stop_words_in_each_language(language, text, stem):
    (row,) = words.commonest_stems(*corpus_of(text, language=language), language, 9)
    assert (row.stem, row.uses) == (stem, 3)


def test_tf_idf_by_hand():
    corpus, kinds = corpus_of("cat cat dog fish", "dog dog dog fish", "fish bird")
    found = {row[:2]: row.tf_idf for row in words.distinctive_words(corpus, kinds, 9)}
    # All have "fish", and the first has less than its share of "dog".
    assert found == pytest.approx(
        {
            ("source0", "cat"): 2 / 4 * math.log(3),
            ("source1", "dog"): 3 / 4 * math.log(3 / 2),
            ("source2", "bird"): 1 / 2 * math.log(3),
        }
    )


def test_neighbours_by_hand():
    corpus, kinds = corpus_of("tea time\ngreen tea, please\ngreen tea time\nhot tea\n")
    found = [row[1:] for row in words.neighbours(corpus, kinds, corpus.spellings.index("tea"))]
    assert found == [("before", "green", 0.5), ("before", "hot", 0.25), ("after", "time", 0.5)]


def test_the_sample_of_lines_follows_the_seed_and_not_the_blocks():
    lines = [f"line {number}\n" for number in range(500)]

    def sample(blocks, seed):
        return corpus_of(blocks, sampled=20, seed=seed)[0].texts[0].sample

    assert sample(lines, 1) == sample("".join(lines), 1) != sample(lines, 2)
    assert len(set(sample(lines, 1))) == 20


def test_all_of_a_text_without_line_breaks_can_be_sampled():
    sample = corpus_of("It is good. " * 2000 + "The end.")[0].texts[0].sample
    assert Counter(sentiment.sentences(sample, Tokenizer())) == {"It is good.": 2000, "The end.": 1}


def test_too_many_words_are_refused(monkeypatch):
    monkeypatch.setattr(scan, "MOST_WORDS", 3)
    with pytest.raises(NextwordError, match="at most 3 words"):
        corpus_of("one two", "three four")


def test_vader_reads_a_negation_with_either_apostrophe():
    score = sentiment.scorer_for("en", None, Tokenizer()).score
    assert score("It isn’t good.") == score("It isn't good.") < 0 < score("It is good.")


def test_listed_scores_take_the_longest_phrase_and_no_classes(tmp_path):
    path = tmp_path / "scores.txt"
    path.write_text("Good\t3\nnot good\t-2\nself-confident\t2\n:(\t-2\n2\t5\n", encoding="utf-8")
    scorer = sentiment.scorer_for("de", path, Tokenizer())
    text = "GOOD, good! Not good. Self-confident :) with 7 cats."
    scores = sentiment.sentence_scores([text, "Nothing."], Tokenizer(), scorer, 99)
    assert scores == [6, -2, 2, 0]
    assert sentiment.summary("a", scores, scorer) == ("a", 4, 1.5, -0.5, 1, 3, 0.25, 0.25, 0.5)


@pytest.mark.parametrize(
    "data",
    [
        b"sch\xc3\xb6n\t2.5\nnicht gut\t-2\n",
        "Meine Liste\r\n\r\nWort;Wert\r\nschön;2,5\r\n;\r\nnicht gut;-2\r\n".encode("utf-16"),
        'word,score,note\n"schön","2,5",\nnicht gut, −2,mine'.encode("utf-8-sig"),
        "score,word\n2.5E+00,schön\n-2.0E+00,nicht gut\n".encode(),
        ",word,score\n0,schön,2.5\n1,nicht gut,-2\n".encode(),
        "schön 2,5\nnicht gut   -2\n".encode(),
        "schön, +2.5\nnicht gut, -2\n".encode(),
    ],
)
def test_scores_as_people_save_them(tmp_path, data):
    (tmp_path / "scores.csv").write_bytes(data)
    assert read_word_scores(tmp_path / "scores.csv") == {"schön": 2.5, "nicht gut": -2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("good,3\n\nbad,very\n", "Line 3 of"),
        ("good\nbad\n", "no line with"),
        ("word,score\na,nan\nb,1", "Line 2 of"),
    ],
)
def test_bad_scores_are_named(tmp_path, text, message):
    (tmp_path / "scores.csv").write_text(text)
    with pytest.raises(NextwordError, match=message):
        read_word_scores(tmp_path / "scores.csv")


def test_csv_holds_no_formula_and_keeps_negative_numbers():
    class Row(NamedTuple):
        text: str
        number: float

    texts = ["=1+1", "+1", "-1", "@a", "\t=1", " =1"]
    data = Table(Row, [Row(text, -0.5) for text in [*texts, "a;=1"]]).as_csv().decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(data)))[1:-1] == [[f"'{text}", "-0.5"] for text in texts]
    assert data.endswith('"a;=1",-0.5\r\n')
