import json

import pytest

from eventjax.corpora import formats, unread
from eventjax.errors import UserError


@pytest.fixture
def logged(monkeypatch):
    """The lines that tell what a read left out."""
    lines = []
    monkeypatch.setattr(unread.log, "warning", lines.append)
    return lines


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or a list of JSON records to a file, and gives its path."""

    def save(content, name="data.txt"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def sentences(save):
    """The sentences that a file with this content reads as."""

    def sentences(content, name="data.txt", **options):
        documents = formats.read(save(content, name), **options)
        return [sentence for document in documents for sentence in document.sentences]

    return sentences


@pytest.fixture
def refusal(sentences, tmp_path):
    """The message with which a file is refused, less the name of its folder."""

    def refusal(content, name="data.txt", **options):
        with pytest.raises(UserError) as raised:
            sentences(content, name, **options)
        return str(raised.value).removeprefix(f"{tmp_path}/")

    return refusal
