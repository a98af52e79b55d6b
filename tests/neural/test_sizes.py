import json

import pytest

from nextword_desktop.cli.main import main
from nextword_desktop.errors import NextwordError
from nextword_desktop.neural import installing, sizes, speed
from nextword_desktop.neural.releases import RELEASES
from tests.neural import tiny


@pytest.mark.parametrize(
    ("memory_mb", "ms_a_megabyte", "seconds_a_key", "size"),
    [
        (16_000, 0.2, 0.15, "135M"),
        (16_000, 0.1, 0.15, "360M"),
        (16_000, 0.2, 0.5, "360M"),
        (16_000, 0.2, 2, "1.7B"),
        (4_000, 0.2, 2, "360M"),
        (16_000, 1.0, 2, "360M"),
        (16_000, 9.0, 60, "135M"),
    ],
)
def test_the_largest_that_has_room_and_time(
    monkeypatch, memory_mb, ms_a_megabyte, seconds_a_key, size
):
    monkeypatch.setattr(sizes, "memory_mb", lambda: memory_mb)
    assert sizes.recommended(ms_a_megabyte / 1000, seconds_a_key) == size


def test_a_size_that_cannot_fit_is_refused_before_the_download(monkeypatch, tmp_path):
    monkeypatch.setattr(sizes, "memory_mb", lambda: 3000)
    with pytest.raises(NextwordError, match=r"1\.7B does not fit.* this computer has 3,000 MB"):
        installing.install(RELEASES["1.7B"], tmp_path / "neural", pytest.fail)
    assert not list(tmp_path.iterdir())


def test_nor_is_it_converted_from_a_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(sizes, "memory_mb", lambda: 500)
    with pytest.raises(NextwordError, match="does not fit"):
        tiny.install(tmp_path / "published", tmp_path / "neural")
    assert not (tmp_path / "neural").exists()


def test_the_command_runs_the_speed_test(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("NEXTWORD_HOME", str(tmp_path))
    monkeypatch.setattr(speed, "_ROWS", 64)
    monkeypatch.setattr(sizes, "memory_mb", lambda: 1000)
    assert main(["neural", "recommend", "--seconds-a-key", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"size": "135M", "installed": ""}
    assert main(["neural", "recommend", "--seconds-a-key", "0"]) == 1
    assert "more than 0" in capsys.readouterr().err
