"""Annotation is read, counted as unread, or refused by the name of its format."""

import json

import pytest

from eventjax.corpora import formats
from eventjax.errors import UserError

WORDS = ["Dams", "burst"]
OURS = {"sentences": [{"tokens": WORDS}]}
SPAN = {"start": 1, "end": 2, "label": "E"}
CONLLU = "1\tFire\t_\t_\t_\t_\t0\troot\t_\t"


@pytest.mark.parametrize(
    ("content", "name", "kinds"),
    [
        ([OURS | {"class_id": 4}], "a.jsonl", "the field 'class_id' (1)"),
        ([OURS | {"topic": "water"}] * 3, "a.jsonl", "the field 'topic' (3)"),
        ([{"text": "Dams burst", "spans": [SPAN, SPAN]}], "a.jsonl", "the field 'spans' (2)"),
        ([{"sentences": [{"tokens": WORDS, "ner": ["O"] * 2}]}], "a.jsonl", "the field 'ner' (2)"),
        (
            [{"sentences": [{"tokens": WORDS, "triggers": [SPAN | {"negated": True}]}]}],
            "a.jsonl",
            "the field 'negated' (1)",
        ),
        (
            [{"tokens": WORDS, "labels": ["O", "B-E"], "ner_tags": ["B-X", "O"]}],
            "a.jsonl",
            "the field 'ner_tags' (2)",
        ),
        (
            [{"doc_key": "d", "sentences": [WORDS], "relations": [[[0, 0, 1, 1, "Of"]]]}],
            "a.jsonl",
            "the field 'relations' (1)",
        ),
        (
            [{"tokens": WORDS, "event_mentions": [], "relation_mentions": [{"type": "Of"}]}],
            "a.jsonl",
            "the field 'relation_mentions' (1)",
        ),
        (
            [{"tokens": [WORDS], "TIMEX": [], "causal_relations": {"CAUSE": [["a", "b"]]}}],
            "a.jsonl",
            "the field 'causal_relations' (1)",
        ),
        ("Dams B-ORG O\nburst O B-E\n", "a.conll", "column 2 (1)"),
        ("token,chunk,label\nDams,B-NP,O\nburst,B-VP,B-E\n", "a.csv", "the column 'chunk' (2)"),
        ("text,wet\nDams burst.,1\nAll is calm.,0\n", "a.csv", "the column 'wet' (2)"),
        (f"{CONLLU}NE=B-E\n", "a.conllu", "the tags that --label-column 'NE' reads (1)"),
        ("a 0 0 Burn VB (TOP*) burn 01 - - * (V*) (7)\n", "a.txt", "coreference mentions (1)"),
    ],
)
def test_what_is_left_out_is_counted_in_one_line(save, logged, content, name, kinds):
    path = save(content, name)
    assert formats.read(path) == list(formats.stream(path))
    assert logged == [f"{path}: left unread: {kinds}."] * 2


def test_brat_lines_are_counted_over_the_folder(save, logged, tmp_path):
    for name in "ab":
        save("Dams burst", f"{name}.txt")
        spans = "T1\tSite 0 4\tDams\nT2\tE 5 10\tburst\n"
        save(f"{spans}*\tEquiv T1 T2\n#1\tNote T1\told\n#2\tNote T2\tbig\n", f"{name}.ann")
    formats.read(tmp_path)
    kinds = "notes in # lines (4), equivalences in * lines (2)"
    assert logged == [f"{tmp_path}: left unread: {kinds}."]


def test_metadata_and_empty_fields_are_not_annotation(save, logged):
    extra = {"url": "u", "meta": {"page": 3}, "created_date": "May", "notes": [[], []], "x": None}
    formats.read(save([OURS | extra]))
    formats.read(save(",id,title,text\n0,a,Dams,Dams burst.\n", "a.csv"))
    assert logged == []


def test_many_kinds_stay_one_short_line(save, logged):
    formats.read(save([OURS | {f"\x1b[2J{n}" + "x " * 999: [1] for n in range(50)}]))
    (line,) = logged
    assert line.isprintable()
    assert len(line) < 1500
    assert line.endswith("and 38 more.")


def test_a_layer_beside_the_text_is_refused(refusal):
    assert '"triggers" is a field of a sentence' in refusal([{"text": "Dams", "triggers": [SPAN]}])


@pytest.mark.parametrize(
    ("content", "file", "name"),
    [
        (b"PAR1\x15\x04\xff\xfe", "a.csv", "Parquet under another name"),
        (b"PK\x03\x04\xff", "a.xlsx", "a workbook"),
        (b"PK\x03\x04\xff", "a", "a zip archive"),
        ("1\tBurn\tburn\tburn\tVB\tVB\t_\t_\t0\t0\tROOT\tROOT\tY\tburn.01\t_\n", "a", "CoNLL-2009"),
        (
            "# global.columns = ID FORM UP:PRED UP:ARGHEADS UP:ARGSPANS\n1\t_\t_\t_\t_\n",
            "a.conllup",
            "Universal PropBank 2",
        ),
        ('<?xml version="1.0"?>\n<TimeML><TEXT>Fire</TEXT></TimeML>', "a.tml", "TimeML"),
        ('<Document doc_name="1.xml"><token>Fire</token></Document>', "a.xml", "CAT's XML"),
        ("77|t|Fire\n77|a|It spread.\n", "a.txt", "PubTator"),
        ([{"text": "Fire", "ents": []}], "a.jsonl", 'spaCy\'s JSON with "ents"'),
        ([{"token": WORDS, "subj_start": 0}], "a.json", "TACRED"),
    ],
)
def test_a_format_with_no_reader_is_named_and_not_blamed(refusal, content, file, name):
    message = refusal(content, file)
    assert message.startswith(f"{file} is {name}")
    assert "eventjax does not read" in message


def test_the_text_of_such_a_file_can_be_read(save, logged):
    path = save([{"text": "Fire", "cats": {"HOT": 1}}])
    assert formats.read(path, "jsonl")[0].text == "Fire"
    assert logged == [f"{path}: left unread: the field 'cats' (1)."]


@pytest.mark.parametrize("value", ["\x1b[2Jx", "x" * 50_000, "x y " * 20_000])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.conll", "a\tB-E\nb\t{}\n"),
        ("a.conll", "a\t{}\nb\tNN\n"),
        ("a.props", "burn (V*)\n- ({}*\n"),
        ("a.txt", "report a: B\nFire\n  triggers: E {}\n"),
        ("a.csv", "token,{},x\na,O,O\n"),
        ("a.jsonl", '{{"doc_key": "d", "sentences": [["a"]], "ner": [[[3, 4, {json}]]]}}'),
    ],
)
def test_a_refusal_quotes_little_and_no_escape_code(save, name, template, value):
    path = save(template.format(value, json=json.dumps(value)), name)
    with pytest.raises(UserError) as raised:
        formats.read(path)
    assert str(raised.value).isprintable()
    assert len(str(raised.value)) < len(str(path)) + 250
