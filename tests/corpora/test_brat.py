import gzip
from pathlib import Path

import pytest

from eventjax.corpora import brat, formats
from eventjax.corpora.source import Source
from eventjax.errors import UserError

TEXT = "Rain fell.\nThe dam broke up.\n"
A1 = "T1\tStructure 15 18\tdam\n"
A2 = "T2\tCollapse 19 24\tbroke\nE1\tCollapse:T2 Theme:T1\nE2\tCollapse:T2 \n"
OTHERS = "R1\tNear Arg1:T1 Arg2:T2\nA1\tNegated E1\n*\tEquiv T1 T2\n#1\tAnnotatorNotes T1\tok\n"


@pytest.fixture
def read(tmp_path):
    def read(named="txt", **files):
        for suffix, content in files.items():
            (tmp_path / f"d.1.{suffix}").write_bytes(content.encode())
        source = Source.open(tmp_path / f"d.1.{named}")
        assert brat.recognises(source)
        (document,) = brat.read(source)
        return document

    return read


def spans(document, layer):
    found = [span for s in document.sentences for span in getattr(s, layer)]
    return [(span.label, document.text[slice(*span.chars)]) for span in found]


@pytest.mark.parametrize(
    ("named", "files"),
    [
        ("txt", {"ann": A2 + OTHERS + A1}),
        ("ann", {"ann": A1 + A2}),
        ("txt", {"a1": A1, "a2": A2}),
        ("a1", {"a1": A1, "a2": A2}),
        ("txt", {"ann": A1 + A2, "a1": A1, "a2": A2}),
        ("TXT", {"ANN": A1 + A2, "TXT": TEXT}),
    ],
)
def test_spans_of_events_are_triggers_and_the_rest_entities(read, named, files):
    document = read(named, txt=TEXT, **files)
    assert (document.id, document.text) == ("d.1", TEXT)
    assert spans(document, "triggers") == [("Collapse", "broke")]
    assert spans(document, "entities") == [("Structure", "dam")]


def test_an_a1_alone_has_no_trigger_layer(read):
    document = read(txt=TEXT, a1=A1)
    assert spans(document, "entities") == [("Structure", "dam")]
    assert all(s.triggers is None for s in document.sentences)


def test_an_a2_alone_has_no_entity_layer(read):
    assert all(s.entities is None for s in read(txt=TEXT, a2=A2).sentences)


def test_an_empty_ann_says_that_there_is_nothing(read):
    assert all(s.triggers == s.entities == [] for s in read(txt=TEXT, ann="").sentences)


def test_one_word_can_trigger_two_events(read):
    document = read(txt=TEXT, ann=A2 + "T3\tDamage 19 24\tbroke\nE3\tDamage:T3\n")
    assert spans(document, "triggers") == [("Collapse", "broke"), ("Damage", "broke")]


def test_a_discontinuous_span_covers_its_gap(read):
    document = read(txt="It broke the dam up.", ann="T1\tX 3 8;17 19\tbroke up\nE1\tX:T1")
    assert spans(document, "triggers") == [("X", "broke the dam up")]


def test_saving_on_windows_after_annotation_changes_nothing(read):
    clean = read(txt=TEXT, ann=A1 + A2)
    txt, ann = ("\ufeff" + content.replace("\n", "\r\n") for content in (TEXT, A1 + A2))
    assert read(txt=txt, ann=ann) == clean


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_text_that_was_annotated_as_windows_saved_it(read, bom):
    txt = bom + TEXT.replace("\n", "\r\n")
    start = txt.index("dam")
    document = read(txt=txt, ann=f"T1\tX {start} {start + 3}\tdam")
    assert spans(document, "entities") == [("X", "dam")]


def test_a_compressed_companion(read, tmp_path):
    (tmp_path / "d.1.ann.gz").write_bytes(gzip.compress(A2.encode()))
    assert spans(read(txt=TEXT), "triggers") == [("Collapse", "broke")]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("T2\tX 20 25\tbroke", "quotes 'broke', but .* has 'roke '"),
        ("T2\tX 25 99\tup.", "29 characters"),
        ("T2\tX 24 19\tbroke", "has ''"),
        ("T2\tX 4 5\t ", "has ' '"),
        ("T2\tX 19 end\tbroke", "is not brat"),
        ("T2\tX 19 24", "is not brat"),
        ("E1\tX", "like E1<tab>"),
        ("Annotated by hand", "is not brat"),
        ("T1\tX 19 24\tbroke", "T1 is defined twice"),
        ("E1\tX:T9", "T9 is not defined"),
    ],
)
def test_errors_name_the_file_and_the_line(read, line, problem):
    with pytest.raises(UserError, match=rf"d\.1\.ann, line 2: .*{problem}"):
        read(txt=TEXT, ann=A1 + line)


def test_a_missing_text_is_named(read):
    with pytest.raises(UserError, match=r"needs d\.1\.txt"):
        read("ann", ann=A1)


def test_text_alone_is_not_brat(tmp_path):
    assert not brat.recognises(Source(tmp_path / "d.txt", TEXT))
    with pytest.raises(UserError, match=r"needs d\.ann"):
        brat.read(Source(tmp_path / "d.txt", TEXT))
    with pytest.raises(UserError, match="standard input"):
        brat.read(Source(Path("-"), TEXT))


@pytest.mark.parametrize(
    ("split", "counts"), [("train", (131, 2767)), ("dev", (44, 932)), ("test", (87, 1855))]
)
def test_mlee(real_data, split, counts):
    paths = (real_data / "mlee" / split).glob("*.txt")
    documents = [document for path in paths for document in brat.read(Source.open(path))]
    triggers = [(s, span) for d in documents for s in d.sentences for span in s.triggers]
    assert (len(documents), len(triggers)) == counts
    whole = [t.chars == (s.offsets[t.start][0], s.offsets[t.end - 1][1]) for s, t in triggers]
    assert sum(whole) > 0.97 * len(whole)


@pytest.mark.parametrize("text_end", ["\r\n", "\n"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_span_may_quote_the_cr_at_a_lines_end(save, text_end, line_end):
    save(f"A dam{text_end}burst here.", "d.txt")
    path = save(f"T1\tF 2 6;7 12\tdam\r burst{line_end}E1\tF:T1{line_end}", "d.ann")
    (sentence,) = formats.read(path)[0].sentences
    assert [sentence.tokens[t.start : t.end] for t in sentence.triggers] == [["dam", "burst"]]
