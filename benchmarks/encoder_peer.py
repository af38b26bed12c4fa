"""Times a frozen BERT's word vectors in eventjax and in Flair (pip install flair).

python -m benchmarks.encoder_peer DATA [MODEL]
"""

import random
import statistics
import sys

import numpy as np
import torch
from flair.data import Sentence
from flair.embeddings import TransformerWordEmbeddings

from eventjax.corpora.splits import load_splits
from eventjax.runtime import keep_freed_memory
from eventjax.timing import race
from eventjax.transformer.frozen import FrozenTransformer

WORDS = 8_000
SENTENCES = 32  # in a batch: Flair's default


def draw(data: str) -> list[tuple[str, ...]]:
    """Distinct sentences, since eventjax would encode a repeated one only once."""
    documents = load_splits(data, seed=0).train
    sentences = sorted({tuple(s.tokens) for d in documents for s in d.sentences if s.tokens})
    random.Random(0).shuffle(sentences)
    return sentences[: np.searchsorted(np.cumsum([len(s) for s in sentences]), WORDS) + 1]


def main(data: str, model: str = "google-bert/bert-base-cased") -> None:
    keep_freed_memory()
    sentences = sorted(draw(data), key=len)  # which spares Flair most of its padding
    peer = TransformerWordEmbeddings(model, layers="-1", subtoken_pooling="mean", fine_tune=False)
    encoder = FrozenTransformer.open(model, str(peer.model.config.num_hidden_layers))
    theirs = [Sentence(list(words)) for words in sentences]

    def run_eventjax() -> None:
        encoder.encode([["Forget", "the", "last", "pass"]])
        encoder.encode(sentences)

    def run_flair() -> None:
        for sentence in theirs:
            sentence.clear_embeddings()
        with torch.inference_mode():
            for first in range(0, len(theirs), SENTENCES):
                peer.embed(theirs[first : first + SENTENCES])

    jobs, words = {"eventjax": run_eventjax, "Flair": run_flair}, sum(map(len, sentences))
    race(jobs, 1)
    for name, seconds in race(jobs, 3).items():
        usual, low, high = (words / f(seconds) for f in (statistics.median, max, min))
        print(f"{name:<10}{usual:,.0f} words/s ({low:,.0f} to {high:,.0f}) on {words:,} words")


if __name__ == "__main__":
    main(*sys.argv[1:])
