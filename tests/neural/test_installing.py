import errno
import functools
import http.server
import json
import shutil
import threading
from dataclasses import replace

import huggingface_hub
import pytest
from filelock import FileLock

from nextword_desktop.errors import NextwordError
from nextword_desktop.neural import graph, installing
from nextword_desktop.neural.installed import Installed
from nextword_desktop.neural.model import NeuralModel
from tests.neural import tiny


@pytest.fixture
def source(tmp_path):
    return tmp_path / "hub" / "makers" / "Tiny" / "resolve" / ("0" * 40)


@pytest.fixture
def release(source):
    return tiny.publish(source)[1]


@pytest.fixture
def target(tmp_path):
    return tmp_path / "home" / "neural"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    class Files(http.server.SimpleHTTPRequestHandler):
        def end_headers(self):
            server.requests.append(self.headers)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", "1")
            super().end_headers()

        def log_message(self, *_):
            pass

    handler = functools.partial(Files, directory=tmp_path / "hub")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_TOKEN", "hf_private")
        # The client was imported before `fetch` could cap what the environment says.
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT", 10)
        monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda _seconds: None)
        fetch = functools.partial(huggingface_hub.hf_hub_download, endpoint=address)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
        yield server
        server.shutdown()


def quiet(*_):
    pass


def left_behind(target):
    return [path.name for path in target.parent.iterdir() if path.suffix != ".lock"]


def test_a_download_is_converted_and_leaves_only_the_model(hub, release, target):
    steps = []
    installing.install(release, target, lambda task, done: steps.append((task, done)))
    assert NeuralModel(target).installed.name == "Tiny"
    assert left_behind(target) == ["neural"]
    shares = [done for _, done in steps]
    assert shares == sorted(shares)
    assert any(task == "Downloading" and done > 0 for task, done in steps)
    assert shares[-1] == pytest.approx(1)
    assert not any("Authorization" in headers for headers in hub.requests)


def test_a_damaged_download_keeps_the_model_that_was_there(hub, release, source, target):
    installing.install(release, target, quiet)
    with (source / "model.safetensors").open("r+b") as file:
        file.seek(9000)
        file.write(b"oops")
    with pytest.raises(NextwordError, match=r"model\.safetensors is damaged"):
        installing.install(release, target, quiet)
    Installed.open(target).verify()
    assert left_behind(target) == ["neural"]


def test_a_server_that_lacks_the_file_or_is_gone(hub, release, source, target):
    (source / "tokenizer.json").unlink()
    with pytest.raises(NextwordError, match="error 404"):
        installing.install(release, target, quiet)
    hub.shutdown()
    hub.server_close()
    with pytest.raises(NextwordError, match="no connection"):
        installing.install(release, target, quiet)
    assert left_behind(target) == []


@pytest.mark.parametrize("task", ["Downloading", "Checking", "Converting"])
def test_cancelling_leaves_nothing(hub, release, target, task):
    def cancel(at, done):
        if at == task and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        installing.install(release, target, cancel)
    assert left_behind(target) == []


def test_a_full_disk(release, source, target, monkeypatch):
    with pytest.raises(NextwordError, match="disk is too full"):
        installing.install(replace(release, download_mb=10**12), target, quiet)

    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(graph, "quantise", fail)
    with pytest.raises(NextwordError, match="No space left"):
        installing.install_from(source, [release], target, quiet)
    assert left_behind(target) == []


def test_a_folder_must_hold_a_known_model(release, source, target, tmp_path):
    other = replace(tiny.publish(tmp_path / "other", seed=2)[1], repository="makers/Other")
    for name in ("config.json", "tokenizer.json"):
        resaved = json.dumps(json.loads((source / name).read_text()), indent=3)
        (source / name).write_text(resaved, encoding="utf-16", newline="\r\n")
    assert installing.install_from(source, [other, release], target, quiet).name == "Tiny"
    assert NeuralModel(target).tokens.encode(" the") == [tiny.TOKENS.index("Ġthe")]
    with pytest.raises(NextwordError, match=r"safetensors is damaged, or is not that of Other"):
        installing.install_from(source, [other], target, quiet)
    with pytest.raises(NextwordError, match=r"Cannot read .*config\.json"):
        installing.install_from(tmp_path, [release], target, quiet)


def test_removing_and_a_second_installer(release, source, target):
    assert not installing.remove(target)
    installing.install_from(source, [release], target, quiet)
    with FileLock(target.with_suffix(".lock")), pytest.raises(NextwordError, match="another"):
        installing.remove(target)
    shutil.copytree(target, target.with_suffix(".partial"))  # As a killed installer leaves it.
    assert installing.remove(target)
    assert left_behind(target) == []


@pytest.mark.parametrize("name", ["weights.bin", "graph.onnx", "tokenizer.json", "neural.json"])
def test_every_installed_file_is_checked(release, source, target, name):
    installing.install_from(source, [release], target, quiet)
    data = bytearray((target / name).read_bytes())
    data[len(data) // 2] ^= 1
    for damaged in (data, data[:100], b""):
        (target / name).write_bytes(damaged)
        with pytest.raises(NextwordError, match=f"damaged: .*{name}"):
            NeuralModel(target)
