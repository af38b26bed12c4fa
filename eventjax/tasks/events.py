"""What an event has besides its trigger: typed arguments, and attributes such as Negation."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from eventjax.document import (
    Document,
    Frame,
    Sentence,
    Span,
    map_sentences,
    sentences_of,
    trigger_of,
)
from eventjax.errors import UserError
from eventjax.packing.rows import firsts
from eventjax.tasks.nesting import NESTED_SHARE
from eventjax.tasks.spans import AnchoredSpans
from eventjax.tasks.task import Arrays, Example, Outputs, Task

MOST_EVENTS = 4  # on one trigger


@dataclass(frozen=True, kw_only=True)
class EventArguments(AnchoredSpans):
    """One example for each event, whose anchor is its trigger.

    Several events on one trigger are numbered in the order of their arguments, and the network is
    told the number. The first that comes out with no arguments ends the trigger's events.
    """

    types: list[str] = field(default_factory=list)  # of the triggers
    events_a_trigger: int | None = None  # the most that it predicts

    name, layer, needs = "arguments", "frames", ("triggers",)

    def survey(self, train: list[Document]) -> dict[str, Any]:
        events = [found for s in sentences_of(train) for found in _events(s).values()]
        if not any(frame.arguments for frames in events for frame in frames):
            raise UserError(
                "No trigger of the training data has arguments. For triggers alone, use "
                "--config bilstm_crf; for predicates that are no triggers, --config db_lstm8."
            )
        sizes, most = [len(frames) for frames in events], 1
        while most < MOST_EVENTS and sum(max(n - most, 0) for n in sizes) > NESTED_SHARE * sum(
            sizes
        ):
            most += 1
        types = sorted({span.label for s in sentences_of(train) for span in s.triggers or ()})
        return super().survey(train) | {"types": types, "events_a_trigger": most}

    def head_arguments(self) -> dict[str, Any]:
        return super().head_arguments() | {"anchor_types": (len(self.types) + 1, MOST_EVENTS)}

    def further_gold(self, sentence: Sentence) -> Any:
        return [trigger_of(frame, sentence) for frame in sentence.frames or ()]

    def prepare(self, documents: list[Document]) -> list[Document]:
        """The events are predicted anew from the triggers, however many each had."""
        bare = [sentence.triggers is None for sentence in sentences_of(documents)]
        if bare and all(bare):
            raise UserError(
                f"This model finds the arguments of triggers, and {documents[0].id} gives none. "
                "Put a trigger model in the chain, or train with --config events."
            )
        return map_sentences(documents, lambda sentence: replace(sentence, frames=None))

    def examples(self, sentence: Sentence) -> list[Example]:
        examples, most = [], self.events_a_trigger or 1
        for trigger, frames in _events(sentence).items():
            gold = [frame.arguments for frame in frames]
            # In training, one more than there are teaches where to stop.
            count = most if sentence.frames is None else min(most, len(gold) + 1)
            gold += [[]] * count
            examples += [Example(sentence, gold[n], (trigger, n)) for n in range(count)]
        return examples

    def anchor(self, example: Example) -> Span:
        return example.anchor[0]

    def inputs(self, examples: list[Example]) -> Arrays:
        ids, arrays = {name: i for i, name in enumerate(self.types, 1)}, super().inputs(examples)
        kinds = [(ids.get(trigger.label, 0), n) for trigger, n in (x.anchor for x in examples)]
        arrays.per_example["types"] = np.array(kinds)
        return arrays

    def annotate(self, sentence: Sentence, predictions: list[list[Span]]) -> Sentence:
        found: dict[tuple, list[list[Span]]] = {}
        for example, arguments in zip(self.examples(sentence), predictions, strict=True):
            trigger, number = example.anchor
            events = found.setdefault(_key(trigger), [])
            is_new = arguments and _keys(arguments) not in map(_keys, events)
            if number == 0 or (is_new and len(events) == number):
                events.append(arguments)
        frames = [
            Frame(trigger.start, arguments, trigger=index)
            for index, trigger in enumerate(sentence.triggers or ())
            for arguments in found.pop(_key(trigger), [[]])
        ]
        return replace(sentence, frames=None if sentence.triggers is None else frames)


@dataclass(frozen=True, kw_only=True)
class Attributes(Task):
    """Yes or no for each attribute, or NAME=VALUE, read at a trigger's first token."""

    name, layer, head, stage, optional = "attributes", "triggers", "flags", 1, True

    def has_gold(self, documents: list[Document]) -> bool:
        return any(span.attributes for s in sentences_of(documents) for span in s.triggers or ())

    def further_gold(self, sentence: Sentence) -> Any:
        return list(map(_flags, sentence.triggers or ()))

    def survey(self, train: list[Document]) -> dict[str, Any]:
        spans = (span for sentence in sentences_of(train) for span in sentence.triggers or ())
        return {"labels": dict(sorted(Counter(x for span in spans for x in _flags(span)).items()))}

    def examples(self, sentence: Sentence) -> list[Example]:
        return [Example(sentence, sentence.triggers)] if sentence.triggers else []

    def targets(self, examples: list[Example]) -> Arrays:
        lengths = np.array([len(example.sentence.tokens) for example in examples], int)
        flags, weights = np.zeros((lengths.sum(), len(self.labels))), np.zeros(lengths.sum())
        for first, example in zip(firsts(lengths).tolist(), examples, strict=True):
            for span in example.gold:
                weights[first + span.start] = 1
                flags[first + span.start] = [name in _flags(span) for name in self.labels]
        return Arrays({"flags": flags, "weights": weights}, {})

    def decode(self, examples: list[Example], outputs: Outputs) -> list[np.ndarray]:
        ends = np.cumsum([len(example.sentence.tokens) for example in examples], dtype=int)
        return np.split(outputs["flags"], ends)[:-1]

    def annotate(self, sentence: Sentence, predictions: list[np.ndarray]) -> Sentence:
        def marked(span: Span) -> Span:
            chances = sorted(zip(predictions[0][span.start].tolist(), self.labels, strict=True))
            parts = (name.partition("=") for chance, name in chances if chance > 0.5)
            return replace(
                span, attributes={name: value or True for name, _, value in parts} or None
            )

        return replace(
            sentence, triggers=sentence.triggers and list(map(marked, sentence.triggers))
        )

    def for_scoring(self, documents: list[Document]) -> list[Document]:
        """Each attribute as a span of its own."""

        def spread(sentence: Sentence) -> Sentence:
            spans = [Span(t.start, t.end, x) for t in sentence.triggers or () for x in _flags(t)]
            return Sentence(sentence.tokens, triggers=spans)

        return map_sentences(documents, spread)


def _events(sentence: Sentence) -> dict[Span, list[Frame]]:
    """The frames of each distinct trigger, in the order of their arguments."""
    triggers = {_key(span): span for span in sentence.triggers or ()}
    events: dict[Span, list[Frame]] = {span: [] for span in triggers.values()}
    for frame in sorted(sentence.frames or (), key=lambda f: (not f.arguments, _keys(f.arguments))):
        if trigger := trigger_of(frame, sentence):
            events[triggers[_key(trigger)]].append(frame)
    return events


def _key(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label


def _keys(spans: list[Span]) -> list[tuple[int, int, str]]:
    return sorted(map(_key, spans))


def _flags(span: Span) -> list[str]:
    attributes = (span.attributes or {}).items()
    return sorted(
        name if value is True else f"{name}={value}" for name, value in attributes if value
    )
