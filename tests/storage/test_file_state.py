from pathlib import Path

import pytest

from nextword_desktop.storage.disk import Fingerprint
from nextword_desktop.storage.encoding import Encoding
from nextword_desktop.storage.file_state import FileState
from nextword_desktop.storage.recovery import Origin

MINE, THEIRS = Fingerprint("mine", (1,)), Fingerprint("theirs", (2,))
LETTER = Origin(Path("letter.txt"), Encoding("cp850"), MINE)


def test_only_the_saved_version_is_unmodified():
    state = FileState(LETTER, "first").after_saving(LETTER, "second")
    assert state.is_modified("first", is_empty=False)
    assert not state.is_modified("second", is_empty=False)


def test_an_emptied_text_is_modified_only_if_it_has_a_file():
    assert FileState(LETTER).is_modified("emptied", is_empty=True)
    assert not FileState(Origin()).is_modified("emptied", is_empty=True)


def test_a_chosen_encoding_is_the_one_to_open_in_only_once_it_is_saved():
    state = FileState(LETTER)
    assert state.after_saving(LETTER, None).codec_to_open == ""
    state.choose_encoding(Encoding("koi8-r"))
    assert (state.is_modified(None, is_empty=False), state.codec_to_open) == (True, "")
    assert state.after_saving(state.origin, None).codec_to_open == "koi8-r"


def test_a_touched_file_is_no_news():
    state = FileState(LETTER)
    assert not state.see(MINE._replace(status=(3,)))
    assert not state.is_modified(None, is_empty=False)


@pytest.mark.parametrize("found", [THEIRS, None], ids=["changed", "deleted"])
def test_another_programs_change_is_news_once_and_leaves_the_text_unsaved(found):
    state = FileState(LETTER)
    assert (state.see(found), state.see(found), state.has_conflict) == (True, False, True)
    state.allow_overwriting()
    assert (state.origin.fingerprint, state.has_conflict) == (found, False)
    assert state.is_modified(None, is_empty=False)


def test_only_the_extension_of_a_file_that_was_read_is_known_to_hold_text():
    assert not FileState(LETTER).is_new_format(Path("other.TXT"))
    assert FileState(LETTER).is_new_format(Path("letter.docx"))
    assert FileState(Origin(Path("new.docx"))).is_new_format(Path("new.docx"))


def test_a_file_that_is_put_back_ends_the_conflict():
    state = FileState(LETTER)
    state.see(None)
    assert (state.see(MINE), state.has_conflict) == (True, False)
