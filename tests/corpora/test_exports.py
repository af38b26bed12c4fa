import json

import pytest

from eventjax.corpora import formats
from eventjax.corpora.splits import load_splits
from eventjax.document import layers_of

TEXT = "🌊 Heavy rain flooded the town. Crews left."
SPANS = [("flooded", "Flood"), ("Heavy rain", "Weather"), ("rain", "Weather"), ("town", "Place")]
LINKS = [(0, 1, "cause"), (0, 3, "where")]
PLACED = [(TEXT.index(words), TEXT.index(words) + len(words), label) for words, label in SPANS]


def doccano(shift=1):
    """Its editor counts the emoji twice."""
    entities = [
        {"id": i, "label": label, "start_offset": start + shift, "end_offset": end + shift}
        for i, (start, end, label) in enumerate(PLACED)
    ]
    relations = [{"id": 9, "from_id": a, "to_id": b, "type": label} for a, b, label in LINKS]
    return {"id": 7, "text": TEXT, "entities": entities, "relations": relations, "Comments": []}


def region(number, shift=0):
    start, end, label = PLACED[number]
    value = {"start": start + shift, "end": end + shift, "text": TEXT[start:end], "labels": [label]}
    return {"id": f"r{number}", "type": "labels", "from_name": "x", "to_name": "a", "value": value}


def studio(shift=0):
    forward = {"type": "relation", "from_id": "r0", "to_id": "r1", "direction": "right"}
    backward = {"type": "relation", "from_id": "r3", "to_id": "r0", "direction": "left"}
    links = [forward | {"labels": ["cause"]}, backward | {"labels": ["where"]}]
    return task({"result": links + [region(n, shift) for n in range(4)]})


def task(*annotations, **more):
    return {"id": 7, "data": {"a": TEXT, "by": "me"}, "annotations": list(annotations), **more}


def prodigy():
    spans = [{"start": start, "end": end, "label": label} for start, end, label in PLACED]
    links = [{"head_span": spans[a], "child_span": spans[b], "label": name} for a, b, name in LINKS]
    return {"text": TEXT, "spans": spans, "relations": links, "answer": "accept", "_input_hash": 1}


def tsv(header, body):
    rows = (line if line.startswith("#") else line.replace(" ", "\t") + "\t" for line in body)
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", *header, "", "", *rows]) + "\n"


WEBANNO = tsv(
    ["#T_SP=webanno.custom.Span|label", "#T_RL=webanno.custom.Arc|label|BT_webanno.custom.Span"],
    [
        "#Text=🌊 Heavy rain flooded the town.",
        "1-1 0-2 🌊 _ _ _",
        "1-2 3-8 Heavy Weather[1] cause 1-4[0_1]",
        "1-3 9-13 rain Weather[1]|Weather[2] _ _",
        "1-4 14-21 flooded Flood _ _",
        "1-5 22-25 the _ _ _",
        "1-6 26-30 town Place where 1-4",
        "1-7 30-31 . _ _ _",
        "",
        "#Text=Crews left.",
        "2-1 32-37 Crews _ _ _",
        "2-2 38-42 left _ _ _",
        "2-3 42-43 . _ _ _",
    ],
)
EXPORTS = {
    "doccano": [doccano()],
    "doccano, imported": [doccano(shift=0)],
    "studio": json.dumps([studio()], indent=2),
    "studio in UTF-16": json.dumps([studio(shift=1)]),
    "prodigy": [prodigy()],
    "webanno": WEBANNO,
    "webanno with CRLF": WEBANNO.replace("\n", "\r\n"),
}


def quoted(document, spans):
    return sorted((document.text[slice(*span.chars)], span.label) for span in spans)


@pytest.mark.parametrize("name", EXPORTS)
def test_every_tool_gives_the_same_document(save, logged, name):
    (document,) = formats.read(save(EXPORTS[name]))
    first, second = document.sentences
    assert document.text == TEXT
    assert quoted(document, first.triggers) == sorted(SPANS)
    links = [
        (*quoted(document, [r.head]), *quoted(document, [r.tail]), r.label) for r in first.relations
    ]
    assert links == [(SPANS[a], SPANS[b], label) for a, b, label in LINKS]
    assert (second.triggers, second.relations, logged) == ([], [], [])
    assert layers_of([document]) == {"triggers", "relations"}


@pytest.mark.parametrize("name", EXPORTS)
def test_links_as_arguments(save, name):
    path = save(EXPORTS[name])
    (document,) = formats.read(path, layer="events")
    first = document.sentences[0]
    assert quoted(document, first.triggers) == SPANS[:1]
    assert quoted(document, first.entities) == sorted(SPANS[1:])
    (frame,) = first.frames
    assert quoted(document, frame.arguments) == [("Heavy rain", "cause"), ("town", "where")]
    assert (frame.predicate, frame.trigger) == (3, 0)
    assert list(formats.stream(path, layer="events")) == [document]


def test_a_label_goes_to_one_layer_in_every_split(save, tmp_path):
    save([doccano()], "train.jsonl")
    save([doccano() | {"relations": []}], "dev.jsonl")
    (document,) = load_splits(tmp_path, 0, layer="events").dev
    assert quoted(document, document.sentences[0].triggers) == SPANS[:1]


def test_a_link_to_another_sentence_is_counted(save, logged):
    record = doccano()
    record["entities"][3] |= {"start_offset": 32, "end_offset": 37}
    (document,) = formats.read(save([record]), layer="events")
    (frame,) = document.sentences[0].frames
    assert (len(frame.arguments), frame.elsewhere) == (1, 1)
    assert "across sentences (1)" in logged[0]


@pytest.mark.parametrize(
    "content",
    [
        [doccano()],
        "Oslo\tB-LOC\n",
        [{"tokens": ["Oslo"], "tags": ["B-LOC"]}],
        "token,tag\nOslo,B-X",
    ],
)
def test_plain_spans_go_to_the_layer_that_is_asked_for(sentences, content):
    plain, moved = sentences(content)[0], sentences(content, layer="entities")[0]
    assert plain.triggers and (moved.triggers, moved.entities) == (None, plain.triggers)


def test_a_stated_layer_stays(sentences, refusal):
    ours = [
        {"sentences": [{"tokens": ["Fire"], "triggers": [{"start": 0, "end": 1, "label": "E"}]}]}
    ]
    assert sentences(ours, layer="entities") == sentences(ours)
    assert "Did you mean entities?" in refusal(ours, layer="entity")


def test_doccanos_empty_label_is_of_the_files_kind(save):
    empty = {"text": "Calm", "label": []}
    spans = formats.read(save([empty, {"text": "Fire", "label": [[0, 4, "E"]]}]))
    assert (spans[0].sentences[0].triggers, spans[0].labels) == ([], None)
    classes = formats.read(save([empty, {"text": "Fire", "label": ["Hot"], "Comments": []}]))
    assert [d.labels for d in classes] == [[], ["Hot"]]
    assert layers_of(classes) == {"labels"}
    both = [{"text": "Fire", "entities": [[0, 4, "E"]], "cats": ["Hot"]}]
    assert layers_of(formats.read(save(both))) == {"labels", "triggers"}


def test_label_studio_takes_one_annotation_and_no_prediction(save, logged):
    early, late = ({"result": [region(n)], "updated_at": f"2024-0{n + 1}"} for n in (0, 1))
    cancelled = {"result": [], "was_cancelled": True, "updated_at": "2025"}
    tasks = [
        task(late, early, cancelled),
        task(late, early | {"ground_truth": True}, id=8),
        task(cancelled, id=9, predictions=[early]),
        task({"result": []}, id=10),
    ]
    documents = formats.read(save(json.dumps(tasks)))
    found = [(t := d.sentences[0].triggers) and quoted(d, t) for d in documents]
    assert found == [[SPANS[1]], [SPANS[0]], None, []]
    assert all(
        kind in logged[0] for kind in ("cancelled annotations (2)", "predictions (1)", "truth (2)")
    )


def test_label_studios_choices_are_labels_or_a_regions_attributes(save):
    choice = {"type": "choices", "from_name": "tense", "value": {"choices": ["Past"]}}
    of_region = choice | {"id": "r0", "value": region(0)["value"] | choice["value"]}
    (document,) = formats.read(save([task({"result": [of_region, choice, region(0)]})]))
    assert document.labels == ["Past"]
    assert document.sentences[0].triggers[0].attributes == {"tense": "Past"}


def test_json_min(save, logged):
    def row(number, **results):
        return {
            "text": TEXT,
            "desk": "x",
            "id": number,
            **results,
            "annotator": 1,
            "annotation_id": 5,
        }

    rows = [
        row(1, ner=[region(0)["value"]], mood="Grim"),
        row(1, ner=[region(1)["value"]], mood={"choices": ["Grim", "Wet"]}),
        row(2, mood="Calm"),
    ]
    first, second = formats.read(save(json.dumps(rows)))
    assert (first.labels, quoted(first, first.sentences[0].triggers)) == (
        ["Grim", "Wet"],
        [SPANS[1]],
    )
    assert (second.labels, second.sentences[0].triggers) == (["Calm"], [])
    assert "the field 'desk' (3)" in logged[0]


def test_prodigy_leaves_out_what_was_not_accepted(save, logged):
    others = [{"answer": "reject"}, {"answer": "ignore"}, {"_view_id": "ner"}]
    answers = [prodigy() | other | {"_input_hash": n + 2} for n, other in enumerate(others)]
    assert len(formats.read(save([*answers, prodigy()]))) == 1
    assert all(kind in logged[0] for kind in ("reject (1)", "ignore (1)", "unjudged (1)"))


def test_prodigys_labels(save):
    def asked(text, label, answer):
        return {"text": text, "label": label, "answer": answer, "_input_hash": len(text)}

    answers = [
        asked("Fire", "Hot", "accept"),
        asked("Ice", "Hot", "reject"),
        asked("Fire", "Wet", "reject"),
        asked("Fire", "Red", "accept"),
        {"text": "Steam", "accept": ["Hot", 2], "options": [], "answer": "accept"},
    ]
    documents = formats.read(save(answers))
    assert [d.labels for d in documents] == [["Hot", "Red"], [], ["Hot", "2"]]
    assert layers_of(documents) == {"labels"}


def test_prodigys_relation_between_tokens(sentences):
    tokens = [{"text": "Dams", "start": 0, "end": 4}, {"text": "burst", "start": 5, "end": 10}]
    record = {"text": "Dams burst", "tokens": tokens, "answer": "accept"}
    record["spans"] = [{"start": 5, "end": 10, "label": "E"}]
    record["relations"] = [{"head": 1, "child": 0, "label": "what"}]
    (sentence,) = sentences([record], layer="events")
    assert [(a.start, a.label) for a in sentence.frames[0].arguments] == [(0, "what")]


def test_webannos_sub_tokens_escapes_features_and_slots(save, logged):
    header = [
        "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue",
        "#T_SP=my.Event|denied|kind|ROLE_my.Event:args_my.EventArgsLink|my.Thing",
        "#T_SP=my.Thing|",
    ]
    body = [
        "#Sentence.id=s1",
        "#Text=No rain\\_fall",
        "#Text=in Old Town",
        "1-1 0-2 No DT _ _ _ _ _",
        "1-2 3-12 rain\\_fall NN _ _ _ _ _",
        "1-2.1 3-7 rain _ true[1]|false[2] A\\|B[1]|*[2] where;who[1]|*[2] 1-4[3];1-3|* _",
        "1-3 13-15 in IN _ _ _ _ *",
        "1-4 16-19 Old JJ _ _ _ _ *[3]",
        "1-5 20-24 Town NN _ _ _ _ *[3]",
    ]
    (document,) = formats.read(save(tsv(header, body)))
    (sentence,) = document.sentences
    assert document.text == "No rain_fall\nin Old Town"
    expected = [("Old Town", "Thing"), ("in", "Thing"), ("rain", "A|B"), ("rain", "Event")]
    assert quoted(document, sentence.triggers) == expected
    assert [t.attributes for t in sentence.triggers[:2]] == [{"denied": True}, None]
    links = [(r.head.label, r.label, r.tail.start) for r in sentence.relations]
    assert links == [("A|B", "who", 2), ("A|B", "where", 3)]
    assert "the layer 'POS' (5)" in logged[0]


def changed(record, old, new):
    """On one line, after a sound record."""
    damaged = json.dumps(record).replace(old, new)
    assert damaged != json.dumps(record)
    return f"[{json.dumps(record)}, {damaged}]"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed(doccano(), '"end_offset": 30', '"end_offset": 99'), "covers no word of the 42"),
        (changed(doccano(), '"to_id": 3', '"to_id": 8'), "links a span that is missing"),
        (changed(doccano(), '"Place"', "null"), '"label" is null'),
        (changed(studio(), '"text": "town"', '"text": "city"'), 'quotes "city", but the text'),
        (changed(studio(), '"to_id": "r1"', '"to_id": "r8"'), "links a region that is missing"),
        (changed(studio(), '"result"', '"results"'), '"result" is missing'),
        (changed(prodigy(), '"accept"', '"maybe"'), "Make it accept, reject or ignore"),
        (changed(prodigy(), '"child_span"', '"child": 4, "x"'), "names token 4"),
        (changed(prodigy(), '"accept"', "accept"), "this is not JSON"),
    ],
)
def test_damage_gets_its_record(refusal, content, message):
    assert refusal(content).startswith("data.txt, line 1: in record 2, ")
    assert message in refusal(content)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TSV 3.3", "TSV 2", "line 1: '#FORMAT=WebAnno TSV 2' is not the header"),
        ("14-21", "13-20", "line 10: the token is 'flooded', but the sentence has ' floode'"),
        ("Flood\t_", "Flood", "is not a token's row of 6 columns"),
        ("1-4[0_1]", "1-5[0_1]", "line 8: a link points at 1-5, where 0 spans fit"),
        ("1-4[0_1]", "1-3[0_1]", "where 2 spans fit"),
        ("\tcause", "\tcause|more", "line 8: the links in"),
        ("\twhere\t1-4", "\twhere\t_", "line 12: the links in"),
        ("2-3\t42-43\t.\t_\t_\t_\t\n", "", "a token of 'Crews left.' has no row"),
    ],
)
def test_damaged_webanno(refusal, old, new, message):
    assert message in refusal(WEBANNO.replace(old, new))
