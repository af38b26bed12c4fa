"""Disaster news in XML: the Hindi corpus of IIT Kharagpur, and FIRE's EDNIL in upper case.

    <document><p><w> Heavy </w><natural_event type="FLOODS"><w> floods. </w></natural_event></p>
    </document>

The words are joined into a text, which is then tokenised like any raw text. An argument names the
id of its event: `<place-arg><link event_arg="3"/><w> Assam </w></place-arg>`. Arguments are no
entities: they are marked only where there is an event, so they would give triggers away.
"""

import re
import unicodedata
from collections import Counter
from xml.etree.ElementTree import Element

import regex

from eventjax.corpora.events import add_text_frames
from eventjax.corpora.source import Source
from eventjax.corpora.unread import UNLINKED
from eventjax.corpora.xml_tree import XmlTree
from eventjax.document import Document
from eventjax.text.standoff import Mention, from_text

_OPENING = re.compile(r"\s*<(?:\?xml|(?:!doctype\s+)?document)\b", re.IGNORECASE)
_NOTES = ("desc", "time")  # the annotators' remarks and working time
_FILE_NAME = re.compile(r"[a-z]\w{0,99}_\d[\w.-]*|[\w.-]+\.(?:txt|xml)", re.ASCII | re.IGNORECASE)
_LESS_PUNCTUATION = regex.compile(r"[^\p{P}\s](?:.*[^\p{P}\s])?", regex.DOTALL)

_Event = tuple[Mention, list[Mention | None]]  # a trigger and its arguments


def recognises(source: Source) -> bool:
    return bool(_OPENING.match(source.text))


def read(source: Source) -> list[Document]:
    tree = XmlTree(source, root="document", kind="disaster news in <document>, or an ACE .apf.xml")
    body = _Body(tree)
    if body.text and not any(element.tag in ("p", "w") for element in tree.root.iter()):
        raise tree.error(tree.root, "the text is in no <p> or <w>. Put each paragraph in a <p>.")
    events = _events(body, source.unread.arguments)
    links = sum("event_arg" not in link.attrib for link in tree.root.iter("link"))
    source.unread.count("coreference and other links", links)
    triggers = [trigger for trigger, _ in events]
    document = from_text(body.text, source.stem, triggers)
    document.labels = sorted({label for _, _, label in triggers})
    # Where arguments are marked but none is linked, the frames are unknown rather than empty.
    if all(map(_is_event, body.places)) or any(arguments for _, arguments in events):
        add_text_frames(document.sentences, events, source.unread.arguments)
    return [document]


def _events(body: "_Body", fates: Counter[str]) -> list[_Event]:
    events: dict[Element, _Event] = {
        element: (body.trigger(element), []) for element in filter(_is_event, body.places)
    }
    by_id = {element.get("id"): arguments for element, (_, arguments) in events.items()}
    for element in body.places:
        ids = [link.get("event_arg") for link in element.iterfind("link[@event_arg]")]
        role = "event" if _is_event(element) else element.tag[: -len("-arg")]
        for id in by_id.keys() & ids:
            by_id[id].append(body.mention(element, role))
        if by_id.keys().isdisjoint(ids) and not _is_event(element):
            fates[UNLINKED] += 1
    return list(events.values())


def _is_event(element: Element) -> bool:
    return element.tag.endswith("_event")


class _Body:
    """A tree's text, with a blank line between paragraphs, and where events and arguments are."""

    def __init__(self, tree: XmlTree) -> None:
        self.tree = tree
        self.places: dict[Element, tuple[int, int]] = {}
        self._words: list[str] = []
        self._length, self._gap = 0, " "
        self._visit(tree.root)
        self.text = "".join(self._words)

    def mention(self, element: Element, label: str) -> Mention | None:
        """Annotators could only mark whole words, with whatever punctuation was glued to them."""
        words = _LESS_PUNCTUATION.search(self.text, *self.places[element])
        return (words.start(), words.end(), label) if words else None

    def trigger(self, event: Element) -> Mention:
        label = self.tree.attribute(event, "type")
        if mention := self.mention(event, label):
            return mention
        raise self.tree.error(
            event, f"the event {label[:80]} holds no word. Add one, or remove it."
        )

    def _visit(self, element: Element) -> None:
        if element.tag in _NOTES and not len(element):
            return
        start = self._length
        self._end_paragraph_at(element)
        self._add(element.text)
        for child in element:
            self._visit(child)
            self._add(child.tail)
        self._end_paragraph_at(element)
        if _is_event(element) or element.tag.endswith(("-arg", "_arg")):
            self.places[element] = start, self._length

    def _end_paragraph_at(self, element: Element) -> None:
        if element.tag in ("p", "br"):
            self._gap = "\n\n"

    def _add(self, text: str | None) -> None:
        # The corpus has apostrophes that were escaped twice and lost their semicolon.
        for word in unicodedata.normalize("NFC", text or "").replace("&apos", "'").split():
            # Many documents open with their file's name, which would tell a model their source.
            if self._words or not _FILE_NAME.fullmatch(word):
                self._words.append(self._gap + word if self._words else word)
                self._length += len(self._words[-1])
                self._gap = " "
