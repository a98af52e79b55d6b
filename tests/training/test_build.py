import bz2
import gzip
import lzma
import random
import zipfile
from itertools import product

import pytest

from nextword_desktop import NextwordError, Predictor
from nextword_desktop.model.ngrams import SMOOTHINGS, NgramModel
from nextword_desktop.training.build import build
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
        ("empty.txt", b"", "it is empty"),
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


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("text", ["hello", "hello " * 40], ids=["once", "often"])
def test_one_word_is_enough(tmp_path, text, order, smoothing):
    predictor = Predictor(model_from(tmp_path, text, order=order, smoothing=smoothing))
    assert predictor.predict("") == ["Hello"]
    assert predictor.predict("hello hello he") == ["hello"]


def test_sources_are_recorded_without_their_folders(tmp_path):
    for folder, text in (("private-a", "one two, three 4"), ("private-b", "five")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "notes.txt").write_text(text)
    (tmp_path / "private-b" / "table.txt").write_text("1 2 3")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        archive.writestr("private-c/six.txt", "six six")
    sources = (
        Source(tmp_path / "private-a" / "notes.txt"),
        Source(tmp_path / "private-b", 2),
        Source(tmp_path / "more.zip", 3),
    )
    build(Recipe(sources, vocabulary_size=1), tmp_path / "out.nwm")
    assert NgramModel(tmp_path / "out.nwm").metadata["sources"] == [
        {"name": "notes.txt", "bytes": 16, "weight": 1, "words": 3},
        {"name": "notes.txt", "bytes": 4, "weight": 2, "words": 1},
        {"name": "table.txt", "bytes": 5, "weight": 2, "words": 0},
        {"name": "six.txt", "bytes": 7, "weight": 3, "words": 2},
    ]
    assert b"private" not in (tmp_path / "out.nwm").read_bytes()


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"vocabulary_size": 2}, "a b"),
        ({"vocabulary_size": 9}, "a b c d"),
        ({"vocabulary_coverage": 0.4}, "a"),
        ({"vocabulary_coverage": 0.7}, "a b"),
        ({"vocabulary_coverage": 0.71}, "a b c"),
        ({"prune": [2, 2]}, "a b"),
    ],
)
def test_the_vocabulary_by_size_or_coverage(tmp_path, settings, kept):
    path = model_from(tmp_path, "d, c, c, b, b, b, a, a, a, a", **settings)
    assert forms(path) == set(kept.split())
    assert NgramModel(path).vocabulary.first_word == 3


def test_a_model_in_the_folder_of_its_texts_can_be_built_again(tmp_path):
    (tmp_path / "notes.txt").write_text("hi")
    first, second = (build(Recipe((Source(tmp_path),)), tmp_path / "my.nwm") for _ in range(2))
    assert first == second


def test_a_model_is_no_text(tmp_path):
    with pytest.raises(NextwordError, match=r"model\.nwm"):
        built(model_from(tmp_path, "hi"))


def test_rare_words_make_way_when_the_size_is_small(tmp_path):
    rare = " ".join(map("".join, product("bcdfgklmnp", "aeiou", "bcdfgklmnp", "aeiou")))
    path = model_from(tmp_path, f"{rare}\n{TEXT}", max_mb=0.015)
    assert path.stat().st_size <= 15_000
    assert 500 < len(forms(path)) < 1200
    assert Predictor(path).predict("Thank you very ")[0] == "much"


def test_a_size_that_holds_nothing_is_refused(tmp_path):
    with pytest.raises(NextwordError, match="Allow a larger size"):
        model_from(tmp_path, TEXT, max_mb=0.001)


def test_a_capital_that_only_starts_sentences_is_no_form(tmp_path):
    text = "The cat saw London. The dog saw the cat. London is big.\ni like london\n" * 5
    assert forms(model_from(tmp_path, text)) >= {"the", "London"}
    assert not forms(tmp_path / "model.nwm") & {"The", "london"}


def test_rare_words_can_be_left_out(tmp_path):
    assert forms(model_from(tmp_path, "so so once", min_word_count=2)) == {"so"}


def test_misspellings_can_be_left_out(tmp_path):
    text = "so we receive it , I don't place\n" * 20_000 + "so recieve dont lace" + " zorvik" * 8
    kept = forms(model_from(tmp_path, text, drop_misspellings=True, min_word_count=1))
    assert kept >= {"receive", "don't", "lace", "zorvik"}
    assert not kept & {"recieve", "dont"}


def test_word_forms_from_wordfreq_are_written_as_the_dictionary_has_them(tmp_path):
    text = "Wir sehen das Haus an der Straße, und zwölf Boxkämpfer jagen Viktor über den Deich."
    path = model_from(tmp_path, text, language="de", listed_words=30_000, min_word_count=1)
    assert forms(path) >= {"Rathaus", "Hauptstraße", "ansehen"}
    assert not forms(path) & {"rathaus", "Hauptstrasse", "uber"}
    assert NgramModel(path).unigram.sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(("weights", "word"), [((1, 0.1), "tea"), ((0.1, 1), "coffee")])
def test_weights_decide_between_sources(tmp_path, weights, word):
    path = model_from(tmp_path, "we like tea\n" * 5, "we like coffee\n" * 5, weights=weights)
    assert Predictor(path).predict("we like ")[0] == word


@pytest.mark.parametrize(("order", "smoothing"), [(3, "kneser-ney"), (1, "katz"), (5, "katz")])
def test_fitting_finds_the_source_that_is_like_the_sample(tmp_path, order, smoothing):
    rng = random.Random(5)
    kinds = {"like": "a b c d e f g h", "unlike": "h g f e d c b a", "sample": "a b c d e f g h"}
    for name, words in kinds.items():
        sentences = random_sentences(rng, 400, words) + [["zorvik"]] * (name == "sample")
        (tmp_path / name).write_text("\n".join(map(" ".join, sentences)))
    sources = (Source(tmp_path / "unlike"), Source(tmp_path / "like"))
    recipe = Recipe(sources, order=order, smoothing=smoothing)
    metadata = build(recipe, tmp_path / "out.nwm", fit_to=[tmp_path / "sample"])
    unlike, like = (source["weight"] for source in metadata["sources"])
    assert (like, unlike < 0.2) == (1, True)
    assert "zorvik" not in forms(tmp_path / "out.nwm")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("order = ", "not valid"),
        ('colour = 1\n[sources]\n"a" = 1', "colour"),
        ('order = 9\n[sources]\n"a" = 1', "from 1 to 5"),
        ('[sources]\n"a" = -1', "above 0"),
        ('[sources]\n"a" = "heavy"', "not valid"),
        ("order = 3", "no text"),
        ('smoothing = "magic"\n[sources]\n"a" = 1', "one of kneser-ney"),
        ('prune = 1\n[sources]\n"a" = 1', "not valid"),
        ('order = 1\nprune = [0, 1]\n[sources]\n"a" = 1', "at most 1 count"),
        ('top_k = 0\n[sources]\n"a" = 1', "1 or more"),
        ('vocabulary_coverage = 75\n[sources]\n"a" = 1', "at most 1"),
    ],
)
def test_a_bad_recipe_is_explained(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(NextwordError, match=message):
        read_recipe(tmp_path / "recipe.toml", tmp_path)
