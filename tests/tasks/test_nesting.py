"""Overlapping spans as levels of tags, and their probabilities against enumeration."""

import itertools
import logging
import random

import jax
import numpy as np
import pytest

from eventjax.document import Document, Sentence, Span
from eventjax.heads.tags import Tags
from eventjax.layers import crf
from eventjax.layers.compute import Compute
from eventjax.tasks.spans import Entities
from eventjax.text.tags import from_bio


def surveyed(sentences):
    return Entities(**Entities().survey([Document("d", sentences)]))


def keys(spans):
    return {(span.start, span.end, span.label) for span in spans}


@pytest.mark.parametrize("seed", range(5))
def test_spans_survive_the_way_to_tags_and_back(seed):
    rng = random.Random(seed)

    def span():
        start = rng.randrange(7)
        return Span(start, rng.randint(start + 1, 8), rng.choice("AB"))

    sentences = [Sentence(["w"] * 8, entities=[span() for _ in range(3)]) for _ in range(30)]
    task = surveyed(sentences)
    examples = [example for sentence in sentences for example in task.examples(sentence)]
    tags = task.targets(examples).per_token["tags"]
    outputs = {"tags": tags, "factors": np.ones((*tags.shape, task.levels))}
    assert task.levels > 1
    assert list(map(keys, task.decode(examples, outputs))) == [keys(s.entities) for s in sentences]


def test_a_nearly_flat_corpus_has_one_level_and_is_told_what_is_left_out(caplog):
    flat = Sentence(["a", "b"], entities=[Span(0, 1, "A")])
    nested = Sentence(["a", "b"], entities=[Span(0, 2, "A"), Span(0, 1, "B")])
    with caplog.at_level(logging.INFO, "eventjax"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(logging.getLogger("eventjax"), "propagate", True)
        assert surveyed([flat] * 50 + [nested]).levels is None
    assert "1 of 52 training entities overlap" in caplog.text
    assert surveyed([flat] * 20 + [nested]).levels == 2


def random_head(seed, length, **fields):
    head, rng = (
        Tags(label_counts=(1, 1, 1), compute=Compute(), **fields),
        np.random.default_rng(seed),
    )
    states, inputs = (
        rng.normal(size=(length, 1, 4)).astype("f"),
        {"segments": np.zeros((length, 1), int)},
    )
    shapes = jax.eval_shape(head.init, jax.random.key(0), states, inputs)
    weights = jax.tree.map(lambda x: rng.normal(0, 0.7, x.shape).astype("f"), shapes)
    return head, head.apply(weights, states, inputs)


def paths(potentials, level, temperature=1.0):
    """Every valid path's spans and probability."""
    emissions = np.array(potentials.emissions[:, level], float).reshape(len(potentials.starts), -1)
    matrix, found = np.array(potentials.transitions.matrix(), float), []
    for tags in itertools.product(range(6), repeat=len(emissions)):
        score = emissions[range(len(tags)), tags].sum() + matrix[tags[:-1], tags[1:]].sum()
        if score > crf.IMPOSSIBLE / 2:
            names = ["O", "B-A", "B-B", "O", "I-A", "I-B"]
            found.append((keys(from_bio(names[tag] for tag in tags)), np.exp(score / temperature)))
    total = sum(weight for _, weight in found)
    return [(spans, weight / total) for spans, weight in found]


@pytest.mark.parametrize(("seed", "temperature"), [(0, 1.0), (1, 2.0), (2, 0.7)])
def test_a_nested_span_scores_the_probability_that_any_level_has_it(seed, temperature):
    head, potentials = random_head(seed, 4, levels=3)
    outputs = {name: np.array(x)[:, 0] for name, x in head.predict(potentials, temperature).items()}
    task = Entities(labels={"": 1, "A": 1, "B": 1}, levels=3)
    (spans,) = task.decode(task.examples(Sentence(["w"] * 4)), outputs)
    levels = [paths(potentials, level, temperature) for level in range(3)]
    assert keys(spans) == set().union(*(max(own, key=lambda path: path[1])[0] for own in levels))
    assert len(spans) == len(keys(spans)) > 2
    for span in spans:
        absent = [sum(p for held, p in own if not keys([span]) <= held) for own in levels]
        assert span.score == pytest.approx(1 - np.prod(absent), abs=1e-4)


def test_a_head_insists_on_a_span_only_where_enough_are_expected():
    head, potentials = random_head(0, 4)
    potentials = potentials._replace(emissions=potentials.emissions.at[:, :, 0, 0].add(8))
    expected = sum(len(spans) * p for spans, p in paths(potentials, 0))

    def finds(threshold):
        return bool(head.clone(insist_above=threshold).predict(potentials, 1.0)["tags"].any())

    assert [finds(None), finds(expected + 0.01), finds(expected - 0.01)] == [False, False, True]
