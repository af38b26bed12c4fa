"""The CRF against enumeration of every path."""

import itertools
import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from eventjax.layers import crf


def free(labels):
    return crf.Transitions(jnp.zeros((2, labels, labels)), jnp.zeros((2, labels)))


def alone(emissions, transitions=None):
    """The potentials of one sentence, from emissions [time, 2, labels]."""
    emissions = jnp.asarray(emissions)
    segments = jnp.zeros((len(emissions), 1), int)
    return crf.constrain(emissions[:, None], transitions or free(emissions.shape[-1]), segments)


def o_b_i(rows):
    """Emissions for one label, from rows of O, B and I scores."""
    return np.array([[[o, b], [0, i]] for o, b, i in rows], np.float32)


def loss(potentials, tags):
    return (
        crf.log_partition(potentials) - crf.path_score(potentials, jnp.array(tags)[:, None]).sum()
    )


def paths(emissions, transitions, constrained):
    """Every permitted path of (kind, label) pairs, with its score."""
    labels = range(emissions.shape[-1])
    tags = [(0, label) for label in labels] + [(1, label) for label in labels[1:] if constrained]
    for path in itertools.product(tags, repeat=len(emissions)):
        pairs = list(itertools.pairwise(path))
        if (path and path[0][0]) or any(kind and a[1] != label for a, (kind, label) in pairs):
            continue
        steps = [transitions.inside[a] if b[0] else transitions.begin[*a, b[1]] for a, b in pairs]
        yield (
            path,
            sum(map(float, steps)) + sum(float(emissions[t][tag]) for t, tag in enumerate(path)),
        )


@jax.jit
def solve(emissions, transitions, segments):
    potentials = crf.constrain(emissions, transitions, segments)
    posterior, best = crf.posterior(potentials), crf.viterbi(potentials)
    gradient = jax.grad(lambda *scores: crf.log_partition(crf.constrain(*scores, segments)), (0, 1))
    marginals, counts = gradient(emissions, transitions)
    return posterior.log_z, marginals, counts, best, crf.span_factors(posterior, best)


@pytest.mark.parametrize("constrained", [True, False])
@pytest.mark.parametrize("lengths", [(0,), (1,), (2, 5), (3, 1, 4), (5, 2)])
def test_a_packed_row_equals_enumeration_of_each_sentence(lengths, constrained):
    rng = np.random.default_rng(sum(lengths))
    transitions = crf.Transitions(*(rng.normal(size=t.shape).astype("f") for t in free(3)))
    emissions = rng.normal(0, 2, (9, 2, 3)).astype("f")
    if not constrained:  # with no inside tags, the beginnings are a CRF without constraints
        emissions[:, 1] = crf.IMPOSSIBLE
    segments = np.r_[np.arange(len(lengths)).repeat(lengths), [-1] * (9 - sum(lengths))]
    emissions[segments < 0] = [[np.nan] * 3, [np.inf] * 3]
    log_z, marginals, gradient, best, factors = solve(
        emissions[:, None], transitions, segments[:, None]
    )

    total, counts = 0.0, [np.zeros((2, 3, 3)), np.zeros((2, 3))]
    for sentence in range(len(lengths)):
        times = np.flatnonzero(segments == sentence)
        scores = dict(paths(emissions[times], transitions, constrained))
        total += (own := np.logaddexp.reduce(list(scores.values())))
        chances = {path: math.exp(score - own) for path, score in scores.items()}
        expected = np.zeros((len(times), 2, 3))
        for path, chance in chances.items():
            for time, tag in enumerate(path):
                expected[time][tag] += chance
            for before, (kind, label) in itertools.pairwise(path):
                counts[kind][before if kind else (*before, label)] += chance
        np.testing.assert_allclose(marginals[times, 0], expected, atol=1e-5)
        winner = max(scores, key=scores.get)
        assert [divmod(tag, 3) for tag in best[times, 0].tolist()] == list(winner)

        cuts = [time for time, (kind, _) in enumerate(winner) if not kind] + [len(winner)]
        for start, end in itertools.pairwise(cuts):
            chance = sum(
                chance
                for path, chance in chances.items()
                if path[start:end] == winner[start:end] and (*path, (0, 0))[end][0] == 0
            )
            assert factors[times[start:end], 0].prod() == pytest.approx(chance, abs=1e-5)
    assert log_z[0] == pytest.approx(total, abs=1e-4)
    for ours, expected in zip(gradient, counts, strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-5)


@pytest.mark.parametrize("scale", [1, 1e6])
def test_an_inside_tag_needs_its_beginning_at_any_scale(scale):
    emissions = o_b_i([[0, 1, 9], [0, 0, 9]]) * scale
    assert crf.viterbi(alone(emissions))[:, 0].tolist() == [1, 3]
    value, gradient = jax.value_and_grad(lambda e: loss(alone(e), [0, 0]))(emissions)
    assert value == pytest.approx(10 * scale, rel=1e-3)
    np.testing.assert_allclose(gradient, o_b_i([[-1, 1, 0], [-1, 0, 1]]), atol=1e-3)


def test_a_beginning_that_underflows_can_still_win():
    potentials = alone(o_b_i([[500, 0, 0], [0, 0, 900]]))
    assert crf.log_partition(potentials) == pytest.approx(900)
    np.testing.assert_allclose(
        crf.posterior(potentials).marginals[:, 0], o_b_i([[0, 1, 0], [0, 0, 1]]), atol=1e-6
    )


def test_zero_scores_count_the_permitted_paths():
    assert loss(alone(np.zeros((3, 2, 2), "f")), [0, 0, 0]) == pytest.approx(math.log(13))


def test_huge_transitions_are_bounded_alike_in_loss_and_decoding():
    transitions = crf.Transitions(jnp.full((2, 2, 2), -1e4).at[0, 1, 1].set(1e4), jnp.zeros((2, 2)))
    potentials = alone(np.zeros((3, 2, 2), "f"), transitions)
    assert crf.viterbi(potentials)[:, 0].tolist() == [1, 1, 1]
    assert loss(potentials, [1, 1, 1]) == pytest.approx(0, abs=1e-4)


def test_padding_has_no_gradient_whatever_it_holds():
    emissions = np.full((3, 2, 2, 2), np.nan, "f")
    emissions[:2, 0], emissions[2, 0] = 0, np.inf
    segments = np.array([[0, -1], [0, -1], [-1, -1]])

    def total(emissions):
        potentials = crf.constrain(emissions, free(2), segments)
        return (
            crf.log_partition(potentials) - crf.path_score(potentials, np.zeros((3, 2), int)).sum()
        )

    value, gradient = jax.value_and_grad(total)(emissions)
    assert value == pytest.approx(math.log(5))
    assert np.isfinite(gradient).all()
    assert not gradient[segments < 0].any()


def test_bfloat16_emissions_are_summed_in_float32():
    emissions = jnp.zeros((2000, 2, 9), jnp.bfloat16).at[:, 1].set(crf.IMPOSSIBLE)
    assert loss(alone(emissions), [0] * 2000) == pytest.approx(4394.449, abs=0.01)


def test_a_span_is_as_likely_as_the_paths_with_exactly_its_bounds():
    never = -60
    begin = jnp.array([[[math.log(0.4), never], [math.log(0.3), never]], [[0, 0], [0, 0]]])
    transitions = crf.Transitions(begin, jnp.full((2, 2), math.log(0.3)))
    potentials = alone(np.zeros((2, 2, 2), "f"), transitions)
    assert crf.viterbi(potentials)[:, 0].tolist() == [0, 0]
    short, long = (
        crf.span_factors(crf.posterior(potentials), jnp.array(tags)[:, None])[:, 0]
        for tags in ([1, 0], [1, 3])
    )
    assert (short[0], long.prod()) == pytest.approx((0.3, 0.3), abs=1e-5)


def test_no_array_has_tokens_times_tags_times_tags_values():
    def work(emissions, transitions):
        potentials = crf.constrain(emissions, transitions, jnp.zeros((512, 32), int))
        return (
            crf.log_partition(potentials)
            - crf.path_score(potentials, crf.viterbi(potentials)).sum()
        )

    emissions = jax.ShapeDtypeStruct((512, 32, 2, 101), np.float32)
    program = jax.jit(jax.grad(work, (0, 1))).lower(emissions, free(101)).compile()
    assert program.memory_analysis().temp_size_in_bytes < 4 * 512 * 32 * 201 * 10


@pytest.mark.parametrize("temperature", [0.5, 2.5])
def test_a_tempered_span_equals_enumeration_with_every_score_divided(temperature):
    rng = np.random.default_rng(1)
    transitions = crf.Transitions(*(rng.normal(size=t.shape).astype("f") for t in free(3)))
    emissions = rng.normal(0, 2, (4, 2, 3)).astype("f")
    weights = {p: math.exp(s / temperature) for p, s in paths(emissions, transitions, True)}
    held = sum(w for p, w in weights.items() if p[1:3] == ((0, 1), (1, 1)) and p[3][0] == 0)
    posterior = crf.posterior(crf.tempered(alone(emissions, transitions), temperature))
    factors = crf.span_factors(posterior, jnp.array([[0], [1], [4], [0]]))
    assert factors[1:3].prod() == pytest.approx(held / sum(weights.values()), rel=1e-4)
