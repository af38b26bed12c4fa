import json

import pytest

from eventjax.corpora import formats, raw, source
from eventjax.document import sentences_of
from eventjax.errors import UserError
from eventjax.text.standoff import from_text

WORD = "x" * 100_001


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(source, "PIECE_BYTES", 7)
    monkeypatch.setattr(source, "OVERRUN_BYTES", 30)


def test_raw_text_on_one_line_streams(save, monkeypatch, small_chunks):
    monkeypatch.setattr(raw, "MAX_CHARACTERS", 200)
    monkeypatch.setattr(raw, "PART_CHARACTERS", 100)
    text = "Les digues cèdent 🌊 encore. " * 50
    assert "".join(document.text for document in formats.stream(save(text))) == text
    documents = formats.stream(save(text.encode() + b"\xff"))
    assert next(documents).id == "data-1"
    with pytest.raises(UserError, match="line 1: byte 0xff is not UTF-8"):
        list(documents)


def test_other_formats_get_whole_lines(save, small_chunks):
    records = [{"id": f"é{n}", "tokens": ["è" * n, "b"] * n} for n in range(30, 1, -1)]
    path = save("\n".join(json.dumps(record, ensure_ascii=False) for record in records))
    assert [d.sentences[0].tokens for d in formats.stream(path)] == [r["tokens"] for r in records]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (f"a\tO\n{WORD}\tO\n", "a.conll"),
        ([{"tokens": [WORD]}], "a.jsonl"),
        ([{"sentences": [{"tokens": [WORD]}]}], "a.jsonl"),
        ([{"text": WORD}], "a.jsonl"),
        (f"text\n{WORD}\n", "a.csv"),
    ],
    ids=range(5),
)
def test_a_huge_word_is_refused_with_its_file(refusal, content, name):
    message = refusal(content, name)
    assert message.startswith(f"{name}, ") and "has over 100,000 characters" in message


def test_a_document_too_long_for_a_line_reads_back_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE_BYTES", 600)
    monkeypatch.setattr(source, "PIECE_BYTES", 10)
    text, path = "Dams burst. " * 20, tmp_path / "a.jsonl"
    whole = from_text(text, "d", [(n + 5, n + 9, "E") for n in range(0, len(text), 12)])
    formats.write([whole], path)
    parts = formats.read(path)
    assert [part.id for part in parts[:2]] == ["d-1", "d-2"]
    assert "".join(part.text for part in parts) == text
    assert [s.tokens for s in sentences_of(parts)] == [s.tokens for s in whole.sentences]
    words = [p.text[slice(*t.chars)] for p in parts for s in p.sentences for t in s.triggers]
    assert words == ["burs"] * 20
    with pytest.raises(UserError, match="a sentence of it takes over 600 bytes"):
        formats.write([from_text("rain " * 200, "d")], path)
