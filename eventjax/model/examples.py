"""One task's examples in some documents: as packed batches, and back from a head's outputs."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from eventjax.document import Document
from eventjax.encoders.encoder import Encoder
from eventjax.features.featuriser import Featuriser
from eventjax.packing.documents import check_size, pack_documents
from eventjax.packing.rows import Batch, Layout, Packing, Shapes, firsts, pack
from eventjax.tasks.task import Arrays, Outputs, Task


class Examples:
    def __init__(
        self,
        documents: list[Document],
        task: Task,
        featuriser: Featuriser,
        encoder: Encoder | None,
        gold: bool,
    ) -> None:
        """With `gold`, the batches have targets."""
        self.documents, self.task, self.gold = documents, task, gold
        self._units = [task.units(document) for document in documents]
        units = (unit for own in self._units for unit in own)
        groups = [task.examples(unit) if gold or task.selects(unit) else [] for unit in units]
        self._counts, self.items = list(map(len, groups)), [x for group in groups for x in group]
        self._by_document = encoder is not None and encoder.reads_documents
        arrays = task.inputs(self.items) if self.items else Task.inputs(task, [])
        targets = task.targets(self.items) if gold and self.items else Arrays({}, {})
        self._arrays = Arrays(*map(dict.__or__, arrays, targets))
        self.lengths = arrays.per_example["lengths"]
        self._firsts = firsts(self.lengths)

        # A sentence is featurised once, however many examples read it.
        sentences = list({id(x.sentence): x.sentence for x in self.items}.values())
        starts = firsts(np.array([len(sentence.tokens) for sentence in sentences], int))
        start_of = dict(zip(map(id, sentences), starts.tolist(), strict=True))
        starts = np.array([start_of[id(x.sentence)] for x in self.items], int)
        self._tokens = starts.repeat(self.lengths) + arrays.per_token["positions"]
        self._features = featuriser(sentences)
        own = list(map(encoder.featurise, sentences)) if encoder else []
        for name in own[0] if own else ():
            if [len(features[name]) for features in own] != [len(s.tokens) for s in sentences]:
                raise ValueError(f"featurise must give {name} one item for each token")
            self._features.per_token[name] = np.concatenate([features[name] for features in own])
        if self._by_document:
            self._number_documents()

    def _number_documents(self) -> None:
        """From 1, as an empty slot holds 0."""
        sizes = [len(document.sentences) for document in self.documents]
        owners = np.arange(len(sizes)).repeat(sizes).repeat(self._counts)
        tokens = np.bincount(owners, self.lengths, minlength=1).astype(int)
        if len(owners):
            check_size(self.documents[tokens.argmax()].id, tokens.max())
        self._arrays.per_example.update(documents=owners + 1, numbers=np.arange(len(owners)) + 1)

    def pack(self, shapes: Shapes, rng: np.random.Generator | None = None) -> list[Packing]:
        if self._by_document:
            return pack_documents(self.lengths, self._arrays.per_example["documents"], shapes, rng)
        return pack(self.lengths, shapes, rng)

    def batch(self, layout: Layout) -> Batch:
        flat, (per_token, per_example) = layout.positions(self._firsts), self._arrays
        inputs = {
            **{name: layout.per_token(values[flat]) for name, values in per_token.items()},
            **{name: layout.per_sequence(x[layout.sequences]) for name, x in per_example.items()},
            "starts": layout.per_sequence(layout.start),
            "segments": layout.segments,
        }
        tokens = self._features.gather(layout.per_token(self._tokens[flat]))
        return Batch(tokens, layout.segments, {self.task.name: inputs})

    def collect(self, results: Iterable[tuple[Layout, Outputs]]) -> Outputs:
        """Every batch's outputs, in the examples' order."""
        outputs: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(0, int))
        for layout, result in results:
            flat = layout.positions(self._firsts)
            for name, values in result.items():
                if len(values) == len(layout.segments):  # a row has fewer slots than tokens
                    size, places, found = len(self._tokens), flat, values[layout.cells]
                else:
                    size, places, found = len(self.items), layout.sequences, values[layout.slots]
                if name not in outputs:
                    outputs[name] = np.zeros((size, *found.shape[1:]), found.dtype)
                outputs[name][places] = found
        return outputs

    def annotate(self, outputs: Outputs) -> list[Document]:
        """Copies of the documents, with the task's layer made from the outputs."""
        predictions, counts = iter(self.task.decode(self.items, outputs)), iter(self._counts)

        def annotated(unit: Any) -> Any:
            return self.task.annotate(unit, list(islice(predictions, next(counts))))

        found = zip(self.documents, self._units, strict=True)
        return [self.task.with_units(d, list(map(annotated, units))) for d, units in found]
