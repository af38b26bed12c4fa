"""Semantic roles: finding predicates, and each predicate's arguments."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from eventjax.components import Count
from eventjax.document import Document, Frame, Sentence, Span, map_sentences, sentences_of
from eventjax.errors import UserError
from eventjax.scoring.predicates import predicates
from eventjax.tasks.spans import AnchoredSpans, Spans
from eventjax.tasks.task import Example
from eventjax.text.tags import shared_span

# He et al.'s (2017) two layers, which find predicates for a role model.
DETECTOR = {
    "task": "predicates",
    "layers": 2,
    "direction": "both",
    "crf": False,
    "prior_bias": True,
    "dropout": 0.2,
    "input_dropout": 0.3,
    "word_dropout": 0.05,
    "averaging": 0.995,
    "learning_rate": 4e-3,
    "patience": 3,
    "select_by": "f1",
}


@dataclass(frozen=True, kw_only=True)
class Frames(AnchoredSpans):
    """One example for each predicate."""

    predicate_epochs: Count = 12

    layer, needs = "frames", ("triggers",)

    def examples(self, sentence: Sentence) -> list[Example]:
        return [Example(sentence, f.arguments, f.predicate) for f in sentence.frames or ()]

    def anchor(self, example: Example) -> Span:
        return shared_span(example.anchor, example.anchor + 1)

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        found = zip(sentence.frames or (), predictions, strict=True)
        frames = [
            Frame(f.predicate, spans, f.lemma, f.score, f.trigger, f.sense) for f, spans in found
        ]
        return replace(sentence, frames=sentence.frames and frames)

    def prepare(self, documents: list[Document]) -> list[Document]:
        """A sentence with no predicates takes them from its triggers."""
        bare = [s.frames is None and s.triggers is None for s in sentences_of(documents)]
        if bare and all(bare):
            raise UserError(
                f"This role model has no predicate detector, and {documents[0].id} gives no "
                "predicates. Run its training command again, with predicate_epochs above 0, or "
                'give JSONL with "frames": [{"predicate": INDEX}].'
            )
        return map_sentences(
            documents, lambda s: _with_frames(s, []) if _has_only_triggers(s) else s
        )

    def finder(self, fields: Mapping[str, Any]) -> dict[str, Any] | None:
        if not self.predicate_epochs:
            return None
        sizes = {
            "hidden": min(100, fields["hidden"]),
            "batch_tokens": min(800, fields["batch_tokens"]),
        }
        return DETECTOR | sizes | {"epochs": self.predicate_epochs}


@dataclass(frozen=True, kw_only=True)
class Predicates(Spans):
    """Gives frames with no arguments, to the sentences that have none."""

    of_events: bool | None = None  # whether the training frames lay on triggers, and nowhere else

    name, layer, needs, stage = "predicates", "frames", ("triggers",), -1
    scored_as = "triggers"

    def survey(self, train: list[Document]) -> dict[str, Any]:
        of_events = all(
            s.triggers is not None and predicates(s) == {span.start for span in s.triggers}
            for s in sentences_of(train)
        )
        return super().survey(train) | {"of_events": of_events}

    def selects(self, sentence: Sentence) -> bool:
        return sentence.frames is None and not (self.of_events and _has_only_triggers(sentence))

    def examples(self, sentence: Sentence) -> list[Example]:
        return [Example(sentence, _marked(sentence).triggers)]

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        if sentence.frames is None:
            return _with_frames(sentence, predictions[0] if predictions else [])
        if predictions:  # on gold, in training
            return replace(sentence, frames=_with_frames(Sentence([]), predictions[0]).frames)
        return replace(sentence, frames=[replace(f, arguments=[]) for f in sentence.frames])

    def for_scoring(self, documents: list[Document]) -> list[Document]:
        return [replace(d, predicted=None) for d in map_sentences(documents, _marked)]


def _has_only_triggers(sentence: Sentence) -> bool:
    return sentence.frames is None and sentence.triggers is not None


def _with_frames(sentence: Sentence, found: list[Span]) -> Sentence:
    """Empty frames on the predicates found, and on each trigger that holds none of them."""
    scores = {span.start: span.score for span in found}
    for trigger in sentence.triggers or ():
        place = next((i for i in range(trigger.start, trigger.end) if i in scores), trigger.start)
        scores[place] = None  # the trigger is reason enough, however unsure the detector is
    return replace(sentence, frames=[Frame(i, score=scores[i]) for i in sorted(scores)])


def _marked(sentence: Sentence) -> Sentence:
    """Its predicates as spans, for the scorers of spans."""
    scores = {frame.predicate: frame.score for frame in sentence.frames or ()}
    spans = [Span(i, i + 1, "V", scores[i]) for i in sorted(scores)]
    return Sentence(sentence.tokens, triggers=None if sentence.frames is None else spans)
