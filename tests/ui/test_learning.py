import threading

import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTreeWidget

from nextword_desktop.engine.selection import ModelSelection
from nextword_desktop.learning.store import Learned
from nextword_desktop.storage.settings import Snippet


def learned(user):
    user.wait(lambda: not user.window.learner.queue.is_busy)
    return dict(Learned(user.home / "learned.sqlite").words())


def wait_for_word(user, word):
    user.wait(lambda: word in [button.label for button in user.window.bar.buttons])


@pytest.fixture
def writer(start, file):
    file.write_text("")
    user = start(learning="on")
    user.open(file)
    return user


def test_nothing_is_learned_until_the_one_offer_is_taken(start, file):
    user = start(learning_offered=False)
    assert "can learn" in user.notices
    assert (QApplication.activeModalWidget(), user.window.status.learning.text()) == (
        None,
        "Learning off",
    )
    user.open(file)
    user.type("before ")
    user.choose("Learn")
    user.type("after ")
    user.save()
    assert (learned(user), user.window.status.learning.text()) == ({"after": 1}, "Learning on")


def test_an_offer_that_is_ignored_is_not_made_again(start, file):
    user = start(learning_offered=False)
    user.open(file)
    user.type("words ")
    user.save()
    user.end()
    assert not (user.home / "learned.sqlite").exists()
    assert "can learn" not in start().notices


def test_a_new_word_is_offered_after_a_restart(writer, start):
    writer.type("I saw Zorvik. Then Zorvik left. We like Zorvik")
    writer.save()
    writer.press("Ctrl+W")
    writer.end()
    again = start(auto_space=False, repair=False, filter_profanity=False)
    again.type("Zor")
    wait_for_word(again, "Zorvik")
    assert learned(again)["Zorvik"] == 3


def test_only_what_is_typed_and_kept_is_learned(writer, file):
    file.write_text("opened words\n")
    writer.tab.reload()
    writer.settle()
    writer.press("End")
    writer.type("x tbe\b\bhe ")
    writer.paste("pasted")
    writer.type(" undone")
    writer.press("Ctrl+Z")
    writer.type("hel")
    writer.accept("hello")
    writer.save()
    writer.save()
    assert learned(writer) == {"the": 1, "hello": 1}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ([], []),
        (["Ctrl+C"], []),
        (["Ctrl+A", "Ctrl+X"], []),
        (["Ctrl+Shift+Left", "Ctrl+C"], ["three"]),
        (["Ctrl+Shift+Left", "Shift+Left", "Shift+Left", "Ctrl+C"], ["three"]),
        (["Ctrl+Shift+Left", "Ctrl+C", "Ctrl+A", "Ctrl+C"], ["one", "three", "two"]),
    ],
)
def test_of_a_discarded_text_only_what_was_copied_is_learned(writer, keys, words):
    writer.type("one two three ")
    writer.press(*keys)
    writer.type("four ")
    writer.command("Close Tab")
    writer.choose("Discard")
    assert learned(writer) == dict.fromkeys(words, 1)


def test_a_text_is_not_learned_until_it_is_really_saved(writer, file):
    writer.type("wanted ")
    file.write_text("changed by another program")
    writer.save()
    assert learned(writer) == {}
    writer.choose("Overwrite")
    assert learned(writer) == {"wanted": 1}


def test_a_text_is_not_learned_because_the_program_is_told_to_end(writer):
    writer.type("private ")
    writer.window.leave(keep_unsaved=True)
    assert learned(writer) == {}


@pytest.mark.parametrize("undone", [False, True])
def test_the_text_between_replaced_words_is_still_learned(writer, undone):
    writer.type("cat one cat two\nthree cat ")
    writer.press("Ctrl+H")
    writer.type("cat")
    writer.window.find_bar.replace_field.setText("big dog")
    writer.choose("Replace All")
    writer.wait(lambda: "dog" in writer.text)
    writer.window.find_bar.dismiss()
    if undone:
        writer.editor.undo()
    writer.save()
    assert learned(writer) == {"one": 1, "two": 1, "three": 1}


def test_one_click_pauses_and_secrets_are_not_learned(writer):
    button = writer.window.status.learning
    writer.type("unsaved ")
    writer.click(button)
    assert (button.text(), QApplication.focusWidget()) == ("Learning paused", writer.editor)
    writer.type("private password ")
    writer.click(button)
    writer.type("swordfish\nhunter2!Xq 4111111111111111 me@example.org kept ")
    writer.save()
    assert learned(writer) == {"kept": 1}


def test_a_password_typed_below_its_label_is_not_learned(writer):
    writer.paste("Password:\n\n")
    writer.type("swordfish\nall kept ")
    writer.save()
    assert learned(writer) == {"all": 1, "kept": 1}


def test_never_suggest_needs_two_left_clicks_lasts_and_is_reversible(start):
    user = start()
    user.type("Thank you very ")
    user.suggestions()
    user.click(user.window.bar.never)
    user.click(user.window.bar.buttons[0])
    assert ("much" in user.suggestions(), user.text) == (False, "Thank you very ")
    user.end()

    again = start()
    again.type("much Much MUCH. MUC")
    assert "MUCH" not in again.suggestions()
    again.command("My Words")
    dialog = QApplication.activeModalWidget()
    dialog.pages.setCurrentWidget(dialog.never)
    dialog.never.view.selectAll()
    again.choose("Suggest Again")
    assert "MUCH" in again.suggestions()


def test_never_suggest_by_keyboard_and_its_undo(user):
    user.type("Thank you very ")
    user.suggestions()
    user.press("F4", "Ctrl+1")
    assert "much" not in user.suggestions()
    user.press("Alt+U")
    user.wait(lambda: not user.services.settings.never_words)
    assert user.suggestions()[0] == "much"


def test_the_list_searches_adds_and_deletes(writer):
    writer.type("Zorvik met Quuxly. Zorvik met Quuxly. ")
    writer.save()
    writer.write("Zor")
    writer.command("My Words")
    page = QApplication.activeModalWidget().learned
    writer.wait(lambda: len(page.shown) == 3)
    wait_for_word(writer, "Zorvik")
    writer.type("zor")
    assert page.shown == [("Zorvik", 2)]
    page.view.selectAll()
    writer.choose("Delete")
    writer.wait(lambda: not page.shown)
    assert "Zorvik" not in writer.suggestions()
    assert b"Zorvik" not in (writer.home / "learned.sqlite").read_bytes()
    writer.type("bat")
    writer.choose("Add")
    wait_for_word(writer, "Zorbat")
    writer.choose("Delete All…")
    writer.choose("Delete All")
    assert learned(writer) == {}
    writer.wait(lambda: "Zorbat" not in writer.suggestions())


def test_a_snippet_offers_its_expansion(user):
    user.command("My Words")
    dialog = QApplication.activeModalWidget()
    dialog.pages.setCurrentWidget(dialog.snippets)
    user.type("KR")
    dialog.expansion.setPlainText("Kind regards,\n<b>Me</b>")
    user.choose("Add")
    user.choose("Close")
    assert user.services.settings.snippets == (Snippet("kr", "Kind regards,\n<b>Me</b>"),)
    user.type("Bye. kr ")
    assert user.text == "Bye. kr "
    user.type("\b")
    user.accept("Kind regards, ↵ <b>Me</b>")
    assert user.marked == "Bye. Kind regards,\n<b>Me</b> ‸"


def test_learning_from_files_needs_no_other_consent(user, file):
    file.write_text("I saw Zorvik.\nZorvik left.")
    user.command("Learn from My Files")
    user.pick_file(file, "Open")
    user.wait(lambda: "New paragraphs learned: 2" in user.notices)
    user.type("Zor")
    wait_for_word(user, "Zorvik")


def test_an_inbox_asks_who_the_user_is_and_all_that_was_skipped_is_listed(user, tmp_path):
    folder = tmp_path / "mail"
    folder.mkdir()
    for sender, text in [("ann", "Zorvik"), ("bob", "Quuxly"), ("work", "Blorp")]:
        (folder / f"{sender}.eml").write_text(f"From: {sender}@example.org\n\n{text} {text}")
    for number in range(5):
        (folder / f"<b>{number}.txt").touch()
    user.window.learning.learn_from([folder])
    user.wait(lambda: "several people" in user.notices)
    assert learned(user) == {}
    user.choose("Choose My Addresses…")
    for number in (0, 1, 2, 1):
        user.click_row(QApplication.activeModalWidget().findChild(QTreeWidget), number)
    user.choose("Continue")
    user.wait(lambda: "Files read: 2" in user.notices)
    assert set(learned(user)) == {"Zorvik", "Blorp"}
    user.choose("Show What Was Skipped (6)")
    listed = QApplication.activeModalWidget().findChild(QPlainTextEdit).toPlainText()
    assert listed.splitlines() == [
        *(f"{folder / f'<b>{number}.txt'}: it is empty" for number in range(5)),
        "the messages of other senders: 1",
    ]
    user.choose("Close")


def test_the_first_suggestions_do_not_wait_for_the_learned_words(start, monkeypatch):
    read = threading.Event()
    monkeypatch.setattr(Learned, "everything", lambda self: read.wait(10) and None)
    user = start()
    user.type("Thank you very ")
    assert user.suggestions()[0] == "much"
    read.set()


def test_damaged_learned_words_are_reported(start, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "learned.sqlite").write_bytes(bytes(4096))
    user = start()
    user.wait(lambda: "learned.sqlite.unreadable-1" in user.notices)


def test_languages_are_switched_on_in_the_window(start):
    user = start(ModelSelection.load)
    user.type("Zorvik sagt, dass ich keine Zeit habe.\n")
    user.suggestions()
    menu = user.window.status.language.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "German").trigger()
    assert "Ich" in user.suggestions()
    assert user.window.status.language.text() == "German"
    user.type("I have to see Zor")
    assert (user.suggestions()[0], user.window.status.language.text()) == ("Zorvik", "English")
