"""The real client, against a hub on loopback."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from eventjax.downloads import blob_id
from eventjax.errors import UserError
from eventjax.transformer.frozen import FrozenTransformer
from tests.encoder_fixture import write_encoder


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = self.server.folder / self.path.rpartition("/")[2]
        content = path.read_bytes() if path.is_file() else b""
        usual = (200, "") if content else (404, "EntryNotFound")
        status, code = self.server.answers.get(path.name, usual)
        self.send_response(status)
        headers = {
            "X-Repo-Commit": "7" * 40,
            "ETag": blob_id(content),
            "Content-Length": len(content),
        }
        for name, value in (headers | {"X-Error-Code": code}).items():
            self.send_header(name, str(value))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.answers = write_encoder(tmp_path / "served"), {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address, resolve = f"http://127.0.0.1:{server.server_port}", socket.getaddrinfo

        def only_this_server(host, port, *more, **options):
            assert (host, port) == server.server_address
            return resolve(host, port, *more, **options)

        monkeypatch.setattr(socket, "getaddrinfo", only_this_server)
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("time.sleep", lambda _: None)  # between the client's tries
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.mark.parametrize("status", [403, 429, 500, 503])
@pytest.mark.parametrize("name", ["tokenizer_config.json", "tokenizer.json"])
def test_only_a_404_means_that_a_file_is_absent(hub, name, status, monkeypatch):
    hub.answers[name] = status, ""
    for offline in False, True:
        with monkeypatch.context() as patch, pytest.raises(UserError, match=f"its {name} "):
            patch.setattr(constants, "HF_HUB_OFFLINE", offline)
            FrozenTransformer.open("some/bert")
    hub.answers.clear()
    assert (
        FrozenTransformer.open("some/bert").content
        == FrozenTransformer.open(str(hub.folder)).content
    )


def test_a_cached_model_opens_while_the_hub_is_down(hub):
    (hub.folder / "tokenizer_config.json").unlink()
    first = FrozenTransformer.open("some/bert")
    names = *first.files, "tokenizer.json", "tokenizer_config.json"
    hub.answers = dict.fromkeys(names, (503, ""))
    assert FrozenTransformer.open("some/bert").content == first.content


def test_a_gated_model_names_the_login(hub):
    hub.answers["config.json"] = 401, "GatedRepo"
    with pytest.raises(UserError, match=r"is gated.*hf auth login"):
        FrozenTransformer.open("some/bert")


def test_a_model_with_only_pickled_weights_names_the_pull_request(hub):
    (hub.folder / "model.safetensors").rename(hub.folder / "pytorch_model.bin")
    with pytest.raises(UserError, match="some/bert@refs/pr/N"):
        FrozenTransformer.open("some/bert")
