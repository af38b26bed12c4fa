"""fastText vectors trained on the text at hand, for a language that has none ready."""

import logging

from eventjax.errors import UserError
from eventjax.features.needs_gensim import require_gensim
from eventjax.features.subwords import MAX_CHARACTERS, Subwords
from eventjax.features.vectors import Vectors

log = logging.getLogger(__name__)

NGRAMS = 3, 5  # the shortest and the longest
TOKENS_READ = 1_200_000  # over all epochs, so that a short text is read more often
FEWEST_EPOCHS, MOST_EPOCHS = 3, 40
BUCKETS_PER_WORD, MOST_BUCKETS = 2, 200_000  # fastText's own two million would take gigabytes


def train_vectors(texts: list[list[str]], size: int, seed: int) -> Vectors:
    """Skip-gram with subwords (Bojanowski et al. 2017), centred on the mean word."""
    require_gensim("train_vectors")
    from gensim.models import FastText

    texts = [[_trainable(token) for token in tokens] for tokens in texts]
    tokens, words = sum(map(len, texts)), len({token for text in texts for token in text})
    if not tokens:
        raise UserError("There is no text to train word vectors on. Turn train_vectors off.")
    epochs = min(max(TOKENS_READ // tokens, FEWEST_EPOCHS), MOST_EPOCHS)
    log.info(f"Training fastText vectors on {tokens:,} tokens for {epochs} epochs.")
    trained = FastText(
        texts,
        vector_size=size,
        sg=1,
        alpha=0.1,
        min_count=1,
        min_n=NGRAMS[0],
        max_n=NGRAMS[1],
        bucket=min(BUCKETS_PER_WORD * words, MOST_BUCKETS),
        epochs=epochs,
        seed=seed,
        workers=1,  # threads would race, and no two runs agree
    ).wv
    # On little text all vectors point nearly one way. A word is the mean of its rows, so moving
    # every row moves every word, known or not.
    centre = trained.vectors.mean(axis=0)
    subwords = Subwords(trained.vectors_ngrams - centre, *NGRAMS)
    return Vectors.of(trained.index_to_key, trained.vectors_vocab - centre, subwords)


def _trainable(token: str) -> str:
    """gensim cannot encode half a surrogate pair, which JSON can hold."""
    return token[:MAX_CHARACTERS].encode(errors="replace").decode()
