"""Relations as SemEval-2010 Task 8 states them: a label, and a direction between e1 and e2."""

from typing import NamedTuple

from eventjax.document import Document, Relation, Sentence, Span
from eventjax.errors import UserError

OTHER = "Other"  # a pair that is in no relation; it has no direction
CAUSE_EFFECT = "Cause-Effect"  # the head is the cause
UNLABELLED = ""  # a pair that is given, and waits for its label
E1, E2 = "e1", "e2"  # the labels of a pair's ends, where a file names them


class Answer(NamedTuple):
    label: str
    backward: bool = False  # the head is e2

    @classmethod
    def of(cls, document: Document) -> "Answer":
        """From a document's one relation. Of ends that are not named, e1 is the earlier."""
        relations = [r for sentence in document.sentences for r in sentence.relations or ()]
        if len(relations) > 1:
            raise UserError(
                f"Document {document.id!r} has {len(relations)} pairs, and a SemEval answer "
                "holds one. Use JSONL in place of answers."
            )
        if not relations:
            return cls(OTHER if any(s.relations == [] for s in document.sentences) else UNLABELLED)
        head, tail, label = relations[0].head, relations[0].tail, relations[0].label
        return cls(label, head.label == E2 if head.label in (E1, E2) else tail.start < head.start)

    def between(self, e1: Span, e2: Span) -> Relation:
        return Relation(e2, e1, self.label) if self.backward else Relation(e1, e2, self.label)

    def as_document(self, id: str) -> Document:
        """As in props, the words that are not known are empty tokens."""
        relation = self.between(Span(0, 1, E1), Span(1, 2, E2))
        return Document(id, [Sentence(["", ""], relations=[relation])])
