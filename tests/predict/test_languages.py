import pytest

from nextword_desktop import Predictor
from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.storage import paths
from tests.support import answer, model_from


@pytest.fixture(scope="module")
def predictors():
    return {
        codes: Predictor(language=codes) for codes in ("de", "fi", "ru", "en,de", "en,de,fi,ru")
    }


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("de", "Vielen ", "Dank"),
        ("de", "das Ha", "Haus"),
        ("de", "das ha", "hat"),
        ("de", "Wir wollen etwas ess", "essen"),
        ("de", "Danke für das ess", "Essen"),
        ("de", "uber", "über"),
        ("de", "auf der strass", "Straße"),
        ("de", "das ist vileicht", "vielleicht"),
        ("fi", "Hyvää huo", "huomenta"),
        ("fi", "hyvaa paivaa", "päivää"),
        ("fi", "Asun hels", "Helsingissä"),
        ("ru", "Большое спа", "спасибо"),
        ("ru", "Я живу в моск", "Москве"),
        ("ru", "это харашо", "хорошо"),
    ],
)
def test_each_language(predictors, language, text, word):
    assert word in predictors[language].predict(text)


def test_a_typed_accent_is_not_thrown_away(predictors):
    assert all(word.startswith("sää") for word in predictors["fi"].predict("sää"))


@pytest.mark.parametrize(
    ("language", "text"), [("de", "das ist evtl. "), ("fi", "se on esim. "), ("ru", "это напр. ")]
)
def test_each_languages_abbreviations(predictors, language, text):
    assert not answer(predictors[language], text, wants_hints=True).wants_capital
    assert answer(
        predictors[language], text.rsplit(maxsplit=1)[0] + ". ", wants_hints=True
    ).wants_capital


def test_a_german_ordinal_ends_no_sentence(predictors):
    assert not answer(predictors["de"], "Er kommt am 3. ", wants_hints=True).wants_capital
    assert answer(predictors["de"], "Das war 2010. ", wants_hints=True).wants_capital


@pytest.mark.parametrize("codes", ["en,de", "en,de,fi,ru"])
@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ich habe ", "de"),
        ("I have ", "en"),
        ("Ich habe heute keine Zeit für dich. I have ", "en"),
        ("I really have no time for this today.\nIch habe ", "de"),
        ("Ich habe heute keine Zeit.\n", "de"),
    ],
)
def test_the_language_being_written_is_found(predictors, codes, text, language):
    assert answer(predictors[codes], text).language == language


@pytest.mark.parametrize(("text", "word"), [("we go in ", "peace"), ("wir gehen in ", "Ruhe")])
def test_suggestions_follow_the_language_being_written(tmp_path_factory, text, word):
    english = model_from(tmp_path_factory.mktemp("en"), "we go in peace\n" * 9)
    german = model_from(tmp_path_factory.mktemp("de"), "wir gehen in Ruhe\n" * 9, language="de")
    assert Predictor(english, mixed_with=[german]).predict(text)[0] == word


@pytest.mark.parametrize(("text", "word"), [("Kiitos pal", "paljon"), ("I said спаси", "спасибо")])
def test_the_letters_typed_can_change_the_language(predictors, text, word):
    assert word in predictors["en,de,fi,ru"].predict(text)


def test_a_word_of_either_language_is_no_typo(predictors):
    assert "heated" in Predictor().predict("I have heute")
    assert "heated" not in predictors["en,de"].predict("I have heute", count=10)
    assert "habe" not in predictors["en,de"].predict("ich will have")


@pytest.mark.parametrize(
    ("language", "typo"),
    [
        ("de", "seperat"),
        ("de", "vielleich"),
        ("de", "vorraus"),
        ("de", "standart"),
        ("fi", "sydämmen"),
        ("ru", "извени"),
        ("ru", "агенство"),
    ],
)
def test_no_model_offers_a_common_misspelling(predictors, language, typo):
    assert typo not in map(str.lower, predictors[language].predict(typo[:-1], count=30))


@pytest.mark.parametrize(
    ("blocked", "neutral"),
    [
        ("Scheiße Arschloch Neger Schwuchtel", "Marsch Barsch Warschau Fichte schwul Schirm Mist"),
        ("vittu perkele neekeri paskaa", "vitriini kusti perusteet matka homo Paskal mannekiini"),
        ("хуй блядь пиздец жиды ёбаный", "страхуй жидкость рубля небо хлебать сукно педикюр Хуан"),
    ],
)
def test_the_filter_in_each_language(blocked, neutral):
    assert list(filter(ProfanityFilter().blocks, f"{blocked} {neutral}".split())) == blocked.split()


@pytest.mark.parametrize("language", ["en", "de", "fi", "ru"])
def test_each_shipped_model_is_complete_and_within_its_size(language):
    model = paths.shipped_model(language)
    assert model.stat().st_size <= (40e6 if language == "en" else 15e6)
    assert "CC BY-SA 4.0" in model.with_name("README.md").read_text(encoding="utf-8")
    for name in ("abbreviations", "alike", "slurs", "sounds", "swearing"):
        assert getattr(paths.profile(language), name)
