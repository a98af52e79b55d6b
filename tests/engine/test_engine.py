import pytest

from nextword_desktop import Predictor
from nextword_desktop.engine import engine as engine_module
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.predict.request import Options, Request
from nextword_desktop.predict.sources.learned import FIRST_WEIGHT
from nextword_desktop.text.cursor import Cursor
from tests.support import applied, model_from, sides


def ask(engine, before, after="", options=Options(), **wants):  # noqa: B008
    return engine.answer(Request(Cursor.at(before, after), options, **wants))


def write(engine, text):
    for end in range(len(text) + 1):
        ask(engine, text[:end])


@pytest.fixture
def engine(tiny):
    return Engine(Worker(tiny))


@pytest.fixture
def learned(english):
    english.learn("the purple walrus sings loudly\nyou very small thank goodness\n" * 20)
    return english


@pytest.mark.parametrize(
    ("asked", "now", "result"),
    [
        ("Thank you very ‸", "Thank you very ‸", "Thank you very much ‸"),
        ("Thank you very ‸", "Thank you very mu‸", "Thank you very much ‸"),
        ("Thank you very ‸", "Thank you very x‸", None),
        ("Thank you very ‸", "Thank you ‸very ", None),
    ],
)
def test_a_word_is_accepted_while_it_fits(engine, asked, now, result):
    ask(engine, *sides(asked))
    edit = engine.accept(0, Cursor.at(*sides(now)))
    assert (edit and applied(now, edit)) == result


def test_an_offer_holds_for_its_own_text_alone(engine):
    ask(engine, "Thank you very ")
    assert engine.accept(0, Cursor.at("Thank you very "), text=1) is None


def test_lines_count_from_their_edit_until_they_are_taken_out(engine):
    engine.worker.edit(0, [], ["first", "I saw Zorvik today.", "last"])
    assert ask(engine, "Zor").words[0] == "Zorvik"
    engine.worker.edit(0, ["first", "I saw Zorvik today.", "last"], ["first", "last"])
    assert "Zorvik" not in ask(engine, "Zor").words


def test_the_letters_of_a_word_being_typed_enter_no_lexicon(engine, tiny):
    size, word = len(tiny.languages[0].lexicon), "Zorvik"
    engine.ask(Request(Cursor.at(""), tiny.options), 0, [""])
    for end in range(1, len(word) + 1):
        engine.worker.edit(0, [word[: end - 1]], [word[:end]])
        engine.ask(Request(Cursor.at(word[:end]), tiny.options), 0, [word[:end]])
    assert len(tiny.languages[0].lexicon) == size


def test_asking_changes_no_weight_and_no_lexicon(learned):
    language, document = learned.languages[0], learned.new_document()
    size, answers = len(language.lexicon), []
    for before in ["the ", "the purple ", "the purple Zorvik and ", "Quuxly w"] * 5:
        request = Request(Cursor.at(before), learned.options, wants_phrase=True, wants_hints=True)
        answers.append(learned.suggest(request, document))
    assert answers == answers[:4] * 5
    assert (language.learned.weight, len(language.lexicon)) == (FIRST_WEIGHT, size)


@pytest.mark.parametrize(
    ("text", "rises"),
    [("the purple walrus sings loudly ", True), ("thank you very much for it ", False)],
)
def test_the_learned_words_weight_follows_the_words_that_are_committed(learned, text, rises):
    engine = Engine(Worker(learned))
    for _ in range(10):
        write(engine, text)
    weight = learned.languages[0].learned.weight
    assert weight > FIRST_WEIGHT if rises else weight < FIRST_WEIGHT


def test_moving_the_cursor_commits_nothing(learned):
    engine, text = Engine(Worker(learned)), "the purple walrus sings loudly "
    for place in range(len(text)):
        ask(engine, text[:place], text[place:])
    assert learned.languages[0].learned.weight == FIRST_WEIGHT


def test_a_model_of_ones_own_field_gains_and_loses_weight(tmp_path):
    field = "the zorblatt valve feeds the quux pump "
    engine = Engine(Worker(Predictor(mixed_with=[model_from(tmp_path, f"{field}\n" * 50)])))

    def chance_after(text):
        for _ in range(6):
            write(engine, text)
        return dict(ask(engine, "the ", slots=50).suggestions).get("zorblatt", 0)

    assert chance_after(field) > 0.5
    assert chance_after("thank you very much and have a good day i hope to see you soon") < 0.1
    assert ask(engine, "Thank you very ").words[0] == "much"


@pytest.mark.parametrize(("letters", "phrase"), [(4, ("up", "now")), (1, ())])
def test_a_word_that_was_typed_past_begins_a_phrase_only_for_one_who_does_that(
    tmp_path, letters, phrase
):
    text = "Thank you very much.\n" * 30 + "We go home now.\nWe go up now.\nWe go on.\n" * 10
    engine = Engine(Worker(Predictor(model_from(tmp_path, text + "We go under.\n" * 2))))
    for _ in range(40):
        for typed in range(letters):
            ask(engine, "Thank you " + "very"[:typed])
        ask(engine, "Thank you very ")
    assert "up" in ask(engine, "We go ").words
    assert ask(engine, "We go u", wants_phrase=True).phrase.words == phrase


@pytest.mark.parametrize(("gap", "wait"), [(0.08, 0.05), (0.6, 0.2), (4, 0.7)])
def test_a_slow_typist_waits_longer_for_the_neural_model(engine, monkeypatch, gap, wait):
    for now in (0, gap, 2 * gap, 60, 60 + gap):
        monkeypatch.setattr(engine_module.time, "monotonic", lambda now=now: now)
        engine.note_key()
    ask(engine, "")
    ask(engine, "a")
    assert engine._asked.deadline - now == pytest.approx(wait)
    ask(engine, "", "a jump")
    assert engine._asked.deadline - now == pytest.approx(max(wait, 0.3))


@pytest.mark.parametrize(("takes_at_once", "comes_again"), [(True, False), (False, True)])
def test_a_passed_over_word_gives_way_only_for_a_writer_who_reads_every_offer(
    english, takes_at_once, comes_again
):
    engine = Engine(Worker(english))
    for _ in range(40):
        for typed in ["", "much "] if takes_at_once else ["", "m", "mu", "much "]:
            ask(engine, f"Thank you very {typed}")
        ask(engine, "")
    assert "to" in ask(engine, "We went ").words
    assert ("to" in ask(engine, "We went t").words[:1]) == comes_again


def test_the_pace_is_known_after_some_keys(engine, monkeypatch):
    for key in range(40):
        assert engine.seconds_a_key is None
        monkeypatch.setattr(engine_module.time, "monotonic", lambda key=key: 2.0 * key)
        engine.note_key()
    assert engine.seconds_a_key == 2
