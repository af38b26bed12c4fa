"""Prodigy's `db-out`: an answer a line, to a task of spans, relations, choices or one label."""

from collections import defaultdict

from eventjax.corpora import records
from eventjax.corpora.exports.markup import Markup, documents, mention
from eventjax.corpora.placement import Link
from eventjax.corpora.records import InvalidRecord, Record, field, layer, optional, show
from eventjax.corpora.source import Source
from eventjax.corpora.unread import Unread
from eventjax.document import Document
from eventjax.text.standoff import Mention

ANSWERS = ("accept", "reject", "ignore")
ONE_SPAN_VIEWS = ("ner", "spans", "pos")  # which ask about one span, and say nothing of the rest
_FIELDS = {
    "spans",
    "relations",
    "accept",
    "label",
    "answer",
    "tokens",
    "options",
    "config",
    "score",
}


def recognises(source: Source) -> bool:
    record = records.first_record(source)
    is_task = record.get("answer") in ANSWERS or "_input_hash" in record
    return is_task and "text" in record and "sentences" not in record


def read(source: Source) -> list[Document]:
    """The answers about one input make one document."""
    inputs: dict[object, list[tuple[int, Record, Markup]]] = defaultdict(list)
    parsed = records.parse_records(source, lambda r: (r, _markup(r, source.unread)), None)
    for number, (line, (record, markup)) in enumerate(parsed):
        if markup:
            key = (str(record["_input_hash"]), markup.text) if "_input_hash" in record else number
            inputs[key].append((line, record, markup))
    return documents(source, [_merged(answers, source.unread) for answers in inputs.values()])


def _markup(record: Record, unread: Unread) -> Markup | None:
    """None for an answer that says nothing certain of its text."""
    unread.fields({k: v for k, v in record.items() if not k.startswith("_")}, _FIELDS)
    text, answer = field(record, "text", str), record.get("answer", "accept")
    if answer not in ANSWERS:
        raise InvalidRecord(f'"answer" is {show(answer)}. Make it accept, reject or ignore.')
    markup = Markup(records.identifier(record, "id") or "", text)
    if answer != "ignore" and _asks_one_label(record):
        markup.labels = [records.label(record, "label")] if answer == "accept" else []
        unread.fields({"spans": record.get("spans")}, set())  # a pattern's matches
    elif answer != "accept":
        unread.count(f"tasks answered {answer}")
        return None
    elif record.get("_view_id") in ONE_SPAN_VIEWS:
        unread.count("tasks that accept one span, and leave the rest of the text unjudged")
        return None
    else:
        markup.spans = layer(record, "spans", lambda item: _span(item, text, labelled=True))
        markup.links = layer(record, "relations", lambda item: _link(item, record))
        if "accept" in record:
            markup.labels = [str(option) for option in field(record, "accept", list)]
        elif markup.spans is None and record.get("_view_id") != "text":
            markup.spans = [] if "tokens" in record or "answer" in record else None
        if record.get("label"):
            markup.labels = [*(markup.labels or ()), records.label(record, "label")]
    return markup


def _asks_one_label(record: Record) -> bool:
    if "_view_id" in record:
        return record["_view_id"] == "classification"
    return "label" in record and not record.keys() & {"accept", "spans", "relations"}


def _span(item: Record, text: str, labelled: bool = False) -> Mention:
    label = records.label(item, "label") if labelled else optional(item, "label", str) or ""
    start, end = field(item, "start", int), field(item, "end", int)
    return mention(text, start, end, label, optional(item, "text", str))


def _link(item: Record, task: Record) -> Link:
    return _end(item, "head", task), _end(item, "child", task), optional(item, "label", str) or ""


def _end(item: Record, end: str, task: Record) -> Mention:
    """The span that the relation gives, or else the one that holds its token, or that token."""
    if span := optional(item, f"{end}_span", dict):
        given = _span(span, task["text"])
        if given[2]:
            return given
    else:
        index, tokens = field(item, end, int), optional(task, "tokens", list) or []
        if not 0 <= index < len(tokens):
            problem = f'the relation {show(item)} names token {index}, which is not in "tokens".'
            raise InvalidRecord(f'{problem} Add them, or give it a "{end}_span".')
        given = _span(records.checked(tokens[index], dict, "a token"), task["text"])
    around = (s for s in task.get("spans") or () if s["start"] <= given[0] and given[1] <= s["end"])
    return next((_span(span, task["text"]) for span in around), given)


def _merged(answers: list[tuple[int, Record, Markup]], unread: Unread) -> tuple[int, Markup]:
    """Questions about one label each add up. Otherwise the last answer for a layer stands."""
    line, _, merged = answers[0]
    for _, record, markup in answers[1:]:
        if _asks_one_label(record):
            others = [label for label in merged.labels or () if label != record["label"]]
            markup.labels = others + (markup.labels or [])
        replaced = False
        for name in "spans", "links", "labels":
            earlier, later = getattr(merged, name), getattr(markup, name)
            if later is not None:
                replaced |= not set(earlier or ()) <= set(later)
                setattr(merged, name, later)
        if merged.links and markup.links is None and markup.spans is not None:
            kept = {*markup.spans, *(end for k in merged.links for end in k[:2] if not end[2])}
            merged.links = [link for link in merged.links if kept.issuperset(link[:2])]
        unread.count("answers that a later one about the same text replaces", replaced)
    return line, merged
