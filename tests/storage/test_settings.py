import dataclasses
import json

import pytest

from nextword_desktop.storage.settings import OpenTab, Session, Settings, Snippet, Store

CHOSEN = Settings(theme="dark", never_words=("moist",), snippets=(Snippet("kr", "Kind regards"),))


def stored(tmp_path, record, **values):
    path = tmp_path / "stored.json"
    path.write_text(json.dumps({"version": 1, **dataclasses.asdict(record), **values}))
    return Store(path, type(record))


@pytest.mark.parametrize("name", [each.name for each in dataclasses.fields(Settings)])
@pytest.mark.parametrize("value", [None, 1.5, {"a": 1}, [[None]]], ids=str)
def test_a_bad_value_costs_only_its_own_setting(tmp_path, name, value):
    settings, problem = stored(tmp_path, CHOSEN, **{name: value}).load()
    assert settings == dataclasses.replace(CHOSEN, **{name: getattr(Settings(), name)})
    assert f"values for {name}." in problem


@pytest.mark.parametrize(
    ("name", "value", "kept"),
    [
        ("font_size", True, 13),
        ("font_size", 900, 72),
        ("languages", [], ("en",)),
        ("languages", ["xx", "de"], ("de",)),
        ("accept_keys", ["F2", 2, "F3"], ("Ctrl+1", "Ctrl+2", "Ctrl+3")),
        ("own_models", ["../x", "a\0", "law"], ("law",)),
        ("never_words", ["a", 1, "\ud800", "b"], ("a", "b")),
        ("keyboard_layout", "symbols", "en"),
        (
            "snippets",
            [{"abbreviation": 1, "text": "a"}, {"abbreviation": "b", "text": "c"}, {"text": "d"}],
            (Snippet("b", "c"),),
        ),
    ],
)
def test_what_is_good_in_a_value_is_kept(tmp_path, name, value, kept):
    settings, _ = stored(tmp_path, CHOSEN, **{name: value}).load()
    assert settings == dataclasses.replace(CHOSEN, **{name: kept})


@pytest.mark.parametrize("version", [None, "1", 0])
def test_a_bad_version_number_costs_nothing(tmp_path, version):
    assert stored(tmp_path, CHOSEN, version=version).load() == (CHOSEN, "")


def test_a_tab_with_a_bad_value_still_opens(tmp_path):
    tabs = [{"path": "/a.txt", "line": "x", "codec": "rot13", "column": 2}, 7]
    session, _ = stored(tmp_path, Session(), tabs=tabs, recent=["", "/", "/b.txt"]).load()
    assert session == Session((OpenTab("/a.txt", column=2),), recent=("/b.txt",))


def test_the_faulty_file_is_kept_and_reported_once(tmp_path):
    store = stored(tmp_path, CHOSEN, wrap="yes")
    faulty = (tmp_path / "stored.json").read_bytes()
    assert "stored.json.unreadable-1" in store.load()[1]
    assert (tmp_path / "stored.json.unreadable-1").read_bytes() == faulty
    assert store.load() == (CHOSEN, "")
