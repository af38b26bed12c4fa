"""Times a 1 x 256 BiLSTM-CRF trigger tagger in eventjax and in Flair (pip install flair).

python -m benchmarks.flair_peer DATA VECTORS.bin
"""

import logging
import random
import statistics
import sys

import flair
import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import TokenEmbeddings
from flair.models import SequenceTagger

from eventjax.config import resolve
from eventjax.features.vectors import Vectors
from eventjax.runtime import keep_freed_memory
from eventjax.text.tags import flatten
from eventjax.timing import Workload, race

SENTENCES = 32  # in a batch: Flair's default


class Frozen(TokenEmbeddings):
    """eventjax's vectors. Flair looks each sentence up once, and then keeps the result."""

    def __init__(self, vectors: Vectors) -> None:
        self.name, self.static_embeddings, self.vectors = "frozen", True, vectors
        super().__init__()

    @property
    def embedding_length(self) -> int:
        return self.vectors.dim

    def _add_embeddings_internal(self, sentences: list[Sentence]) -> None:
        tokens = [token for sentence in sentences for token in sentence]
        table = torch.as_tensor(self.vectors.lookup([token.text for token in tokens])[0])
        for token, vector in zip(tokens, table, strict=True):
            token.set_embedding(self.name, vector)


class FlairPeer:
    def __init__(self, work: Workload) -> None:
        labels, self.sentences = Dictionary(add_unk=False), []
        for label in sorted(work.model.tasks["triggers"].public_labels()):
            labels.add_item(label)
        labels.span_labels = True
        for ours in (s for document in work.documents["triggers"] for s in document.sentences):
            sentence = Sentence([token or "_" for token in ours.tokens])
            for span in flatten(ours.triggers):
                sentence[span.start : span.end].add_label("event", span.label)
            self.sentences.append(sentence)
        vectors = Frozen(work.model.featuriser.vectors)
        self.tagger = SequenceTagger(
            vectors, labels, "event", hidden_size=256, tag_format="BIO", reproject_embeddings=False
        )
        self.optimiser = torch.optim.Adam(self.tagger.parameters())

    def train(self) -> None:
        self.tagger.train()
        random.shuffle(self.sentences)
        for first in range(0, len(self.sentences), SENTENCES):
            self.optimiser.zero_grad()
            self.tagger.forward_loss(self.sentences[first : first + SENTENCES])[0].backward()
            torch.nn.utils.clip_grad_norm_(self.tagger.parameters(), 5.0)
            self.optimiser.step()

    def predict(self) -> None:
        self.tagger.eval()
        self.tagger.predict(self.sentences, label_name="guess", embedding_storage_mode="cpu")


def main(data: str, vectors: str) -> None:
    keep_freed_memory()
    flair.logger.setLevel(logging.ERROR)
    network = {"layers": 1, "hidden": 256, "direction": "both", "batch_tokens": 24 * SENTENCES}
    noise = {"dropout": 0.5, "input_dropout": 0.5, "word_dropout": 0.05}  # as Flair's defaults
    inputs = {"task": "triggers", "data": data, "vectors": vectors}
    work = Workload(resolve(inputs | network | noise), 30_000)
    runners = {"eventjax": work, "Flair": FlairPeer(work)}
    for job in "train", "predict":
        jobs = {name: getattr(runner, job) for name, runner in runners.items()}
        race(jobs, 1)
        ours, theirs = (work.tokens / statistics.median(s) for s in race(jobs, 3).values())
        print(f"{job:<8}eventjax {ours:,.0f}, Flair {theirs:,.0f} tokens/s: {ours / theirs:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
