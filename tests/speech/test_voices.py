"""From text to sound, and playing it."""

import itertools
import json
import shutil
import threading

import pytest

from nextword_desktop.errors import NextwordError
from nextword_desktop.speech import installed, phrases, playback
from nextword_desktop.speech.piper import FRAME
from nextword_desktop.speech.sound import SAMPLE_BYTES
from nextword_desktop.speech.system import NoVoiceError
from nextword_desktop.speech.voices import NothingToSayError, Voices
from tests.null_sink import null_sink
from tests.speech.fixtures import heard, needs_espeak, use
from tests.speech.tiny import transcribe


@pytest.fixture
def fallbacks():
    return []


@pytest.fixture
def voices(voice_home, fallbacks):
    return Voices(voice_home, fallbacks.append)


def by_word(sounds, lines):
    return [
        (lines[line][start:end], b"".join(sound.samples for sound in group))
        for (line, start, end), group in itertools.groupby(sounds, lambda sound: sound.word)
    ]


def whole(sounds):
    return b"".join(sound.samples for sound in sounds)


def test_each_word_has_its_own_sound(voices):
    lines = ["", "😀 Hi, Sam. Pay $2?"]
    said = [(word, transcribe(sound)) for word, sound in by_word(voices.say(lines, "en"), lines)]
    assert said == [
        ("😀", "ɡɹˈɪnɪŋ fˈeɪs"),
        ("Hi", "hˈaɪ,"),
        ("Sam", "sˈam."),
        ("Pay", "pˈeɪ"),
        ("$2", "tˈuː dˈɒləɹz?"),
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 5, 6, 7, 12, 13, 14, 40])
def test_the_pieces_join_up_with_nothing_lost_or_doubled(voices, count):
    sound = whole(voices.say(["cat " * count], "en"))
    assert transcribe(sound) == " ".join(["kˈat"] * count) + "."
    # Each symbol and the first sign have a blank after them.
    assert len(sound) == (2 * (5 * count + 1) + 1) * FRAME * SAMPLE_BYTES


@pytest.mark.parametrize("speed", [0.5, 1.3, 2])
def test_speed(voices, speed):
    usual, changed = (len(whole(voices.say(["cat " * 20], "en", each))) for each in (1, speed))
    assert usual / changed == pytest.approx(speed, rel=0.02)


def test_the_first_sound_does_not_wait_for_the_rest_of_the_text(voices):
    lines = iter(["One."] * 100)
    next(voices.say(lines, "en"))
    assert len(list(lines)) == 99


@pytest.mark.parametrize("text", ["", " ... ", "привет"])
def test_a_text_without_words_says_so(voices, text):
    with pytest.raises(NothingToSayError):
        next(voices.say([text], "en"))


def test_a_bundle_has_the_voice_without_a_download(voice_home, tmp_path, monkeypatch):
    monkeypatch.setattr(installed, "SHIPPED", voice_home / "voice")
    assert transcribe(whole(Voices(tmp_path / "empty", None).say(["Hi"], "en"))) == "hˈaɪ."


@needs_espeak
@pytest.mark.parametrize(("language", "text"), [("de", "Grüß dich"), ("ru", "Добрый день")])
def test_other_languages_use_the_systems_voice(voices, fallbacks, language, text):
    said = by_word(voices.say([text], language), [text])
    assert [word for word, sound in said if any(sound)] == text.split()
    assert len(whole(voices.say([text], language, 2))) < 0.7 * sum(len(each) for _, each in said)
    assert not fallbacks


@needs_espeak
@pytest.mark.parametrize("file", ["voice.json", "encoder.onnx", "decoder.onnx"])
def test_a_damaged_voice_is_reported_and_the_system_speaks(voices, voice_home, fallbacks, file):
    path = voice_home / "voice" / file
    path.write_bytes(path.read_bytes()[:-1])
    assert any(whole(voices.say(["Hello"], "en-GB")))
    assert fallbacks == [
        f"The voice is damaged: {path} is missing or has changed. Install it again."
    ]


def test_a_voice_from_a_later_release_is_not_used(voice_home):
    path = voice_home / "voice" / "voice.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 2}))
    with pytest.raises(NextwordError, match="newer Nextword"):
        installed.Installed.open(path.parent)


def test_without_any_voice_the_message_says_what_is_missing(voices, voice_home, monkeypatch):
    use({"PATH": str(voice_home)}, monkeypatch)
    shutil.rmtree(voice_home / "voice")
    with pytest.raises(NoVoiceError, match=r"no voice for Finnish.*espeak-ng\.$"):
        next(voices.say(["Hei"], "fi"))
    with pytest.raises(NoVoiceError, match="Or install Nextword's own voice"):
        next(voices.say(["Hi"], "en"))


def test_the_systems_program_gets_the_text_on_stdin_alone(voices, tmp_path, monkeypatch):
    use({"PATH": f"{tmp_path}:/bin:/usr/bin"}, monkeypatch)
    program = tmp_path / "espeak-ng"
    program.write_text(f'#!/bin/sh\necho "$@" >{tmp_path}/arguments\ncat >{tmp_path}/stdin\n')
    program.chmod(0o700)
    with pytest.raises(NoVoiceError, match="does not work"):
        next(voices.say(["-w Geheimnis [[x"], "de"))
    assert "Geheimnis" not in (tmp_path / "arguments").read_text()
    assert (tmp_path / "stdin").read_text() == "-w Geheimnis   x\n"


def test_all_is_played_and_each_word_is_announced(voices, sink):
    events = []
    sounds = voices.say(["Hi Sam"], "en")
    playback.play(sounds, events.append, lambda: events.append("end"), threading.Event())
    assert events == [(0, 0, 2), (0, 3, 6), "end"]
    assert heard(sink) == "hˈaɪ sˈam."


def test_stopping_cuts_the_sound_off(voices, sink):
    stop, ends = threading.Event(), []
    sounds = voices.say(["Hi Sam and everyone"] * 1000, "en")
    playback.play(sounds, lambda word: word.start and stop.set(), lambda: ends.append(1), stop)
    assert "m" not in heard(sink)
    assert not ends


@pytest.mark.usefixtures("sound_server")
def test_a_device_that_goes_away_is_an_error(voices, monkeypatch):
    monkeypatch.setattr(playback, "_PATIENCE_MS", 300)
    with null_sink() as sink:
        use(sink.environment, monkeypatch)

        def sounds():
            for number, sound in enumerate(voices.say(["Hello there"] * 1000, "en")):
                if number == 3:
                    sink.unplug()
                yield sound

        with pytest.raises(playback.DeviceError, match="has stopped"):
            playback.play(sounds(), lambda _: None, None, threading.Event())


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_phrases_are_read_however_they_were_saved(tmp_path, codec):
    phrases.users_file(tmp_path).write_bytes("Café,  please\r\n\r\n\tNo \r".encode(codec))
    assert phrases.load(tmp_path, "en") == (["Café, please", "No"], "")


def test_the_first_phrases_are_in_the_users_language_and_theirs_are_kept(tmp_path):
    assert phrases.load(tmp_path, "sv").language == "en"
    path = phrases.create(tmp_path, "de")
    assert phrases.load(tmp_path, "en").texts[:2] == ["Ja.", "Nein."]
    path.write_text("")
    assert phrases.create(tmp_path, "de").read_text() == ""
    path.write_text("x\n" * phrases.LARGEST_FILE)
    with pytest.raises(NextwordError, match="limit is 100 kB"):
        phrases.load(tmp_path, "en")
