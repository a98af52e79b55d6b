import random
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from nextword_desktop import Predictor
from nextword_desktop.predict.request import Suggestion
from nextword_desktop.text.buffer import Place

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


class Faulty(Predictor):
    """The real predictor, but as slow as a test wants, or with the words that it wants."""

    def __init__(self, model):
        super().__init__(model)
        self.running = threading.Event()
        self.running.set()
        self.words = None

    def suggest(self, request, document):
        assert self.running.wait(10)
        answer = super().suggest(request, document)
        words = [Suggestion(word, 0.1) for word in self.words or ()]
        return answer._replace(suggestions=words or answer.suggestions)


@pytest.fixture
def faulty(tiny_model):
    predictor = Faulty(tiny_model)
    yield predictor
    predictor.running.set()


def test_the_main_job_with_the_shipped_model(start, file):
    user = start(lambda _: Predictor())
    user.open(file)
    user.press("Ctrl+End")
    user.type("Thank you very ")
    assert user.suggestions()[0] == "much"
    user.click(user.window.bar.buttons[0])
    user.save()
    assert file.read_bytes() == b"one\ntwo\nThank you very much "
    assert user.window.windowTitle().startswith("letter.txt")
    user.wait(lambda: user.window.status.saved.text() == "4 keystrokes saved")


# In the steps, [word] accepts that word and <keys> presses them. The rest is typed.
@pytest.mark.parametrize(
    ("text", "steps", "result"),
    [
        ("", "HEL|[HELLO]", "HELLO ‸"),
        ("", "hel|[hello]", "hello ‸"),
        *(("", f"hel|[hello]|{mark}", f"hello{mark}‸") for mark in ",.?!)"),
        ("", "hel|[hello]| you", "hello you‸"),
        ("", "hel|[hello]|, you", "hello, you‸"),
        ("", "hel|[hello]|,|[hello]", "hello, hello ‸"),
        ("", '"hel|[hello]|"', '"hello"‸'),
        ("", "site:example.org 3,5 oui ?", "site:example.org 3,5 oui ?‸"),
        ("", "hel|[hello]| ?", "hello ?‸"),
        ("", "hel|[hello]|<Left>|<Right>|,", "hello ,‸"),
        ("", "hel|[hello]|\b ,", "hello ,‸"),
        ("", "the en|[end]|\n", "the end\n‸"),
        ("", "so we'|[we're]", "so we're ‸"),
        ("a func‸tion here", "[functional]", "a functional ‸here"),
        ("a func‸tions here", "[functional]|,", "a functional,‸ here"),
        ("a hel‸p here", "[hello]", "a hello ‸here"),
        ("a ‸so here", "|al|\b\bfa|[fair]", "a fair ‸so here"),
        ("the ‸us", "|foc|\b\b\bho|[hospital]", "the hospital ‸us"),
        ("😊🚀 sim‸", "[simple]", "😊🚀 simple ‸"),
        ("😊\n🚀 sim‸ 😊", "[simple]", "😊\n🚀 simple ‸😊"),
        ("", "say hel|[hello]|<Ctrl+Z>", "say hel‸"),
        ("", "say hel|[hello]|you|<Ctrl+Z>", "say hello ‸"),
        ("", "say hel|[hello]|<Ctrl+Z>|<Ctrl+Shift+Z>", "say hello ‸"),
        ("a func‸tion", "[functional]|<Ctrl+Z>", "a func‸tion"),
        ("", "legi|[legislation]|\b\b\b\bor", "legislator‸"),
        ("", "teh 23 2nd i |\n", "teh 23 2nd i \n‸"),
        (
            "Thank you very ‸bad now",
            "<Shift+Right>|" * 3 + "[much]",
            "Thank you very much ‸now",
        ),
        ("Thank you very ‸a\nb", "<Ctrl+Shift+End>|[much]", "Thank you very much ‸"),
        ("in (lo‸)", "[London]", "in (London‸)"),
    ],
)
def test_typing_and_accepting(user, text, steps, result):
    user.write(text)
    for step in steps.split("|"):
        user.suggestions()
        if step.startswith("["):
            user.accept(step[1:-1])
        elif step.startswith("<"):
            user.press(step[1:-1])
        else:
            user.type(step)
    assert user.marked == result


def test_auto_space_really_turns_off(start):
    user = start(auto_space=False)
    user.type("wal")
    user.accept("walk")
    user.type("ing , ")
    assert user.marked == "walking , ‸"


def test_the_window_takes_keys_before_the_model_has_loaded(start, tiny_model):
    loaded = threading.Event()
    user = start(lambda _: loaded.wait(10) and Predictor(tiny_model))
    user.type("Thank you very ")
    user.press("Ctrl+1")
    assert user.text == "Thank you very "
    loaded.set()
    assert user.suggestions()[0] == "much"


def test_a_damaged_model_leaves_an_editor(start, tiny_model, tmp_path, file):
    (tmp_path / "cut.nwm").write_bytes(tiny_model.read_bytes()[:500])
    user = start(lambda _: Predictor(tmp_path / "cut.nwm"))
    user.wait(lambda: "cut short" in user.notices)
    user.open(file)
    user.type("zero ")
    user.press("Ctrl+1")
    user.save()
    assert file.read_bytes() == b"zero one\ntwo\n"


def test_labels_stay_and_buttons_keep_still(start, faulty):
    user = start(lambda _: faulty)
    buttons = user.window.bar.buttons
    labels, places = user.suggestions(), [button.geometry() for button in buttons]
    faulty.running.clear()
    faulty.words = ["W" * 40, "a", "b"]
    user.type("abc")
    user.settle()
    assert [button.label for button in buttons] == labels
    faulty.running.set()
    assert user.suggestions() == faulty.words
    user.window.grab()
    assert [button.geometry() for button in buttons] == places


@pytest.mark.parametrize(
    ("meanwhile", "result"),
    [
        (lambda user: user.type("a"), "th th\nThank ‸"),
        (lambda user: user.type("x"), "th th\nThx‸"),
        (lambda user: user.type(" "), "th th\nTh ‸"),
        (lambda user: user.editor.select(Place(0, 2)), "th‸ th\nTh"),
        (lambda user: user.window.tabs.new(), "‸"),
    ],
)
def test_a_pending_answer_accepts_only_what_still_fits(start, faulty, meanwhile, result):
    user = start(lambda _: faulty)
    user.write("th th\nTh‸")
    slot = user.suggestions().index("Thank") + 1
    faulty.running.clear()
    meanwhile(user)
    user.settle()
    user.press(f"Ctrl+{slot}")
    faulty.running.set()
    user.suggestions()
    assert user.marked == result


def test_a_label_is_literal_and_is_what_gets_inserted(start, faulty):
    faulty.words = ["R&D", "<b>", "x"]
    user = start(lambda _: faulty)
    user.accept("<b>")
    user.suggestions()
    button = user.window.bar.buttons[0]
    user.click(button)
    assert user.text == "<b> R&D "
    assert (button.accessibleName(), button.shortcut().isEmpty()) == ("R&D", True)
    assert [button.hint for button in user.window.bar.buttons] == [
        "Ctrl+1",
        "Ctrl+2",
        "Ctrl+3",
    ]


@pytest.mark.parametrize(
    ("key", "modifiers", "scan_code", "typed", "result"),
    [
        (Qt.Key.Key_Ampersand, CTRL, 10, "&", "much "),  # AZERTY
        (Qt.Key.Key_1, CTRL | Qt.KeyboardModifier.KeypadModifier, 87, "1", "much "),
        (Qt.Key.Key_At, CTRL | ALT, 11, "@", "@"),  # AltGr+2 in Finnish, on Windows.
        (Qt.Key.Key_NumberSign, ALT, 12, "#", "#"),  # Option+3 on a British Mac.
    ],
)
def test_hotkeys_on_other_layouts(user, key, modifiers, scan_code, typed, result):
    user.type("Thank you very ")
    user.suggestions()
    QApplication.sendEvent(
        user.editor, QKeyEvent(QEvent.Type.KeyPress, key, modifiers, scan_code, 0, 0, typed)
    )
    assert user.text == "Thank you very " + result
    assert user.services.settings.zoom_percent == 100


def test_keys_can_be_rebound(start):
    user = start(accept_keys=("F2", "F12", ""))
    user.type("Thank you very ")
    user.suggestions()
    user.press("Ctrl+2", "F2")
    assert user.text == "Thank you very much "
    assert [button.hint for button in user.window.bar.buttons] == ["F2", "F12", ""]


def test_nothing_is_accepted_during_composition(user):
    user.type("hel")
    user.accept("hello")
    QApplication.sendEvent(user.editor, QInputMethodEvent("ni", []))
    user.suggestions()
    user.press("Ctrl+1")
    user.click(user.window.bar.buttons[0])
    assert user.editor.buffer.lines == ["hello "]
    commit = QInputMethodEvent()
    commit.setCommitString("你")
    QApplication.sendEvent(user.editor, commit)
    assert user.editor.buffer.lines == [user.text] == ["hello 你"]
    user.press("Ctrl+Z")
    assert user.text == "hello "


@pytest.mark.parametrize("key", ["Return", "Tab"])
def test_enter_and_tab_accept_nothing_and_take_no_space(user, key):
    user.type("hel")
    user.accept("hello")
    QApplication.sendEvent(user.editor, QInputMethodEvent("ni", []))
    user.press(key)
    assert user.text in ("hello \n", "hello \t")


def test_a_name_far_above_is_offered_until_it_is_deleted(user, file):
    file.write_text("I saw Zorvik today.\n" + "We say hello to you. It works so well.\n" * 5300)
    user.open(file)
    user.press("Ctrl+End")
    user.type("Zor")
    user.wait(lambda: user.window.bar.buttons[0].label == "Zorvik")
    user.press("Ctrl+Home", "Shift+End", "Delete", "Ctrl+End")
    assert "Zorvik" not in user.suggestions()
    user.press("Ctrl+Z", "Ctrl+End")
    assert user.suggestions()[0] == "Zorvik"


def test_each_tab_has_its_own_words(user):
    user.type("I saw Zorvik today.\nZor")
    user.press("Ctrl+N")
    user.type("Zor")
    assert "Zorvik" not in user.suggestions()
    user.press("Ctrl+PgUp")
    assert user.suggestions()[0] == "Zorvik"


def test_the_filter_follows_the_settings(user):
    user.type("That is sh")
    assert "shit" not in user.suggestions()
    user.services.change_settings(allowed_words=("shit",))
    assert "shit" in user.suggestions()


@pytest.mark.parametrize("skip", [False, True])
def test_a_word_that_was_passed_over_can_be_left_out(start, skip):
    user = start(skip_passed_over=skip)
    user.type("Thank you very ")
    assert user.suggestions()[0] == "much"
    user.type("m")
    assert ("much" in user.suggestions()) is not skip
    user.type("\b")
    assert user.suggestions()[0] == "much"


def test_a_line_is_a_password_for_as_long_as_the_one_above_says_so(user):
    def is_offered():
        user.press("Ctrl+End")
        return "Zorvik" in user.suggestions()

    user.write("Name:\n\nZorvik\nWe say hello to Zor")
    assert is_offered()
    user.press("Ctrl+Home")
    user.type("Password ")
    assert not is_offered()
    user.press("Ctrl+Home", "Delete")
    assert is_offered()


def test_edits_around_passwords_give_what_opening_the_text_gives(user, file):
    def counted():
        user.press("Ctrl+End")
        user.suggestions()
        user.wait(lambda: not user.window.suggestions.worker._backlog)
        document = user.window.suggestions.worker._documents[id(user.editor)]
        lexicon, uses = document.sources[0]._lexicon, document.sources[0].uses()
        return {lexicon.form(word): uses[word] for word in uses.nonzero()[0].tolist() if word > 1}

    rng = random.Random(4)
    for step in range(20):
        user.command("New")
        user.write("‸\n\n\n\n\n\n")
        for _ in range(30):
            user.press(*rng.choices(["Up", "Down", "Home", "End"], k=2))
            user.type(rng.choice(["password: ", "zorvik ", "is ", "quuxly ", "\n", "\n", "\b"]))
        user.press("Ctrl+End")
        user.type("\n" * 6)
        edited = counted()
        copy = file.with_stem(f"copy{step}")
        copy.write_text(user.text)
        user.open(copy)
        assert counted() == edited
