import json

import pyarrow as pa
import pytest
from pyarrow import feather, ipc, parquet

from eventjax.corpora import arrow, formats
from eventjax.corpora.splits import load_splits
from eventjax.document import Span
from eventjax.errors import UserError


def labels(path, **options):
    return [document.labels for document in formats.read(path, **options)]


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("text,label\nDams burst.,1\nAll is calm.,0\nWho knows?,\n", "a.csv", [["1"], ["0"], None]),
        ("Label;Text\n1.0;Dams burst.\n", "a.csv", [["1"]]),
        ("sentence\tclass\nDams burst.\tWet, cold\n", "a.tsv", [["Wet, cold"]]),
        ('text,labels\nA,"Wet, Cold"\nB,Wet|Hot\n', "a.csv", [["Wet", "Cold"], ["Wet", "Hot"]]),
        ("text,labels\nA,\"['Wet', 'Hot']\"\nB,[]\nC,\n", "a.csv", [["Wet", "Hot"], [], []]),
        ("id,text,label,Comments\n1,A,Wet#Hot,\n", "a.csv", [["Wet", "Hot"]]),
        ("text,target\nDams burst.,Les digues cèdent.\n", "a.csv", [None]),
        ([{"text": "A"}, {"text": "B", "label": 0}], "a.jsonl", [None, ["0"]]),
        ([{"sentence": "A", "labels": [1, 2]}], "a.jsonl", [["1", "2"]]),
        ("text,label\nA,1\n,1\n", "a.csv", [["1"], None]),
        ([{"Body": "A"}], "a.jsonl", [None]),
        ([{"text": "A", "cats": {"Wet": 1.0, "Hot": 0.1, "Red": True}}], "a", [["Wet", "Red"]]),
        ([{"text": "A", "cats": {"Wet": 0}}], "a", [[]]),
    ],
)
def test_a_rows_labels(save, content, name, expected):
    assert labels(save(content, name)) == expected


def test_chosen_columns(save, refusal):
    table = "text,Wet,Hot\nA,1,yes\nB,0,0\n"
    assert labels(save(table, "a.csv"), label_column="wet,hot") == [["Wet", "Hot"], []]
    assert labels(save(table, "a.csv"), label_column="3") == [["yes"], ["0"]]
    assert labels(save([{"text": "A", "mood": "Grim"}]), label_column="mood") == [["Grim"]]
    assert "no column 'Wett'" in refusal(table, "a.csv", label_column="Wett")
    assert 'line 4: the class "Hot" is marked "7"' in refusal(
        table + "C,0,7", "a.csv", label_column="wet,hot"
    )


def test_spans_are_not_taken_for_labels(refusal):
    table = 'text,label\nFire,"[{""start"": 0, ""end"": 4}]"\n'
    assert "if it holds spans, export JSON" in refusal(table, "a.csv")
    assert "line 2: 0.5 is not a label" in refusal([{"text": "A", "label": n} for n in (1, 0.5)])


def test_rows_stay_whole_in_a_file_of_sentences(save):
    def sizes(ones):
        table = "text,label\n" + "Rain fell.,0\n" * ones + "Run! Dams burst.,1\n"
        return len(formats.read(save(table, "a.csv"))[-1].sentences)

    assert (sizes(9), sizes(1)) == (1, 2)


def test_causal_news_sentences(real_data):
    documents = formats.read(real_data / "causal_news_sentences" / "test.csv.xz")
    assert [len(document.sentences) for document in documents] == [1] * 340
    assert {tuple(document.labels) for document in documents} == {("0",), ("1",)}


CLASSES = {"_type": "ClassLabel", "names": ["O", "B-Fire"]}
TAGGED = [{"id": "a", "tokens": ["It", "burned"], "ner_tags": [0, 1]}]


def table_of(rows, **features):
    described = json.dumps({"info": {"features": features}})
    return pa.Table.from_pylist(rows).replace_schema_metadata({"huggingface": described})


def write_stream(table, path):
    path.parent.mkdir(exist_ok=True)
    with ipc.new_stream(str(path), table.schema) as writer:
        writer.write_table(table)


@pytest.mark.parametrize(
    ("name", "write", "feature"),
    [
        ("a.parquet", parquet.write_table, {"_type": "Sequence", "feature": CLASSES}),
        ("a.arrow", write_stream, {"_type": "List", "feature": CLASSES}),
        ("a.feather", feather.write_feather, [CLASSES]),
    ],
)
def test_class_numbers_become_their_names(tmp_path, name, write, feature):
    withheld = TAGGED[0] | {"ner_tags": [-1, -1]}
    write(table_of([*TAGGED, withheld], ner_tags=feature), tmp_path / name)
    found = [document.sentences[0].triggers for document in formats.read(tmp_path / name)]
    assert found == [[Span(1, 2, "Fire")], None]


def test_a_saved_dataset_is_a_data_folder(tmp_path, save):
    save("{}", "dataset_dict.json")
    for split in "train", "validation":
        table = table_of([{"text": split, "label": 1}], label=CLASSES)
        for name in "data-00000-of-00001.arrow", "cache-0a1b.arrow":
            write_stream(table, tmp_path / split / name)
        for name in "dataset_info.json", "state.json":
            save('{"description": ""}', f"{split}/{name}")
    splits = load_splits(tmp_path, 0)
    assert [d.labels for d in splits.train + splits.dev] == labels(tmp_path) == [["B-Fire"]] * 2


class Features(dict):
    to_dict = dict.copy


class Dataset:
    """The part of `datasets.Dataset` that is used."""

    features = Features(ner_tags=[CLASSES])

    def with_format(self, type):
        return TAGGED


def test_datasets_in_memory():
    splits = load_splits({"train": Dataset(), "validation": Dataset()}, 0, layer="entities")
    assert splits.dev[0].sentences[0].entities == [Span(1, 2, "Fire")]
    assert formats.read(Dataset())[0].id == "a"
    with pytest.raises(UserError, match="a dict of splits"):
        formats.read({"train": Dataset()})


def test_damaged_tables(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(arrow, "CHUNK_ROWS", 2)
    path = tmp_path / "b.parquet"
    for row, problem in ({"label": 5}, "class 5 has no name"), ({"text": None}, '"text" is null'):
        rows = [{"text": "A", "label": 0}] * 2
        parquet.write_table(table_of([*rows, rows[0] | row], label=CLASSES), path)
        with pytest.raises(UserError, match=f"b.parquet, row 3: {problem}"):
            list(formats.stream(path))
    assert "save the file again" in refusal(path.read_bytes()[:-9], "a.parquet")
    assert "save the file again" in refusal(b"text", "a.arrow")
