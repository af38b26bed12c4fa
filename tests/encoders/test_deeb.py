from dataclasses import replace

import jax
import numpy as np
import pytest

from eventjax.document import Document
from eventjax.errors import UserError
from eventjax.packing.rows import Layout, Shapes
from eventjax.testing import random_model
from eventjax.text.tags import to_bio


def test_the_three_loss_terms_equal_plain_numpy(tiny, sample):
    model, _ = random_model(tiny("deeb_rnn", word_supervision=0.5, sentence_supervision=2.0))
    quiet = [replace(sentence, triggers=[]) for sentence in sample.dev[0].sentences]
    documents = [*sample.train[:2], Document("quiet", quiet)]
    examples = model.examples(documents, model.tasks["triggers"], gold=True)
    (packing,) = examples.pack(Shapes(1000))
    batch = examples.batch(Layout(packing, examples.lengths))

    @jax.jit
    def solve(weights, batch):
        potentials = model.network.run("__call__", weights, batch)["triggers"]
        return model.network.run("loss", weights, batch), potentials.emissions

    losses, emissions = jax.device_get(solve(jax.device_get(model.weights), batch))
    real, gold = batch.segments >= 0, batch.heads["triggers"]["tags"]
    scores = emissions[real].reshape(real.sum(), -1).astype(float)
    tags = (np.logaddexp.reduce(scores, axis=1) - scores[range(len(scores)), gold[real]]).sum()

    def distance(weights, marks):
        assert sum(weights) == pytest.approx(1, abs=1e-5)
        return ((np.array(marks) / sum(marks) - weights) ** 2).sum() if any(marks) else 0

    words = sentences = 0
    for document, attention in zip(documents, model.attention(documents), strict=True):
        for sentence, (_, alphas) in zip(document.sentences, attention, strict=True):
            words += distance(alphas, [t != "O" for t in to_bio(sentence.triggers, len(alphas))])
        eventful = [bool(sentence.triggers) for sentence in document.sentences]
        sentences += distance([beta for beta, _ in attention], eventful)
    expected = {
        "triggers/tags": tags,
        "triggers/word_supervision": 0.5 * words,
        "triggers/sentence_supervision": 2 * sentences,
    }
    assert losses.sums == pytest.approx(expected, rel=1e-4)


def test_a_document_of_500_sentences_is_read_whole(tiny, sample):
    model, _ = random_model(tiny("deeb_rnn"))
    sentences = [sentence for document in sample.train * 2 for sentence in document.sentences][:500]
    (attention,) = model.attention([Document("long", sentences)])
    assert len(attention) == 500
    assert min(beta for beta, _ in attention) > 0
    assert sum(beta for beta, _ in attention) == pytest.approx(1, abs=1e-4)
    with pytest.raises(UserError, match="at most 50,000"):
        model.predict(Document("a whole corpus", sentences * 10))
