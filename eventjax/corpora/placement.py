"""The one rule for which layer gets plain spans: tags, and the spans of annotation tools.

Their readers give them as triggers, and the links between them as relations.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from eventjax.corpora.brief import brief
from eventjax.corpora.events import Event, add_frames
from eventjax.document import Document, Sentence, Span
from eventjax.errors import UserError, suggest
from eventjax.text.division import counted_from
from eventjax.text.standoff import Mention, cover

log = logging.getLogger(__name__)

CHOICES = ("triggers", "entities", "events")

Link = tuple[Mention, Mention, str]  # from, to, and the label; an end may have no label


def usual_layer(tasks: Collection[str]) -> str:
    """Where plain spans go for a model of these tasks, unless the user says."""
    if "arguments" in tasks or "frames" in tasks:
        return "events"
    return "entities" if "entities" in tasks and "triggers" not in tasks else "triggers"


@dataclass
class Placement:
    """One is shared by all the files of a corpus. It changes their documents in place."""

    layer: str = "triggers"
    # The sentences and links of each document that needs the rest of the corpus to be placed.
    waiting: list[tuple[list[Sentence], list[Link]]] = field(default_factory=list)
    linked: dict[Path, bool] = field(default_factory=dict)  # whether a brat folder has R lines

    def __post_init__(self) -> None:
        if self.layer not in CHOICES:
            raise UserError(
                f"Spans cannot be read as {self.layer!r}. {suggest(self.layer, CHOICES)}"
            )

    def place(self, document: Document) -> Document:
        if self.layer == "entities":
            for sentence in document.sentences:
                sentence.triggers, sentence.entities = None, sentence.triggers
        return document

    def take_links(self, sentences: list[Sentence], links: list[Link]) -> None:
        if self.layer == "events":
            self.waiting.append((sentences, links))

    def when_placed(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Holds a stream back from its first document that waits."""
        held = []
        for document in documents:
            if self.waiting:
                held.append(document)
            else:
                yield document
        self.finish()
        yield from held

    def finish(self) -> None:
        """Makes events: a label at which links end, and none starts, is an entity's."""
        links = [link for _, own in self.waiting for link in own]
        entities = {tail[2] for _, tail, _ in links} - {head[2] for head, _, _ in links}
        for sentences, own in self.waiting:
            _make_events(sentences, own, entities)
        if self.waiting:
            spans = (t for own, _ in self.waiting for s in own for t in s.triggers or ())
            triggers = {span.label for span in spans}
            log.info(f"Triggers: {_listed(triggers)}. Entities: {_listed(entities - {''})}.")


def _make_events(sentences: list[Sentence], links: list[Link], entities: set[str]) -> None:
    offsets = [pair for sentence in sentences for pair in sentence.offsets or ()]
    arguments: dict[object, list[Span]] = defaultdict(list)
    for head, (start, end, _), role in links:
        arguments[cover(head, offsets).chars, head[2]].append(cover((start, end, role), offsets))
    events: list[Event] = []
    first = 0
    for sentence in sentences:
        spans = sentence.triggers or []
        sentence.entities = [span for span in spans if span.label in entities]
        sentence.triggers = [span for span in spans if span.label not in entities]
        events += [
            (counted_from(-first, t), arguments[t.chars, t.label]) for t in sentence.triggers
        ]
        first += len(sentence.tokens)
    add_frames(sentences, events, Counter())  # links across sentences were counted as relations


def _listed(labels: set[str], most: int = 40) -> str:
    more = f" and {len(labels) - most:,} more" if len(labels) > most else ""
    return ", ".join(map(brief, sorted(labels)[:most])) + more or "none"
