import io
from pathlib import Path

import pytest

from eventjax.corpora import formats, raw
from eventjax.corpora.source import Source
from eventjax.document import Document, Sentence


@pytest.mark.parametrize(
    ("name", "expected"), [("a.txt", True), ("a.TXT.gz", True), ("-", True), ("a.csv", False)]
)
def test_recognises_by_name(name, expected):
    assert raw.recognises(Source(Path(name), "Rain fell.")) == expected


@pytest.mark.parametrize(
    "text", ["#Rain fell.\nDams burst", "\ufeff#Rain fell.\r\nDams burst\r\n\r\n\r\n"]
)
def test_a_file_is_one_document(tmp_path, text):
    path = tmp_path / "day.1.txt"
    path.write_bytes(text.encode())
    (document,) = raw.read(Source.open(path))
    assert (document.id, document.text) == ("day.1", text.removeprefix("\ufeff"))
    assert [s.tokens for s in document.sentences] == [["#", "Rain", "fell", "."], ["Dams", "burst"]]
    assert document.text[slice(*document.sentences[1].offsets[1])] == "burst"


@pytest.mark.parametrize("text", ["", "\n \n"])
def test_an_empty_file_has_no_documents(text):
    assert raw.read(Source(Path("a.txt"), text)) == []


def test_writes_the_text_or_else_the_tokens():
    documents = raw.read(Source(Path("-"), "Rain  fell.\n"))
    documents.append(Document("d", [Sentence(["Dams", "burst", "."]), Sentence(["Run"])]))
    stream = io.StringIO()
    raw.write(documents, stream)
    assert stream.getvalue() == "Rain  fell.\n\nDams burst .\nRun\n"


@pytest.mark.parametrize("gap", ["\n\n", "\r\n", " "])
def test_a_very_long_file_is_several_documents_that_read_back(gap, tmp_path, monkeypatch):
    monkeypatch.setattr(raw, "MAX_CHARACTERS", 2000)
    monkeypatch.setattr(raw, "PART_CHARACTERS", 300)
    monkeypatch.setattr("eventjax.corpora.source.PIECE_BYTES", 170)
    text = gap.join(f"Heavy rain flooded {number} of the houses." for number in range(200))
    (path := tmp_path / "long.txt").write_bytes(text.encode())
    documents = list(formats.stream(path, "text"))
    assert documents == formats.read(path, "text")
    assert [d.id for d in documents[:2]] == ["long-1", "long-2"]
    assert "".join(d.text for d in documents) == text
    assert max(len(d.text) for d in documents) <= 300
    assert [len(s.tokens) for d in documents for s in d.sentences] == [8] * 200
    formats.write(documents, tmp_path / "long.jsonl")
    assert formats.read(tmp_path / "long.jsonl") == documents
    path.write_bytes(text[:2000].encode())
    assert [d.id for d in formats.stream(path, "text")] == ["long"]
