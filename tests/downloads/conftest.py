"""Everything that downloads is tested here, against a server on loopback."""

import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Mirror(ThreadingHTTPServer):
    request_queue_size = 64  # by default, fewer than the connections that a download opens

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}  # by path, without the first slash
        self.requests = []
        self.busy = 0  # how many more requests to turn away
        self.failure = 429
        self.allowed = math.inf  # requests, after which all are turned away
        self.breaks_off = False

    def handle_error(self, request, client_address):
        """A client that gives up is no fault of the server's."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, path = self.server, self.path[1:]
        mirror.requests.append(path)
        if mirror.busy:
            mirror.busy -= 1
            self.send_error(mirror.failure)
        elif len(mirror.requests) > mirror.allowed:
            self.send_error(mirror.failure)
        elif path not in mirror.files:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(mirror.files[path])))
            self.end_headers()
            self.wfile.write(mirror.files[path][: 3 if mirror.breaks_off else None])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("EVENTJAX_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def cached_files(tmp_path, monkeypatch):
    """Empties the cache, and gives a function that lists what it holds besides locks."""
    cache = tmp_path / "cache"
    monkeypatch.setenv("EVENTJAX_CACHE", str(cache))
    monkeypatch.setenv("GENSIM_DATA_DIR", str(tmp_path / "gensim-data"))
    return lambda: sorted(
        path.name for path in cache.rglob("*") if path.is_file() and path.parent.name != "locks"
    )
