import bz2
import gc
import gzip
import lzma

import pytest

from eventjax.corpora import formats, source
from eventjax.corpora.splits import SAMPLE
from eventjax.document import Document, Sentence, Span, sentences_of
from eventjax.errors import UserError
from eventjax.text.pairs import Answer

COLUMNS = "Café\tO\nburns\tB-E\n"
FIRE = "T1\tE 0 4\tFire\n"
SENTENCE = Sentence(["Café", "burns"], triggers=[Span(1, 2, "E")])
DOCUMENTS = [Document("a", [SENTENCE])]
SAMPLES = {
    "conll": COLUMNS,
    "csv": "token,label\nCafé,O\nburns,B-E\n",
    "tokens": '{"tokens": ["Café"], "labels": ["B-E"]}\n',
    "jsonl": '{"id": "a", "sentences": [{"tokens": ["Café"]}]}\n',
    "props": "Café - (A1*)\nburns burn (V*)\n",
    "propbank": "a 0 0 Burn VB (TOP*) burn burn.01 (V*)\n",
    "conll2012": "a 0 0 Burn VB (TOP*) burn 01 - - * (V*) -\n",
    "conllu": "1\tBurn\t_\t_\t_\t_\t0\troot\t_\t_\tburn.01\tV\n",
}
SAVINGS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "three final newlines": lambda text: text + "\n\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_is_recognised_however_it_was_saved(sentences, name, saving):
    assert sentences(SAVINGS[saving](SAMPLES[name])) == sentences(SAMPLES[name], format=name)


@pytest.mark.parametrize(
    "text",
    [
        "They closed the I-95",
        "Rain fell\nDams burst\n",
        "\tRain fell.\n\tDams burst.\n",
        "- one *\n- two\n",
        "[1] Rain fell, said A-1.\n",
        "{Note} the word, the label\n",
        "Flood",
        "1990 was wet.\nOther\nThe dams held.\n",
    ],
)
def test_prose_is_raw_text(save, text):
    assert formats.read(save(text))[0].text == text


@pytest.mark.parametrize("name", [None, *formats.FORMATS])
def test_an_empty_file_has_no_documents(save, name):
    assert formats.read(save("\ufeff \r\n"), name) == formats.read(save(""), name) == []


def test_unreadable_files_are_refused(refusal, tmp_path):
    assert refusal(b"a\tO\nCaf\xe9\tO\n").startswith("data.txt, line 2: byte 0xe9 is not UTF-8")
    assert "Cannot read" in refusal(gzip.compress(COLUMNS.encode())[:-9], "a.txt.gz")
    assert "line 1: '<p>Rain</p>' begins no format" in refusal("<p>Rain</p>", "a.html")
    assert "line 1: this is not JSON" in refusal("Rain fell.", "a.jsonl")
    assert "Did you mean conll?" in refusal(COLUMNS, format="CoNLL")
    with pytest.raises(UserError, match="No such file"):
        formats.read(tmp_path / "missing.txt")


def test_limits(sentences, refusal, monkeypatch):
    (sentence,) = sentences("x" * 50_000 + "\tO\n" + "a\tO\n" * 9_999)
    assert (len(sentence.tokens[0]), len(sentence.tokens)) == (50_000, 10_000)
    assert "has 10,001 tokens, and the limit is 10,000" in refusal("a\tO\n" * 10_001)
    monkeypatch.setattr(source, "PIECE_BYTES", 10)
    monkeypatch.setattr(source, "MAX_LINE_BYTES", 100)
    assert "line 9: the line is over 100 bytes" in refusal("a\tO\n" * 8 + "x" * 500)


def test_streaming_yields_before_the_file_is_read_and_counts_its_lines(save, monkeypatch):
    monkeypatch.setattr(source, "PIECE_BYTES", 50)
    documents = formats.stream(save(SAMPLES["tokens"] * 6 + "{oops\n"))
    assert [next(documents).id for _ in range(6)] == [f"data-{n}" for n in range(1, 7)]
    with pytest.raises(UserError, match="line 7: this is not JSON"):
        next(documents)


def test_a_folder_is_read_in_name_order_without_its_clutter(save, tmp_path):
    for name in ("b.txt", "a/z.conll", ".hidden", "README.md", "LICENSE", "visual.conf", "b.txt~"):
        save(COLUMNS, name)
    save("Fire", "c.txt")
    save(FIRE, "c.Ann")
    assert [document.id for document in formats.read(tmp_path)] == ["z", "b", "c"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"c.ann": FIRE}, "needs c.txt"),
        ({"c.ann": ""}, "needs c.txt"),
        ({"c.ann": FIRE, "c.conll": COLUMNS, "c.1.txt": "Fire"}, "needs c.txt"),
        ({"c.ann": FIRE, "c.txt": " \n"}, "line 1: the annotation quotes 'Fire'"),
        ({"c.sgm": "<DOC>Fire</DOC>", "c.txt": "Fire"}, "needs c.apf.xml"),
        ({"c.sgm": "<DOC>Fire</DOC>", "c.apf.xml": ""}, "line 1: the XML is broken"),
        ({"c.words": "Fire\n", "c.props": ""}, "c.words"),
    ],
)
def test_half_of_a_document_is_refused_and_not_lost(save, tmp_path, files, message):
    for name, content in files.items():
        save(content, name)
    with pytest.raises(UserError, match=message):
        formats.read(tmp_path)


def test_a_blank_annotation_file_leads_to_its_text(save):
    save("", "blank.txt")
    save("Fire", "c.txt")
    assert formats.read(save("", "blank.ann")) == []
    assert formats.read(save("", "c.ann"))[0].sentences[0].triggers == []


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no data files"):
        formats.read(tmp_path)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma), ("BZ2", bz2)])
def test_format_and_compression_follow_the_suffixes(tmp_path, suffix, module):
    path = tmp_path / f"a.CONLL.{suffix}"
    formats.write(DOCUMENTS, path)
    assert module.decompress(path.read_bytes()).decode() == f"-DOCSTART-\tO\n\n{COLUMNS}\n"
    assert formats.read(path) == DOCUMENTS


def test_a_failed_write_loses_nothing(save, tmp_path):
    path = save("precious", "a.conll")
    with pytest.raises(UserError):
        formats.write([*DOCUMENTS, Document("b", [Sentence(["Rain"])])], path)
    assert path.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [path]


def test_writing_keeps_links_and_permissions(save, tmp_path):
    target = save("old", "a.jsonl")
    target.chmod(0o600)
    (tmp_path / "link.jsonl").symlink_to(target)
    formats.write(DOCUMENTS, tmp_path / "link.jsonl")
    assert formats.read(target) == DOCUMENTS
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "cause"), [("a.xlsx", "one of: .jsonl"), ("no/a.jsonl", "no folder"), ("", "a folder")]
)
def test_a_bad_output_is_refused_beforehand(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause):
        formats.check_output(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "layer", "counts"),
    [
        ("propbank_ewt/train.gold_conll.xz", "frames", (12_543, 40_486)),
        ("propbank_ewt/test.gold_conll.xz", "frames", (2_062, 4_799)),
        ("formats/universal_propbank.conllu.xz", "frames", (2_002, 4_977)),
        ("formats/wikievents.jsonl.xz", "triggers", (378, 345)),
        ("sapienza_events/test.jsonl", "triggers", (2_000, 4_783)),
        ("litbank/train.jsonl.xz", "triggers", (5_263, 4_989)),
        ("phee/train.json.xz", "triggers", (2_898, 3_006)),
        ("phee/dev.json.xz", "triggers", (961, 1_003)),
    ],
)
def test_real_counts(real_data, name, layer, counts):
    found = [s for document in formats.read(real_data / name) for s in document.sentences]
    assert (len(found), sum(len(getattr(s, layer) or []) for s in found)) == counts


def test_real_layouts_agree_and_props_are_written_as_they_came(real_data, tmp_path):
    def frames(name):
        found = [s for document in formats.read(real_data / name) for s in document.sentences]
        return [(s.tokens, [(f.predicate, f.arguments) for f in s.frames]) for s in found]

    dev = frames("propbank_ewt/dev.gold_conll.xz")
    assert dev == frames("formats/conll2012.gold_conll.xz") == frames("formats/conll2005.props")
    props = real_data / "formats/conll2005.props"
    formats.write(formats.read(props), tmp_path / "a.props")
    assert (tmp_path / "a.props").read_bytes() == props.read_bytes()


@pytest.mark.parametrize("collecting", [False, True])
def test_reading_leaves_the_garbage_collector_as_it_was(refusal, collecting):
    if not collecting:
        gc.disable()
    try:
        refusal('{"text": 3}')
        assert gc.isenabled() is collecting
    finally:
        gc.enable()


@pytest.mark.parametrize("name", formats.WRITERS)
def test_what_is_written_reads_back(tmp_path, name):
    documents = formats.read(SAMPLE / "test.txt")
    if name == "answers":  # which hold one pair a document
        pairs = [s for s in sentences_of(documents) if len(s.relations) == 1]
        documents = [Document(str(number), [s]) for number, s in enumerate(pairs)]
    path = tmp_path / f"a{formats.FORMATS[name].suffixes[0]}"
    formats.write(documents, path)

    def kept(documents):
        found = list(sentences_of(documents))
        return {
            "jsonl": lambda: documents,
            "answers": lambda: [(d.id, Answer.of(d)) for d in documents],
            "props": lambda: [[(f.predicate, set(f.arguments)) for f in s.frames] for s in found],
            "conll": lambda: [(s.tokens, s.triggers) for s in found],
            "text": lambda: "".join(token for s in found for token in s.tokens),
        }[name]()

    assert kept(formats.read(path)) == kept(documents)
