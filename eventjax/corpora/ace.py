"""ACE 2005: DOC.apf.xml holds annotations, and DOC.sgm the text.

Event anchors become triggers, labelled `Type:Subtype`; the heads of entity mentions become
entities, labelled by type. An event's argument is such a head, or the extent of a time or a value.
An event's polarity, modality, tense and genericity are attributes of its triggers.
Offsets count the characters of DOC.sgm with its tags deleted, header and all; END is inclusive, and
`&amp;` stays five characters.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from eventjax.corpora.brief import brief
from eventjax.corpora.companions import Quote, open_beside, quoted_text, split_name
from eventjax.corpora.events import TextEvent, add_attributes, add_text_frames
from eventjax.corpora.source import Source
from eventjax.corpora.xml_tree import XmlTree
from eventjax.document import Attributes, Document
from eventjax.text.standoff import Mention, from_text

_SUFFIXES = (".apf.xml", ".sgm")
# The LDC ships all of these side by side.
COMPANIONS = dict.fromkeys((".sgm", ".ag.xml", ".tab", ".apf.xml.score", ".score"), ".apf.xml")

_UNREAD = ("relation_mention", "timex2_mention", "value_mention")
# The values that an event has unless the text shows otherwise, and which are left out.
_UNMARKED = {
    "Polarity": "Positive",
    "Modality": "Asserted",
    "Tense": "Unspecified",
    "Genericity": "Specific",
}
_TAG = re.compile(r"<[^<>]*>")
_OFFSET = re.compile(r"\d{1,12}")


def recognises(source: Source) -> bool:
    return split_name(source.path, _SUFFIXES)[1] in _SUFFIXES


def read(source: Source) -> list[Document]:
    """Reads one document, given either of its files."""
    name, suffix = split_name(source.path, _SUFFIXES)
    sgm = source if suffix == ".sgm" else open_beside(source, name, ".sgm")
    apf = open_beside(source, name, ".apf.xml") if suffix == ".sgm" else source
    tree = XmlTree(apf, root="source_file", kind="an ACE .apf.xml file")
    triggers = _quotes(tree, "event", part="anchor", label=("TYPE", "SUBTYPE"))
    entities = _quotes(tree, "entity", part="head", label=("TYPE",))
    text = quoted_text(sgm, _TAG.sub("", sgm.text), [*triggers.values(), *entities.values()])
    layers = ([quote.mention for quote in quotes.values()] for quotes in (triggers, entities))
    document = from_text(text, source.name or name, *layers)
    add_text_frames(document.sentences, _events(tree, triggers, text), source.unread.arguments)
    marked = [
        (triggers[mention].mention, _attributes(event))
        for event in tree.root.iter("event")
        for mention in event.findall("event_mention")
    ]
    add_attributes(document.sentences, "triggers", marked)
    for tag in _UNREAD:
        source.unread.count(f"<{tag}>", len(list(tree.root.iter(tag))))
    return [document]


def _attributes(event: Element) -> Attributes:
    values = {name: event.get(name.lower(), "") for name in _UNMARKED}
    return {name: x for name, x in values.items() if x.title() not in ("", _UNMARKED[name])}


def _events(tree: XmlTree, triggers: dict[Element, Quote], text: str) -> Iterator[TextEvent]:
    by_id = {element.get("id"): element for element in tree.root.iterfind(".//*[@id]")}

    def argument(element: Element) -> Mention | None:
        role, mention = tree.attribute(element, "ROLE"), by_id.get(element.get("refid"), element)
        for holder, part in (mention, "head"), (element, "extent"), (mention, "extent"):
            if holder.find(f"{part}/charseq") is not None:
                quote = _quote(tree, holder, part, role)
                return quote.mention if quote.matches(text) else None
        return None

    for mention, trigger in triggers.items():
        yield trigger.mention, list(map(argument, mention.findall("event_mention_argument")))


def _quotes(tree: XmlTree, kind: str, part: str, label: tuple[str, ...]) -> dict[Element, Quote]:
    """The `part` of each mention of a `kind`, labelled by the attributes named in `label`."""
    return {
        mention: _quote(tree, mention, part, ":".join(tree.attribute(item, name) for name in label))
        for item in tree.root.iter(kind)
        for mention in item.findall(f"{kind}_mention")
    }


def _quote(tree: XmlTree, mention: Element, part: str, label: str) -> Quote:
    charseq = mention.find(f"{part}/charseq")
    if charseq is None:
        raise tree.error(mention, f"<{mention.tag}> has no <{part}> with a <charseq>. Add one.")
    start, last = _offset(tree, charseq, "START"), _offset(tree, charseq, "END")
    return Quote(tree.source, tree.lines[charseq], label, [(start, last + 1)], charseq.text or "")


def _offset(tree: XmlTree, charseq: Element, name: str) -> int:
    value = tree.attribute(charseq, name)
    if not _OFFSET.fullmatch(value):
        problem = f"{name} is {brief(value)}. Give a character offset, counted from 0."
        raise tree.error(charseq, problem)
    return int(value)
