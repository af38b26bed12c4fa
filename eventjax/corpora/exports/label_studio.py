"""Label Studio's JSON, a task a record, and its JSON-MIN, an annotation a record."""

from collections import defaultdict
from typing import Any

from eventjax.corpora import records, texts
from eventjax.corpora.brief import brief
from eventjax.corpora.exports.markup import Markup, documents, from_utf16, is_quoted, mention
from eventjax.corpora.placement import Link
from eventjax.corpora.records import InvalidRecord, Record, field, items, optional, show
from eventjax.corpora.source import Source
from eventjax.document import Document
from eventjax.text.standoff import Mention
from eventjax.text.tags import UNTYPED

_MIN_FIELDS = {
    "id",
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
}

Rank = tuple[bool, str]  # an annotation's: whether it is the ground truth, and when it was changed


def recognises(source: Source) -> bool:
    record = records.first_record(source)
    if type(record.get("data")) is dict:
        has_results = record.keys() & {"annotations", "completions", "predictions"}
        return bool(has_results or texts.text_key(record["data"]))
    return any(
        row.keys() >= {"annotator", "annotation_id"} for row in records.first_records(source)
    )


def read(source: Source) -> list[Document]:
    """A task is a document, with its best annotation: the ground truth, or else the latest."""
    tasks: dict[object, list[tuple[Rank, int, int, Markup]]] = defaultdict(list)
    parsed = records.parse_records(source, lambda record: _annotations(record, source), None)
    for number, (line, annotations) in enumerate(parsed):
        for rank, markup in annotations:
            own = tasks[(markup.id, markup.text) if markup.id else number]
            own.append((rank, len(own), line, markup))
    others = sum(len(annotations) - 1 for annotations in tasks.values())
    source.unread.count("annotations of a task that has a later one or a ground truth", others)
    marked = [max(annotations)[2:] for annotations in tasks.values()]
    if not any(markup.spans for _, markup in marked):
        for _, markup in marked:
            if markup.spans is not None:  # the task is annotated, but the project has no spans
                markup.spans, markup.labels = None, markup.labels or []
    return documents(source, marked)


def _annotations(record: Record, source: Source) -> list[tuple[Rank, Markup]]:
    """For a task that has none, its text alone."""
    task = record if type(record.get("data")) is dict else _from_min(record, source)
    name = records.identifier(task, "id") or ""
    given = items(task, key, dict) if task.get(key := _annotations_key(task)) else []
    done = [a for a in given if not (a.get("was_cancelled") or a.get("skipped"))]
    source.unread.count("cancelled annotations", len(given) - len(done))
    source.unread.count("predictions", len(optional(task, "predictions", list) or ()))
    source.unread.count("drafts", len(optional(task, "drafts", list) or ()))
    found = []
    for annotation in done:
        results = items(annotation, "result", dict)
        markup = Markup(name, task["data"][_text_key(task["data"], results)], spans=[])
        _add_results(markup, results, source)
        changed = annotation.get("updated_at") or annotation.get("created_at") or ""
        found.append(((bool(annotation.get("ground_truth")), str(changed)), markup))
    return found or [((False, ""), Markup(name, task["data"][_text_key(task["data"], [])]))]


def _annotations_key(task: Record) -> str:
    return "annotations" if "annotations" in task else "completions"  # the name before version 1


def _text_key(data: Record, results: list[Record]) -> str:
    """The field that the results name, or one named as texts are, or the only one with words."""
    strings = [key for key, value in data.items() if type(value) is str]
    named = (result["to_name"] for result in results if result.get("to_name") in strings)
    if key := next(named, None) or texts.text_key(data):
        return key
    wordy = [key for key in strings if " " in data[key]] or strings
    if len(wordy) != 1:
        raise InvalidRecord(f'no field of {show(data)} is plainly the text. Name that one "text".')
    return wordy[0]


def _add_results(markup: Markup, results: list[Record], source: Source) -> None:
    regions: dict[str | None, list[Mention]] = defaultdict(list)
    for result in sorted(results, key=lambda result: result.get("type") != "labels"):
        kind, name = field(result, "type", str), optional(result, "from_name", str) or ""
        if kind == "relation":
            markup.links = [*(markup.links or ()), *_links(result, regions)]
            continue
        value, region = field(result, "value", dict), records.identifier(result, "id")
        if source.label_column not in (None, name):
            source.unread.count(f"the results named {brief(name)}")
            regions.setdefault(region, [])
        elif kind == "labels":
            spans = _spans(value, markup.text)
            regions[region] += spans
            markup.spans = markup.spans or []
            markup.spans += spans
        elif kind == "choices" and "start" not in value:
            markup.labels = [*(markup.labels or ()), *items(value, "choices", str)]
        elif kind == "choices" and region and regions.get(region):
            for span in regions[region]:
                markup.attributes.setdefault(span, {})[name] = "|".join(
                    items(value, "choices", str)
                )
        elif kind == "taxonomy" and "start" not in value:
            paths = (records.each(path, str, "a path") for path in items(value, "taxonomy", list))
            markup.labels = [*(markup.labels or ()), *map("/".join, paths)]
        else:
            source.unread.count(f"results of the type {brief(kind)}")
            regions.setdefault(region, [])


def _spans(value: Record, text: str) -> list[Mention]:
    start, end = field(value, "start", int), field(value, "end", int)
    quote = optional(value, "text", str)
    if quote is not None and not is_quoted(text[start:end], quote):  # early versions count UTF-16
        convert = from_utf16(text)
        if is_quoted(text[convert(start) : convert(end)], quote):
            start, end = convert(start), convert(end)
    labels = items(value, "labels", str) if value.get("labels") else [UNTYPED]
    return [mention(text, start, end, label or UNTYPED, quote) for label in labels]


def _links(result: Record, regions: dict[str | None, list[Mention]]) -> list[Link]:
    ends = [records.identifier(result, key) for key in ("from_id", "to_id")]
    if any(end is None or end not in regions for end in ends):
        problem = f"the relation {show(result)} links a region that is missing."
        raise InvalidRecord(f"{problem} Restore the region, or remove the relation.")
    forward = [(head, tail) for head in regions[ends[0]] for tail in regions[ends[1]]]
    backward = [(tail, head) for head, tail in forward]
    directions = {"left": backward, "bi": forward + backward}
    pairs = directions.get(optional(result, "direction", str) or "right", forward)
    labels = items(result, "labels", str) if result.get("labels") else [""]
    return [(head, tail, label) for head, tail in pairs for label in labels]


def _from_min(record: Record, source: Source) -> Record:
    """The task of a JSON-MIN record, whose fields are the data's, `id`, and then the results."""
    own = {key: value for key, value in record.items() if key not in _MIN_FIELDS}
    text, keys = _text_key(own, []), list(record)
    choices = texts.label_keys([record], None)
    if source.label_column:
        choices = [source.label_column]
    elif "id" in record and keys.index(text) < keys.index("id"):
        choices += keys[keys.index("id") :]
    results = []
    for key, value in own.items():
        found = [] if key == text else _min_results(value, key in choices)
        results += [result | {"from_name": key} for result in found]
        if not found and key != text:
            source.unread.fields({key: value}, set())
    is_done = results or record.get("annotation_id") not in (None, "")
    annotations = [{"result": results, "updated_at": record.get("updated_at")}] if is_done else []
    return {"id": record.get("id"), "data": {"text": own[text]}, "annotations": annotations}


def _min_results(value: Any, may_be_choice: bool) -> list[Record]:
    """A single choice is written as a bare string, just as the task's own data is."""
    if type(value) is str:
        is_choice = may_be_choice and value
        return [{"type": "choices", "value": {"choices": [value]}}] if is_choice else []
    values = [v for v in (value if type(value) is list else [value]) if type(v) is dict]
    kinds = ("labels", "choices", "taxonomy")
    return [{"type": kind, "value": v} for v in values for kind in kinds if kind in v]
