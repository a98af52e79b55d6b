"""Speaking in the real window, with a voice whose sound can be read back."""

import random
import shutil

import pytest
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtWidgets import QApplication

from nextword_desktop.speech import phrases
from nextword_desktop.speech.sentences import Extent
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.speech.spoken_text import SpokenText
from tests.speech.fixtures import heard, needs_espeak, no_device, sink, sound_server, voice_home

__all__ = ["no_device", "sink", "sound_server", "voice_home"]

LONG = "Hello to everyone here. " * 200


@pytest.fixture
def start(start, voice_home):
    def with_speech(**settings):
        user = start(**settings)
        user.speech = user.window.speech
        return user

    return with_speech


def listen(user, sink):
    user.wait(lambda: user.speech.controller.is_silent)
    return heard(sink)


def highlighted(editor):
    word = editor.decorations.spoken
    return word and editor.buffer.between(word.start, word.end).text()


def test_the_key_speaks_all_and_highlights_each_word(user, sink, monkeypatch):
    user.write("Hi Sam.\n𝐀 $2‸")
    words, show = [], user.editor.decorations.show_spoken
    monkeypatch.setattr(
        user.editor.decorations,
        "show_spoken",
        lambda *word: (show(*word), words.append(highlighted(user.editor))),
    )
    user.choose("Speak")
    assert listen(user, sink) == "hˈaɪ sˈam. ɐ tˈuː dˈɒləɹz."
    assert words == ["Hi", "Sam", "𝐀", "$2", None]
    assert (user.marked, user.speech.key.label) == ("Hi Sam.\n𝐀 $2‸", "Speak")


def test_the_selection_the_sentence_and_all(user, sink):
    user.write("Hi. N‸o. Go.")
    user.press("Shift+F12")
    assert listen(user, sink) == "nˈəʊ."
    user.editor.select(Place(0, 8), Place(0, 10))
    user.press("F12")
    assert listen(user, sink) == "ɡˈəʊ."
    user.press("Ctrl+Shift+A")
    assert listen(user, sink) == "hˈaɪ. nˈəʊ. ɡˈəʊ."
    user.write("Hi. Go.\n‸")
    user.press("Shift+F12")
    assert listen(user, sink) == "ɡˈəʊ."


@pytest.mark.parametrize(
    "stop",
    [
        lambda user: user.choose("Stop"),
        lambda user: user.press("Esc"),
        lambda user: user.press("F12"),
        lambda user: (user.command("About Nextword"), QApplication.activeModalWidget().close()),
    ],
    ids=["key", "escape", "shortcut", "dialog"],
)
def test_one_action_stops_it_and_clears_nothing(user, sink, stop):
    user.write(LONG)
    user.press("Ctrl+Return")
    user.wait(lambda: highlighted(user.editor))
    stop(user)
    assert user.speech.controller.is_silent
    assert (highlighted(user.editor), user.speech.key.label, user.text) == (None, "Speak", LONG)
    sink.wait_for_silence(0.4)


def test_closing_the_tab_stops_it(user, sink, file):
    file.write_text(LONG)
    user.open(file)
    user.press("F12")
    user.wait(lambda: highlighted(user.editor))
    user.press("Ctrl+W")
    assert user.speech.controller.is_silent


def test_the_highlight_is_on_its_word_or_nowhere_whatever_is_edited(user):
    rng, editor, found = random.Random(1), user.editor, 0
    for _ in range(60):
        user.write("a b\nc D e\nf g")
        spoken = SpokenText(editor, Place(1, 2), editor.buffer.end())
        editor.select(Place(rng.randrange(3), rng.randrange(5)))
        for _ in range(rng.randrange(8)):
            if rng.random() < 0.3:
                editor.select(*(Place(rng.randrange(4), rng.randrange(5)) for _ in range(2)))
            user.type(rng.choice("x\n\b"))
            assert highlighted(editor) in ("D", None)
            if rng.random() < 0.3:
                spoken.highlight(Extent(0, 0, 1))
        spoken.highlight(Extent(0, 0, 1))
        assert highlighted(editor) == ("D" if "D" in user.text else None)
        found += "D" in user.text
        spoken.release()
    assert 10 < found < 60


def test_the_highlight_is_painted(user):
    user.write("one two")
    before = user.editor.viewport().grab().toImage()
    spoken = SpokenText(user.editor, Place(0, 0), Place(0, 7))
    spoken.highlight(Extent(0, 0, 3))
    after = user.editor.viewport().grab().toImage()
    half = user.editor.fontMetrics().horizontalAdvance("one t")
    assert after.copy(0, 0, half, 30) != before.copy(0, 0, half, 30)
    assert after.copy(half, 0, 10, 30) == before.copy(half, 0, 10, 30)


def test_the_page_follows_the_voice_until_the_user_scrolls_away(user):
    editor = user.editor
    user.write("word " * 3000 + "\nend‸")
    spoken = SpokenText(editor, Place(0, 0), editor.buffer.end())

    def is_shown(column):
        spoken.highlight(Extent(0, column, column + 4))
        first, last = editor.places_in(QRectF(editor.viewport().rect()))
        return first <= Place(0, column) <= last

    assert all(map(is_shown, (0, 5000, 10_000)))
    editor.verticalScrollBar().setValue(0)
    assert not is_shown(10_005)
    assert editor.place() == (1, 3)


def test_speak_and_clear_keeps_what_is_typed_meanwhile_and_can_be_undone(user, sink):
    user.type("Hi Sam.")
    user.press("Ctrl+Return")
    user.type("Next")
    assert listen(user, sink) == "hˈaɪ sˈam."
    assert user.marked == "Next‸"
    user.press("Ctrl+Shift+Return")
    assert listen(user, sink) == "hˈaɪ sˈam."
    assert user.text == "Next"
    user.press("Ctrl+Z")
    assert user.text == "Hi Sam.Next"


def test_a_message_that_is_changed_while_it_is_spoken_stays(user, sink):
    user.write("Hi ‸Sam")
    user.press("Ctrl+Return")
    user.type("x")
    listen(user, sink)
    assert user.text == "Hi xSam"


def test_a_cleared_message_is_learned_from(start, sink):
    user = start(learning="on")
    user.type("purple wombat")
    user.press("Ctrl+Return")
    listen(user, sink)
    user.type("purple ")
    user.wait(lambda: "wombat" in user.suggestions())


def test_a_file_is_never_cleared(user, sink, file):
    user.open(file)
    user.press("Down", "Ctrl+Return")
    assert listen(user, sink) == "tˈuː."
    assert (user.text, user.tab.is_modified) == ("one\ntwo\n", False)
    assert "never cleared" in user.notices


def test_without_a_device_there_is_a_message_and_the_text_stays(user, no_device):
    user.type("Hi")
    user.press("Ctrl+Return")
    user.wait(lambda: "no sound device" in user.notices)
    assert (user.text, user.speech.key.label) == ("Hi", "Speak")


def test_a_problem_is_not_told_again_for_each_word(start, no_device):
    user = start(speak_words=True)
    user.type("one ")
    user.wait(lambda: "no sound device" in user.notices)
    user.choose("Dismiss")
    user.type("two ")
    user.wait(lambda: user.speech.controller.is_silent)
    assert not user.notices


def test_words_and_sentences_are_spoken_as_they_are_finished(user, sink):
    user.type("no ")
    assert user.speech.controller.is_silent
    user.command("Speak Each Word")
    user.type("go ")
    assert user.speech.key.label == "Speak"
    assert listen(user, sink) == "ɡˈəʊ."
    user.paste("not this ")
    assert user.speech.controller.is_silent
    user.command("Speak Each Sentence")
    user.write("Hi. Go‸")
    user.type("!")
    assert listen(user, sink) == "ɡˈəʊ!"


def test_a_choice_is_spoken_with_its_example_when_it_is_pointed_at(user, sink):
    def point_at(widget):
        QApplication.sendEvent(widget, QEvent(QEvent.Type.Enter))

    user.suggestions()
    point_at(user.window.bar.buttons[0])
    assert user.speech.controller.is_silent
    user.command("Speak Suggestions")
    user.suggestions()
    user.window.suggestions.show_corrections({"two": "two cats"}, "")
    point_at(user.window.bar.buttons[0])
    assert listen(user, sink) == "tˈuː, az ɪn tˈuː kˈats."
    user.speech.previews.point_at(user.window.bar.never)
    assert user.speech.controller.is_silent


def test_a_preview_waits_for_a_word_and_never_interrupts_a_message(start, sink):
    user = start(speak_words=True, speak_choices=True)
    preview = user.speech.controller.preview
    user.type("hi ")
    preview("no")
    preview("go")
    assert listen(user, sink) == "hˈaɪ. ɡˈəʊ."
    user.press("F12")
    preview("no")
    user.type("go ")
    assert listen(user, sink) == "hˈaɪ."


def test_the_speed_setting_is_used(user, sink):
    def length():
        user.press("F12")
        user.wait(lambda: user.speech.controller.is_silent)
        sink.wait_for_silence(0.1)
        count = (sink.samples() > 100).sum()
        sink.clear()
        return count

    user.type("hello")
    usual = length()
    user.services.change_settings(speech_percent=50)
    assert length() == pytest.approx(2 * usual, rel=0.1)


def test_quick_phrases_are_spoken_and_edited_like_any_text(user, sink):
    page = user.speech.phrases.page
    user.type("draft")
    user.press("F2")
    user.wait(lambda: page.tiles[0].label)
    user.choose("No.")
    assert (listen(user, sink), user.text) == ("nˈəʊ.", "draft")
    user.choose("More phrases")
    assert page.tiles[-1].label == "Goodbye."

    user.choose("Edit")
    user.wait(lambda: user.tab.path == phrases.users_file(user.home))
    user.settle()
    user.press("Ctrl+A")
    user.type("<b>R&D\n\nGo.")
    user.save()
    user.wait(lambda: [tile.label for tile in page.tiles if tile.isEnabled()] == ["<b>R&D", "Go."])
    user.choose("Go.")
    assert listen(user, sink) == "ɡˈəʊ."
    user.choose("Say it again")
    assert listen(user, sink) == "ɡˈəʊ."
    user.choose("Close")
    assert page.isHidden()


def test_a_phrase_file_that_is_no_text_gets_a_message(user):
    phrases.users_file(user.home).write_bytes(random.Random(1).randbytes(2000))
    user.press("F2")
    user.wait(lambda: "not a text file" in user.notices)


@needs_espeak
def test_before_the_download_the_system_speaks_and_the_voice_is_offered_once(user, sink):
    shutil.rmtree(user.home / "voice")
    user.type("hello")
    user.press("F12")
    user.wait(lambda: "natural English voice" in user.notices)
    sink.wait_for_sound()
    user.choose("Not Now")
    user.press("Ctrl+Return")
    user.wait(lambda: not user.text)
    assert not user.notices


def test_the_voice_is_installed_and_removed_by_a_child_process(user, tmp_path):
    voices = user.speech.controller.voices
    user.speech.voice.install("--from", tmp_path)
    assert "Installing" in user.notices
    user.wait(lambda: "Cannot read" in user.notices)
    assert voices.load_english()
    user.speech.voice.remove()
    user.wait(lambda: "no downloaded voice" in user.notices)
    assert not voices.load_english()
