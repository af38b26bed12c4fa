"""Event arguments, in each format that has them."""

from dataclasses import replace

import pytest

from eventjax.corpora import formats
from eventjax.document import Frame, Span, sentences_of
from eventjax.scoring.documents import score
from eventjax.text.standoff import from_text

TEXT = "Rain fell. Heavy snow set off dam-bursts in Assam."
SPANS = """T1\tWeather 0 4\tRain
T2\tWeather 11 21\tHeavy snow
T3\tCause 22 29\tset off
T4\tThing 30 33\tdam
T5\tBurst 34 40\tbursts
T6\tPlace 44 47\tAss
T7\tStart 22 25\tset
"""


@pytest.fixture
def brat(save):
    def brat(lines, name="d"):
        save(SPANS + lines, f"{name}.ann")
        return formats.read(save(TEXT, f"{name}.txt"))

    return brat


def roles(documents):
    """Each frame as its predicate's word and its arguments' roles and words."""
    return [
        (
            s.tokens[f.predicate],
            [(a.label, " ".join(s.tokens[a.start : a.end])) for a in f.arguments],
        )
        for document in documents
        for s in document.sentences
        for f in s.frames
    ]


def test_brat_arguments_count_their_sentence_and_keep_their_characters(brat):
    (document,) = brat("E1\tBurst:T5 At:T6 Theme:T4\n")
    arguments = [Span(4, 5, "Theme", chars=(30, 33)), Span(8, 9, "At", chars=(44, 47))]
    assert [s.frames for s in document.sentences] == [[], [Frame(6, arguments, trigger=0)]]


def test_events_on_one_token_stay_apart_and_an_event_can_be_an_argument(brat):
    lines = "E1\tCause:T3 Theme:E3 Cause:T2\nE2\tStart:T7 Theme:T4 Theme2:E3\nE3\tBurst:T5\n"
    assert roles(brat(lines)) == [
        ("set", [("Theme", "dam"), ("Theme", "bursts")]),
        ("set", [("Cause", "Heavy snow"), ("Theme", "bursts")]),
        ("bursts", []),
    ]


def test_events_on_one_brat_span_share_its_trigger_and_keep_nested_arguments(brat):
    twin = "T8\tBurst 34 40\tbursts\nT9\tX 17 21\tsnow\nE3\tBurst:T8\nA1\tNegation E3\n"
    (document,) = brat(f"{twin}E1\tBurst:T5 Theme:T4 Far:T1\nE2\tBurst:T5 Cause:T2 Kind:T9")
    sentence = document.sentences[1]
    assert [t.attributes for t in sentence.triggers] == [None, {"Negation": True}]
    assert [(f.trigger, len(f.arguments), f.elsewhere) for f in sentence.frames] == [
        (0, 1, 1),
        (0, 2, 0),
        (1, 0, 0),
    ]


def test_brat_attributes_go_on_triggers_and_entities(brat, logged):
    events = "E1\tBurst:T5\nE2\tCause:T3\nE3\tCause:T3\n"
    marks = "A1\tNegation E1\nM1\tCertainty E1 L2\nA2\tOld T4\nA3\tSpeculation E3\nA4\tOld T99\n"
    sentence = brat(marks + events)[0].sentences[1]
    assert {
        s.label: s.attributes for s in sentence.triggers + sentence.entities if s.attributes
    } == {
        "Burst": {"Negation": True, "Certainty": "L2"},
        "Cause": {"Speculation": True},
        "Thing": {"Old": True},
    }
    assert "no span or event (1), which of a trigger's events has its attributes (1)" in logged[0]


def test_brat_relations_run_from_arg1_to_arg2_within_a_sentence(brat, logged):
    lines = "E1\tBurst:T5\nR1\tCauses Arg1:T2 Arg2:E1\t\nR2\tIn Arg2:T6 Arg1:T4\n"
    first, second = brat(f"{lines}R3\tIn Arg1:T1 Arg2:T6\nR4\tIn Arg1:T1 Arg2:T99")[0].sentences
    assert first.relations == []
    assert [(r.label, r.head.start, r.head.end, r.tail.start) for r in second.relations] == [
        ("Causes", 0, 2, 6),
        ("In", 4, 5, 8),
    ]
    assert logged[0].endswith("an undefined end (1), relations across sentences (1).")


@pytest.mark.parametrize("line", ["A1\tNegation", "R1\tCauses Arg1:T1"])
def test_half_a_brat_line_is_refused(save, refusal, line):
    save(SPANS + line, "d.ann")
    assert f"line 8: {line!r} is not brat. Write it like {line[:2]}<tab>" in refusal(TEXT, "d.txt")


@pytest.mark.parametrize(
    ("name", "triggers", "events"), [("mlee/dev", 932, 1175), ("phee/dev.json.xz", 1003, 1003)]
)
def test_real_corpora_have_a_frame_for_each_event(real_data, name, triggers, events):
    sentences = list(sentences_of(formats.read(real_data / name)))
    assert sum(len(s.triggers) for s in sentences) == triggers
    assert sum(len(s.frames) for s in sentences) == events


def test_numbered_roles_that_are_no_repeats_stay_apart(brat):
    assert roles(brat("E1\tX:T3 ARG0:T2 Arg1:T4 Site2:T6")) == [
        ("set", [("ARG0", "Heavy snow"), ("Arg1", "dam"), ("Site", "Assam")])
    ]


def test_what_cannot_be_held_is_counted_once_for_a_read(brat, logged, tmp_path):
    for name in "ab":
        documents = brat("E1\tBurst:T5 Cause:T1 Theme:T4 At:T99 stray\n", name)
    assert roles(documents) == [("bursts", [("Theme", "dam")])]
    logged.clear()
    assert [len(document.sentences) for document in formats.read(tmp_path)] == [2, 2]
    assert logged == [
        f"{tmp_path}: 6 of 8 event arguments are left out: "
        "2 outside their trigger's sentence, 4 whose words are not found."
    ]


@pytest.mark.parametrize(("suffix", "lines"), [("a1", ""), ("a2", "E1\tBurst:T5 Theme:T40")])
def test_half_of_a_shared_task_pair_has_no_frames(save, sentences, suffix, lines):
    save(SPANS + lines, f"d.{suffix}")
    assert [s.frames for s in sentences(TEXT, "d.txt")] == [None, None]


def test_ace_arguments_are_heads_or_else_extents(save, logged):
    text = "The old dam burst at noon on Monday."

    def part(name, words, shift=0):
        start = text.index(words) + shift
        ends = f'START="{start}" END="{start + len(words) - 1}"'
        return f"<{name}><charseq {ends}>{words}</charseq></{name}>"

    def argument(id, role, extent=""):
        name = "event_mention_argument"
        return f'<{name} REFID="{id}" ROLE="{role}">{extent}</{name}>'

    save(f"<DOC>{text}</DOC>", "d.sgm")
    apf = f"""<source_file>
    <entity TYPE="FAC"><entity_mention ID="E1">{part("head", "dam")}</entity_mention></entity>
    <timex2><timex2_mention ID="T1">{part("extent", "Monday")}</timex2_mention></timex2>
    <event TYPE="A" SUBTYPE="B" POLARITY="Negative" MODALITY="Asserted" TENSE="Past">
    <event_mention>{part("anchor", "burst")}
      {argument("E1", "Target", part("extent", "The old dam"))} {argument("T1", "Day")}
      {argument("T2", "Hour", part("extent", "noon"))} {argument("T3", "Nowhere")}
      {argument("T4", "Misplaced", part("extent", "noon", shift=1))}
    </event_mention></event></source_file>"""
    documents = formats.read(save(apf, "d.apf.xml"))
    (trigger,) = documents[0].sentences[0].triggers
    assert trigger.attributes == {"Polarity": "Negative", "Tense": "Past"}
    assert roles(documents) == [("burst", [("Target", "dam"), ("Hour", "noon"), ("Day", "Monday")])]
    assert "2 of 5 event arguments" in logged[0]


def test_oneie_arguments_name_an_entity_or_their_own_place(save, logged, refusal):
    arguments = [
        {"entity_id": "e", "role": "Agent"},
        {"entity_id": "unlisted", "role": "Victim", "start": 2, "end": 3},
        {"entity_id": "unlisted", "role": "Place"},
    ]
    event = {"event_type": "Attack", "trigger": {"start": 1, "end": 2}, "arguments": arguments}
    shot = {
        "tokens": ["Ann", "shot", "Bob"],
        "entity_mentions": [{"id": "e", "entity_type": "PER", "start": 0, "end": 1}],
        "event_mentions": [event],
    }
    documents = formats.read(save([shot, {"tokens": ["Yes"], "event_mentions": []}]))
    assert roles(documents) == [("shot", [("Agent", "Ann"), ("Victim", "Bob")])]
    assert "1 of 3 event arguments" in logged[0]
    del arguments[0]["role"]
    assert 'line 1: "role" is missing' in refusal([shot])


NEWS = """<DOCUMENT><P>
<PLACE-ARG ID="1"><LINK EVENT_ARG="2"/><LINK EVENT_ARG="3"/><W>Assam:</W></PLACE-ARG>
<NATURAL_EVENT ID="2" TYPE="RAIN"><W>rain</W></NATURAL_EVENT><W>and</W>
<NATURAL_EVENT ID="3" TYPE="FLOOD"><LINK EVENT_ARG="2"/><W>floods</W></NATURAL_EVENT>
<TIME-ARG ID="4"><LINK EVENT_ARG="1"/><W>today</W></TIME-ARG><NAME-ARG><W>here.</W></NAME-ARG>
<CASUALTIES-ARG><LINK EVENT_ARG="3"/><W>Six</W><W>died.</W></CASUALTIES-ARG></P></DOCUMENT>"""


def test_disaster_arguments_follow_their_links(save, logged):
    assert roles(formats.read(save(NEWS))) == [
        ("rain", [("place", "Assam"), ("event", "floods")]),
        ("floods", [("place", "Assam")]),
    ]
    assert logged[0].endswith("1 outside their trigger's sentence, 2 linked to no event.")


def test_disaster_news_without_links_has_no_frames(sentences):
    assert [s.frames for s in sentences(NEWS.replace("EVENT_ARG", "ID"))] == [None, None]


def test_predictions_on_raw_text_are_scored_by_characters(brat):
    """The gold's two sentences merge, so its tokens are numbered otherwise."""
    gold = brat("T8\tX 5 16\tfell. Heavy\nE1\tCause:T3 Cause:T2\nE2\tBurst:T5 Theme:T4 At:T6")
    raw = from_text(TEXT, "raw")
    frames = [
        Frame(2, [Span(0, 2, "Cause")]),
        Frame(4, [Span(6, 7, "Theme")]),  # no event
        Frame(6, [Span(4, 5, "Theme"), Span(8, 9, "At")]),  # the gold has a part of this word
    ]
    raw.sentences[1] = replace(raw.sentences[1], frames=frames)
    result = score(gold, [raw])["frames"]
    assert [result[key] for key in ("tp", "fp", "fn", "spurious_predicates")] == [2, 2, 1, 1]


@pytest.mark.parametrize(
    "name", ["mlee/dev", "hindi_disasters/Test", "formats/wikievents.jsonl.xz"]
)
def test_real_frames_stand_on_the_triggers_and_survive_jsonl(real_data, tmp_path, name):
    documents = formats.read(real_data / name)
    annotated = [s for d in documents for s in d.sentences if s.frames is not None]
    assert sum(len(frame.arguments) for s in annotated for frame in s.frames) > 200
    for sentence in annotated:
        assert {(f.trigger, f.predicate) for f in sentence.frames} == {
            (index, trigger.start) for index, trigger in enumerate(sentence.triggers)
        }
    formats.write(documents, tmp_path / "copy.jsonl")
    assert formats.read(tmp_path / "copy.jsonl") == documents
