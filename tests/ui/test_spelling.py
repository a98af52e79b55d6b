import json

import pytest
from PySide6.QtCore import QLocale, QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from nextword_desktop import Predictor
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.errors import NextwordError
from nextword_desktop.spelling.checker import Checker
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor.decorations import Style
from nextword_desktop.ui.widgets import theme

SIGNS = {Style.WAVY: "~", Style.DOUBLE: "="}


@pytest.fixture
def begin(start, tiny_clean_model):
    def begin(**settings):
        settings = {"spelling_languages": ("en",), "variety": "US", **settings}
        return start(lambda _choice: Predictor(tiny_clean_model), **settings)

    return begin


@pytest.fixture
def user(begin):
    return begin()


@pytest.fixture
def checked(monkeypatch):
    """The passages that have reached the checker."""
    texts, review = [], Checker.review

    def noted(self, passage, *rest):
        texts.append(passage.text)
        return review(self, passage, *rest)

    monkeypatch.setattr(Checker, "review", noted)
    return texts


def shown_now(user):
    """The marked words, with ~ for a wavy line and = for a double one."""
    lines = user.text.split("\n")
    return [
        SIGNS[style] + lines[line][start:end]
        for (line, start), (_, end), style in user.editor.decorations.shown
        if style in SIGNS
    ]


def shown(user):
    window = user.window
    user.wait(lambda: not window.learner.queue.is_busy)
    user.suggestions()
    user.wait(lambda: window.spelling.is_done)
    return shown_now(user)


def put(user, marked):
    """As if the text had been opened, and the cursor then put at its place."""
    user.write(marked.replace("‸", "") + "\n\n‸")
    shown(user)
    before = marked.partition("‸")[0]
    user.editor.select(Place(before.count("\n"), len(before.rpartition("\n")[2])))
    shown(user)
    return user.suggestions()


def go_to_next(user):
    user.press("F11")
    user.wait(lambda: not user.window.spelling.state.is_searching)
    return tuple(user.editor.place())


def point_of(user, line, column):
    cursor = user.editor.textCursor()
    cursor.setPosition(user.editor.position_of(Place(line, column)))
    return user.editor.cursorRect(cursor).center()


def open_menu(user, point, reason=QContextMenuEvent.Reason.Mouse):
    page = user.editor.viewport()
    QApplication.sendEvent(page, QContextMenuEvent(reason, point, page.mapToGlobal(point)))
    return [action.text() for action in QApplication.activePopupWidget().actions()]


def click_through(user, *labels):
    for label in labels:
        menu = QApplication.activePopupWidget() or user.window.menuBar()
        (action,) = (each for each in menu.actions() if each.iconText().startswith(label))
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        if action.menu():
            user.wait(lambda action=action: QApplication.activePopupWidget() is action.menu())
    assert not isinstance(QApplication.activePopupWidget(), QMenu)


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("We say hllo to you.", ["~hllo"]),
        ("We went over their today.", ["=their"]),
        ("We like it alot.\nWe some times walk home.", ["~alot", "=some times"]),
        ("See https://hllo.example/yuo or `hllo`.\n```\nhllo\n```", []),
        ("The password is hllo", []),
    ],
)
def test_what_is_marked(user, text, marks):
    user.write(text + "\n‸")
    assert (shown(user), user.text) == (marks, text + "\n")


@pytest.mark.parametrize("keys", [["Space"], ["."], ["Return"], ["Home"]])
def test_the_word_being_typed_is_marked_once_it_is_left(user, keys):
    user.type("We say hllo")
    user.press("Left", "Right")
    assert shown(user) == []
    user.press(*keys)
    assert shown(user) == ["~hllo"]


def test_typing_in_front_of_a_mark_keeps_the_mark_and_the_suggestions(user):
    put(user, "Thank you very‸ hllo")
    user.type(" ")
    user.press("Delete")
    assert shown_now(user) == shown(user) == ["~hllo"]
    assert "much" in user.suggestions()


def test_a_name_loses_its_mark_when_the_text_repeats_it(user):
    user.type("We live in Lodnon.\n")
    assert shown(user) == ["~Lodnon"]
    user.type("They met in Lodnon.")
    assert shown(user) == []


@pytest.mark.parametrize(
    ("marked", "word", "result"),
    [
        ("We say hl‸lo to you", "hello", "We say hello‸ to you"),
        ("😀 We say ‸hllo, and", "hello", "😀 We say hello‸, and"),
        ("Thnak‸ you", "Thank", "Thank‸ you"),
        ("THNAK‸ YOU", "THANK", "THANK‸ YOU"),
        ("We like it alot‸", "a lot", "We like it a lot‸"),
        ("We some ‸times walk home.", "sometimes", "We sometimes‸ walk home."),
    ],
)
def test_a_correction_replaces_the_mark_in_one_undo_step(user, marked, word, result):
    offered = put(user, marked)
    user.accept(word)
    assert user.marked == result + "\n\n"
    user.press("Ctrl+Z")
    assert (user.marked, user.suggestions()) == (marked + "\n\n", offered)


def test_a_correction_is_taken_by_a_click_and_by_dwelling(begin):
    user = begin(dwell=True, dwell_ms=200)
    put(user, "Thn‸ak yuo very much")
    first = user.window.bar.buttons[0]
    user.click(first)
    go_to_next(user)
    for widget in (user.window.status.words, first):
        QTest.mouseMove(user.window.windowHandle(), widget.mapTo(user.window, QPoint(9, 9)))
    user.wait(lambda: user.text.startswith("Thank you very"))


def test_a_selected_word_can_be_corrected(user):
    put(user, "‸We say hllo to you")
    user.editor.select(Place(0, 7), Place(0, 11))
    shown(user)
    user.accept("hello")
    assert user.text == "We say hello to you\n\n"


def test_corrections_that_were_left_behind_change_nothing(user):
    put(user, "We say hllo‸ to you")
    user.press("End", "Ctrl+1")
    assert user.text == "We say hllo to you\n\n"


def test_nothing_is_corrected_while_an_input_method_composes(user):
    put(user, "We say hllo‸ to you")
    QApplication.sendEvent(user.editor, QInputMethodEvent("ka", []))
    user.click(user.window.bar.buttons[0])
    assert user.text == "We say hllo to you\n\n"


def test_a_mark_may_have_no_corrections(user):
    assert put(user, "We say ‸zoquxazuqozuqaxu to you") == ["", "", ""]
    user.press("Ctrl+1")
    assert (shown(user), user.text) == (["~zoquxazuqozuqaxu"], "We say zoquxazuqozuqaxu to you\n\n")
    assert open_menu(user, point_of(user, 0, 9))[0] == "No corrections"
    click_through(user, "Ignore")
    assert shown(user) == []


def test_a_correction_can_be_banned(user):
    slot = put(user, "We say hllo‸ to you").index("hello")
    user.press("F4", f"Ctrl+{slot + 1}")
    assert (shown(user), "hello" in user.suggestions()) == (["~hllo"], False)


def test_the_context_menu_is_for_the_word_that_was_clicked(user):
    put(user, "‸We say hllo to yuo")
    open_menu(user, point_of(user, 0, 16))
    click_through(user, "you")
    assert user.text == "We say hllo to you\n\n"
    user.editor.select(Place(0, 9))
    assert open_menu(user, point_of(user, 0, 1))[0] == "&Undo"
    QApplication.activePopupWidget().close()
    assert "hello" in open_menu(user, point_of(user, 0, 1), QContextMenuEvent.Reason.Keyboard)
    QApplication.activePopupWidget().close()


def test_easily_confused_words_come_with_examples(user):
    buttons = user.window.bar.buttons
    places = [button.geometry() for button in buttons]
    put(user, "We went over the‸ir today.")
    assert (buttons[0].label, buttons[0].note) == ("there", "over there")
    assert [button.geometry() for button in buttons] == places
    assert "“over there”" in buttons[0].accessibleDescription()
    assert "“their house”" in buttons[0].accessibleDescription()
    user.wait(lambda: "“their house”" in user.window.status.words.text())
    assert {"there\tover there", "Keep “their”\ttheir house"} < {
        *open_menu(user, point_of(user, 0, 15))
    }
    click_through(user, "Keep")
    assert (shown(user), buttons[0].note) == ([], "")
    assert buttons[0].accessibleDescription() == "Suggestion 1. Ctrl+1"


@pytest.mark.parametrize("by_key", [True, False])
@pytest.mark.parametrize(
    ("label", "key", "next_time"),
    [("Add", "Ctrl+Shift+D", []), ("Ignore", "Ctrl+Shift+I", ["~hllo"])],
)
def test_an_added_word_stays_and_an_ignored_one_lasts_for_the_window(
    begin, by_key, label, key, next_time
):
    user = begin()
    put(user, "We say hl‸lo.\nOh hllo, yuo.")
    user.press(key) if by_key else click_through(user, "Spelling", label)
    assert shown_now(user) == shown(user) == ["~yuo"]
    user.window.tabs.new()
    user.write("They say hllo.\n‸")
    assert shown(user) == []
    user.end()
    user = begin()
    assert (user.text, shown(user)) == ("They say hllo.\n", next_time)


def test_a_word_that_is_deleted_from_my_words_is_marked_again(user):
    put(user, "We say hl‸lo.")
    user.press("Ctrl+Shift+D")
    assert shown(user) == []
    user.window.learner.change(lambda learner: learner.store.delete(["hllo"]))
    user.wait(lambda: shown_now(user) == ["~hllo"])


def test_two_words_are_ignored_together_and_cannot_be_added(user):
    put(user, "We some‸ times walk home.")
    user.press("Ctrl+Shift+D")
    assert shown_now(user) == ["=some times"]
    user.press("Ctrl+Shift+I")
    user.type("\b")
    user.press("Ctrl+Z", "End", "Space")
    assert shown(user) == []


def test_the_next_mark_is_found_beyond_the_screen_and_round_the_end(user):
    put(user, "‸We say hllo to yuo" + "\nWe say hello." * 300 + "\nThnak you")
    assert [go_to_next(user) for _ in range(3)] == [(0, 11), (0, 18), (301, 5)]
    assert (user.suggestions()[0], shown(user)) == ("Thank", ["~Thnak"])
    user.choose("Next mark")
    user.wait(lambda: user.editor.place() == (0, 11))


def test_the_word_just_typed_is_the_next_mark(user):
    user.type("Thnak you. We say hllo")
    assert (go_to_next(user), "hello" in user.suggestions()) == ((0, 22), True)


@pytest.mark.parametrize(("languages", "notice"), [(("en",), "No spelling"), ((), "switched off")])
def test_it_says_when_there_is_no_next_mark(begin, languages, notice):
    user = begin(spelling_languages=languages)
    user.type("We say hello.")
    assert (go_to_next(user), notice in user.notices) == ((0, 13), True)
    user.type(" ")
    assert user.notices == ""


def test_without_a_model_there_is_no_search(start):
    def fail(_choice):
        raise NextwordError("It is damaged.")

    user = start(fail, spelling_languages=("en",))
    user.wait(lambda: user.notices)
    user.type("hllo ")
    go_to_next(user)
    assert "without a model" in user.notices


@pytest.mark.parametrize("key", ["Escape", "Right", "x"])
def test_a_key_gives_the_search_up(user, key):
    put(user, "‸" + "We say hello.\n" * 300 + "hllo")
    user.press("F11", key)
    shown(user)
    assert user.editor.place().line == 0


@pytest.mark.parametrize(("gap", "wrap"), [("\n", True), (" ", True), (" ", False)])
def test_only_what_is_on_screen_is_checked_and_only_once(begin, tmp_path, checked, gap, wrap):
    user, path = begin(wrap=wrap), tmp_path / "long.txt"
    middle = (f"We say hello {number} times." for number in range(1500))
    path.write_text(gap.join(["We say hllo.", *middle, "Thank yuo."]))
    user.open(path)
    assert shown(user) == ["~hllo"]
    user.press("Ctrl+End")
    assert shown(user) == ["~yuo"]
    assert not any(" 750 " in text for text in checked)
    user.window.spelling.check_again()
    shown(user)
    checked.clear()
    user.press("Left", "Right")
    assert (shown(user), checked) == (["~yuo"], [])


def test_each_tab_has_its_own_marks(user):
    put(user, "We say hl‸lo.")
    user.press("Ctrl+T")
    user.type("Thnak you very ")
    assert (shown(user), user.suggestions()[0]) == (["~Thnak"], "much")
    user.press("Ctrl+PgDown")
    assert (shown(user), "hello" in user.suggestions()) == (["~hllo"], True)


def test_marking_is_switched_for_each_language(user):
    put(user, "We say hl‸lo.")
    click_through(user, "Spelling", "Mark Mistakes In", "German")
    assert (shown(user), user.services.settings.spelling_languages) == (["~hllo"], ("de", "en"))
    click_through(user, "Spelling", "Mark Mistakes In", "English")
    assert shown(user) == []


def test_suggestions_and_marks_follow_the_choice_of_english(user):
    user.type("I like the color.\nI like the colour.\nI like the col")
    assert (shown(user), user.suggestions()[0]) == (["~colour"], "color")
    click_through(user, "Words", "English", "British")
    assert (shown(user), user.suggestions()[0]) == (["~color"], "colour")


@pytest.mark.parametrize(
    ("locale", "variety"), [("en_GB", "GB"), ("hi_IN", "GB"), ("en_US", "US"), ("C", "US")]
)
def test_the_locale_decides_the_first_choice_of_english(start, request, locale, variety):
    before = QLocale()
    request.addfinalizer(lambda: QLocale.setDefault(before))
    for name in (locale, "en_AU"):
        QLocale.setDefault(QLocale(name))
        user = start()
        user.end()
        assert json.loads((user.home / "settings.json").read_bytes())["variety"] == variety


def test_the_neural_model_reads_again_when_it_comes_on(neural_home, begin, checked):
    user = begin(neural=False, phrases=False)
    put(user, "‸It is a hllo.")
    checked.clear()
    user.services.change_settings(neural=True)
    user.wait(lambda: user.window.neural.state is Neural.ON)
    assert (shown(user), checked[-1]) == (["~hllo"], "It is a hllo.")


def test_a_part_of_the_page_is_painted_as_the_whole_is(user):
    put(user, "We say hllo and " * 30 + "\nWe say‸ hllo")
    page = user.editor.viewport()
    user.editor.clearFocus()
    whole = page.grab().toImage()
    for top in range(0, 200, 7):
        part = QRect(40, top, 300, 7)
        assert page.grab(part).toImage() == whole.copy(part)


@pytest.mark.parametrize("zoom", [100, 200])
@pytest.mark.parametrize("name", theme.THEMES)
def test_the_lines_are_painted_under_their_words(begin, name, zoom):
    user = begin(theme=name, zoom_percent=zoom)
    user.write("😀😀 We say hllo\nWe went over their today.\n‸")
    shown(user)
    marked = user.editor.viewport().grab().toImage()
    user.services.change_settings(spelling_languages=())
    shown(user)
    plain, rows = user.editor.viewport().grab().toImage(), []
    for line, first, last in ((0, 10, 14), (1, 13, 18)):
        left, right = point_of(user, line, first), point_of(user, line, last)
        changed = [
            (x, y)
            for y in range(left.y(), left.y() + user.editor.cursorRect().height() * 3 // 4)
            for x in range(marked.width())
            if marked.pixel(x, y) != plain.pixel(x, y)
        ]
        assert min(changed)[0] == pytest.approx(left.x(), abs=4)
        assert max(changed)[0] == pytest.approx(right.x(), abs=4)
        rows.append({y for _, y in changed})
    # Between two straight lines, some rows of pixels are left alone.
    assert [len(each) <= max(each) - min(each) for each in rows] == [False, True]
