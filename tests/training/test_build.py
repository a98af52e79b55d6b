import bz2
import gzip
import lzma
import random

import pytest

from nextword_desktop import NextwordError, Predictor
from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.text.tokenizer import Tokenizer
from nextword_desktop.training.build import build
from nextword_desktop.training.corpus import read_corpus
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.recipe import Recipe, Source, read_recipe
from tests.support import model_from, random_sentences

TEXT = "Thank you very much for the café.\nShe said it’s a naïve idea, “déjà vu” again.\n" * 3


def forms(path):
    vocabulary = NgramModel(path).vocabulary
    return {vocabulary.form(index) for index in range(vocabulary.first_word, len(vocabulary))}


def built(path):
    output = path.with_name("out.nwm")
    build(Recipe((Source(path),)), output)
    model = NgramModel(output)
    return forms(output), model.metadata["ngrams"], model.unigram.tolist()


def test_training_sees_the_tokens_that_typing_does(tmp_path):
    text = 'Mr. Lee said, "It\'s 5 p.m."\tSee www.example.org!\r\n\n@you 😊 well-known\u2028end'
    path = tmp_path / "text.txt"
    path.write_bytes(text.encode())
    tokenizer = Tokenizer(["mr"])
    corpus = read_corpus([Source(path)], tokenizer, Progress())
    assert [corpus.tokens[number] for number in corpus.streams[0]] == tokenizer.tokens(text)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("bom.txt", TEXT.encode("utf-8-sig")),
        ("utf16.txt", TEXT.encode("utf-16")),
        ("windows.txt", TEXT.replace("\n", "\r\n").encode("cp1252")),
        ("mac.txt", TEXT.replace("\n", "\r").encode()),
        ("gaps.txt", TEXT.replace("\n", " \n\n").encode()),
        ("text.gz", gzip.compress(TEXT.encode())),
        ("text.XZ", lzma.compress(TEXT.encode())),
        ("text.bz2", bz2.compress(TEXT.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_same_text_saved_another_way_gives_the_same_model(tmp_path, name, data):
    (tmp_path / "clean.txt").write_bytes(TEXT.encode())
    (tmp_path / name).write_bytes(data)
    assert built(tmp_path / name) == built(tmp_path / "clean.txt")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("missing.txt", None, "no such file"),
        ("empty.txt", b"", "no words"),
        ("numbers.txt", b"1 2 3", "no words"),
        ("binary.txt", bytes(range(256)) * 9, "not text"),
        ("cut.xz", lzma.compress(TEXT.encode())[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_the_old_model_kept(tmp_path, name, data, message):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    (tmp_path / "out.nwm").write_bytes(b"old")
    with pytest.raises(NextwordError, match=f"{name}.*{message}"):
        built(tmp_path / name)
    assert (tmp_path / "out.nwm").read_bytes() == b"old"


def test_an_input_is_never_overwritten(tmp_path):
    (tmp_path / "out.nwm").write_text("my text")
    with pytest.raises(NextwordError, match="one of the inputs"):
        built(tmp_path / "out.nwm")


def test_one_word_is_enough(tmp_path):
    assert Predictor(model_from(tmp_path, "hello", order=5)).predict("") == ["Hello"]


def test_a_size_below_the_vocabulary_is_refused(tmp_path):
    with pytest.raises(NextwordError, match="words alone"):
        model_from(tmp_path, TEXT, max_mb=0.001)


def test_a_capital_that_only_starts_sentences_is_no_form(tmp_path):
    text = "The cat saw London. The dog saw the cat. London is big.\ni like london\n" * 5
    assert forms(model_from(tmp_path, text)) >= {"the", "London"}
    assert not forms(tmp_path / "model.nwm") & {"The", "london"}


def test_rare_words_can_be_left_out(tmp_path):
    assert forms(model_from(tmp_path, "so so once", min_word_count=2)) == {"so"}


def test_misspellings_can_be_left_out(tmp_path):
    text = "so we receive it , I don't place\n" * 20_000 + "so recieve dont lace zorvik"
    kept = forms(model_from(tmp_path, text, drop_misspellings=True))
    assert kept >= {"receive", "don't", "lace", "zorvik"}
    assert not kept & {"recieve", "dont"}


def test_word_forms_from_wordfreq_are_written_as_the_corpus_teaches(tmp_path):
    text = "Wir sehen das Haus an der Straße, und zwölf Boxkämpfer jagen Viktor über den Deich."
    path = model_from(tmp_path, text, language="de", listed_words=30_000)
    assert forms(path) >= {"Rathaus", "Hauptstraße", "ansehen"}
    assert not forms(path) & {"rathaus", "Hauptstrasse", "uber", "Uber"}
    assert NgramModel(path).unigram.sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("weights", "word"), [((1, 0.1), "tea"), ((0.1, 1), "coffee")])
def test_weights_decide_between_sources(tmp_path, weights, word):
    path = model_from(tmp_path, "we like tea\n" * 5, "we like coffee\n" * 5, weights=weights)
    assert Predictor(path).predict("we like ")[0] == word


def test_fitting_finds_the_source_that_is_like_the_sample(tmp_path):
    rng = random.Random(5)
    kinds = {"like": "a b c d e f g h", "unlike": "h g f e d c b a", "sample": "a b c d e f g h"}
    for name, words in kinds.items():
        sentences = random_sentences(rng, 400, words) + [["zorvik"]] * (name == "sample")
        (tmp_path / name).write_text("\n".join(map(" ".join, sentences)))
    recipe = Recipe((Source(tmp_path / "unlike"), Source(tmp_path / "like")), order=3)
    metadata = build(recipe, tmp_path / "out.nwm", fit_to=[tmp_path / "sample"])
    unlike, like = (source["weight"] for source in metadata["sources"])
    assert (like, unlike < 0.2) == (1, True)
    assert "zorvik" not in forms(tmp_path / "out.nwm")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("order = ", "not valid"),
        ('colour = 1\n[sources]\n"a" = 1', "colour"),
        ('order = 9\n[sources]\n"a" = 1', "from 2 to 5"),
        ('[sources]\n"a" = -1', "above 0"),
        ('[sources]\n"a" = "heavy"', "not valid"),
        ("order = 3", "no text"),
    ],
)
def test_a_bad_recipe_is_explained(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(NextwordError, match=message):
        read_recipe(tmp_path / "recipe.toml", tmp_path)
