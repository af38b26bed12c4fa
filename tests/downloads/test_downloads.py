import hashlib
import socket
from functools import partial

import pytest

from eventjax.downloads import blob_id, download, download_all, download_file, joint_checksum
from eventjax.errors import UserError

URL = "https://publisher.invalid/owner/file"
CHECKSUM = "md5:" + hashlib.md5(b"rain and floods").hexdigest()


@pytest.fixture(autouse=True)
def published(mirror):
    mirror.files["owner/file"] = b"rain and floods"


def test_a_file_arrives_with_progress_on_standard_error(tmp_path, capsys):
    download_file(URL, tmp_path / "new" / "file", CHECKSUM)
    assert (tmp_path / "new" / "file").read_bytes() == b"rain and floods"
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Downloading file" in printed.err


def test_many_files_keep_their_order(mirror):
    mirror.files = {name: name.upper().encode() for name in "abcdefghijkl"}
    checksum = joint_checksum(map(blob_id, mirror.files.values()))
    urls = {name: f"https://publisher.invalid/{name}" for name in "abcdefXghijkl"}
    texts = download_all("letters", urls, checksum, missing_ok=True)
    assert list(texts.items()) == [(name, name.upper()) for name in "abcdefghijkl"]
    with pytest.raises(UserError, match="/X: the server answered 404"):
        download_all("letters", urls, checksum)
    del mirror.files["c"]
    with pytest.raises(UserError, match="letters does not match its checksum"):
        download_all("letters", urls, checksum, missing_ok=True)


def test_blob_ids_are_gits():
    assert blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_a_host_that_rations_requests_is_asked_only_for_what_is_missing(
    mirror, tmp_path, monkeypatch
):
    monkeypatch.setattr("time.sleep", (waits := []).append)
    mirror.files = {f"{number}": b"page %d" % number for number in range(50)}
    checksum = joint_checksum(map(blob_id, mirror.files.values()))
    urls = {name: f"https://publisher.invalid/{name}" for name in ["absent", *mirror.files]}
    fetch = partial(download_all, "pages", urls, checksum, tmp_path / "pages", missing_ok=True)
    mirror.allowed = 30
    with pytest.raises(UserError, match="kept for the next try"):
        fetch()
    assert max(waits) >= 10
    mirror.requests.clear()
    assert fetch() == {name: content.decode() for name, content in mirror.files.items()}
    assert "absent" not in mirror.requests


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_asked_again(mirror, status):
    mirror.busy, mirror.failure = 1, status
    assert download(URL) == b"rain and floods"
    assert len(mirror.requests) == 2


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("files", {}, "owner/file: the server answered 404 Not Found"),
        ("files", {"owner/file": b"<html>Log in</html>"}, "does not match its checksum"),
        ("breaks_off", True, "owner/file: the transfer broke off"),
    ],
)
def test_a_broken_download_leaves_nothing(mirror, tmp_path, setting, value, message):
    setattr(mirror, setting, value)
    with pytest.raises(UserError, match=message):
        download_file(URL, tmp_path / "file", CHECKSUM)
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_server_gives_one_message(monkeypatch):
    with socket.socket() as deaf:  # bound, so that the port is ours, but not listening
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("EVENTJAX_MIRROR", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UserError, match="owner/file: the server cannot be reached"):
            download(URL)
