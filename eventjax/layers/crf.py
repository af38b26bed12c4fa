"""A linear-chain CRF (Lafferty et al. 2001) over BIO tags, for packed rows.

    score(y) = sum_t emissions[t, y[t]] + sum_t transitions[y[t-1], y[t]]
    p(y)     = exp(score(y)) / Z

A tag is a kind (0 begins a span, 1 is inside one) and a label. O is the label 0, which has no
inside. Scores end in the axes [2, labels]; a tag's number is kind * labels + label.

The constraints are the shape of `Transitions`: any tag may precede a beginning, and only its own
label may precede an inside tag. So training and decoding cannot disagree about them.
"""

import math
from functools import partial, reduce
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from eventjax.layers import segments as packed
from eventjax.layers.scan import scan

IMPOSSIBLE = -1e30  # finite, so that differences and gradients stay defined
BOUND = 30.0  # on transitions: exp(-BOUND) must outweigh every term that underflows
LANES = 16  # floats in the widest CPU vector
BLOCKS = 8  # into which Viterbi's maximum cuts each kind's tags

# One array for beginnings and one for inside tags. XLA does not vectorise a concatenation.
ByKind = tuple[Array, Array]


class Transitions(NamedTuple):
    """A number for each transition that BIO permits: its score, or its expected count."""

    begin: Array  # [2, labels, labels]: from any tag to a label's beginning
    inside: Array  # [2, labels]: from a label's two tags to its inside

    def matrix(self) -> Array:
        """[tags, tags], from row to column."""
        labels = self.inside.shape[1]
        inside = jnp.where(jnp.eye(labels, dtype=bool), self.inside[..., None], IMPOSSIBLE)
        return jnp.concatenate([self.begin, inside], axis=-1).reshape(2 * labels, 2 * labels)


class Potentials(NamedTuple):
    """A batch's log-potentials, as `constrain` makes them.

    A row is treated as one sequence, with no transition score into a token that `starts` marks.
    Its Z is then the product of its sequences' own.
    """

    emissions: Array  # [time, rows, 2, labels]
    transitions: Transitions
    starts: Array  # [time, rows]


class Posterior(NamedTuple):
    """What forward-backward finds."""

    log_z: Array  # [rows]
    marginals: Array  # [time, rows, 2, labels]: p(y[t])
    begin_given_inside: Array  # [time, rows, labels]: p(y[t] = B-label | y[t+1] = I-label)
    transition_counts: Transitions  # expected, and summed over the rows


def constrain(emissions: Array, transitions: Transitions, segments: Array) -> Potentials:
    """Rules out what BIO forbids, and makes the padding a run of certain O's."""
    starts = packed.starts(segments)
    inside, labelled = jnp.arange(2)[:, None] == 1, jnp.arange(emissions.shape[-1]) > 0
    padding = (segments < 0)[..., None, None]
    forbidden = (inside & (starts[..., None, None] | ~labelled)) | (padding & labelled)
    emissions = jnp.where(padding, 0, emissions.astype(jnp.float32))
    bounded = Transitions(*(jnp.clip(t.astype(jnp.float32), -BOUND, BOUND) for t in transitions))
    return Potentials(jnp.where(forbidden, IMPOSSIBLE, emissions), bounded, starts)


def tempered(potentials: Potentials, temperature: Array) -> Potentials:
    """Every score divided by the temperature: the same best path, at another probability."""
    emissions, transitions, starts = potentials
    transitions = Transitions(*((t / temperature).clip(-BOUND, BOUND) for t in transitions))
    return Potentials(emissions / temperature, transitions, starts)


def posterior(potentials: Potentials, unroll: int = 1) -> Posterior:
    """Forward-backward, rescaled at each step (Rabiner 1989). With A = exp(transitions):

        incoming[t, j]  = sum_i alpha[t-1, i] A[i, j]
        alpha[t, j]     = incoming[t, j] exp(emissions[t, j]), divided by its maximum over j
        beta[t, j]      = marginals[t, j] / incoming[t, j]
        marginals[t, i] = alpha[t, i] sum_j A[i, j] beta[t+1, j]
        counts[i, j]    = sum_t alpha[t-1, i] A[i, j] beta[t, j]

    This beta is the textbook's times the token's own emission and scale, so the backward pass
    needs no exp or log.

    For beginnings the sums are matmuls, several times faster than a logsumexp over all pairs of
    tags. They cannot underflow, as the best predecessor has alpha = 1 and leads to them all. An
    inside tag may hang on two very unlikely predecessors, so its sum stays in log space, and the
    backward pass shares its marginal between the two by `begin_given_inside`.
    """
    starts, to_inside = potentials.starts[..., None], potentials.transitions.inside
    # A, into beginnings. A last column of ones is the free transition into a new sequence.
    to_begin = jnp.exp(potentials.transitions.begin)
    to_begin = jnp.pad(to_begin, ((0, 0), (0, 0), (0, 1)), constant_values=1)

    def forward(to_begin: ByKind, log_alpha: ByKind, now: Any) -> tuple[ByKind, Any]:
        emissions, start = now
        sums = _dot(jnp.exp(log_alpha[0]), to_begin[0]) + _dot(jnp.exp(log_alpha[1]), to_begin[1])
        incoming = jnp.where(start, sums[:, -1:], sums[:, :-1])
        inside = _logaddexp(log_alpha[0] + to_inside[0], log_alpha[1] + to_inside[1])
        log_alpha, log_scale = _rescale(jnp.log(incoming) + emissions[0], inside + emissions[1])
        return log_alpha, (log_alpha, log_scale, incoming)

    inputs = (_by_kind(potentials.emissions), starts)
    log_alpha, log_scales, incoming = scan(
        forward, tuple(to_begin), _certain_o(potentials), inputs, unroll=unroll
    )
    alpha = jnp.exp(log_alpha[0]), jnp.exp(log_alpha[1])
    final_sum = (alpha[0][-1] + alpha[1][-1]).sum(1, keepdims=True)
    began = jax.nn.sigmoid((log_alpha[0] + to_inside[0]) - (log_alpha[1] + to_inside[1]))

    def backward(transposed: ByKind, following: Any, now: Any) -> tuple[Any, ByKind]:
        (beta, next_inside), (alpha, began, incoming, start) = following, now
        begin = alpha[0] * _dot(beta, transposed[0]) + began * next_inside
        inside = alpha[1] * _dot(beta, transposed[1]) + (1 - began) * next_inside
        # Dividing by the sum, which should be 1, keeps rounding from growing along a long row.
        total = (begin + inside).sum(1, keepdims=True)
        begin, inside = begin / total, inside / total
        return (_beta(begin, incoming, start), inside), (begin, inside)

    # The row ends as if another sequence started after it.
    beta_after = _beta(jnp.zeros_like(incoming[0]), final_sum, start=jnp.array(True))
    after = beta_after, jnp.zeros_like(incoming[0])
    transposed, inputs_back = (to_begin[0].T, to_begin[1].T), (alpha, began, incoming, starts)
    begin, inside = scan(backward, transposed, after, inputs_back, reverse=True, unroll=unroll)

    beta = jnp.where(starts, 0, begin / incoming)[1:].reshape(-1, incoming.shape[-1])
    into_begin = [_dot(kind[:-1].reshape(beta.shape).T, beta) for kind in alpha]
    into_inside = [(share[:-1] * inside[1:]).sum((0, 1)) for share in (began, 1 - began)]
    counts = Transitions(jnp.stack(into_begin) * to_begin[..., :-1], jnp.stack(into_inside))
    log_z = (log_scales.sum(0) + jnp.log(final_sum))[:, 0]
    return Posterior(log_z, jnp.stack([begin, inside], axis=2), began, counts)


def _beta(marginals: Array, incoming: Array, start: Array) -> Array:
    """Beta of a token's beginnings, [rows, labels + 1]. At a start it is all in the free column."""
    free = jnp.arange(marginals.shape[1] + 1) == marginals.shape[1]
    return jnp.where(start, free / incoming[:, :1], jnp.pad(marginals / incoming, ((0, 0), (0, 1))))


@partial(jax.custom_vjp, nondiff_argnums=(1,))
def log_partition(potentials: Potentials, unroll: int = 1) -> Array:
    """log Z, summed over the rows. Its gradient is the marginals and the transition counts."""
    return posterior(potentials, unroll).log_z.sum()


def _log_partition_fwd(potentials: Potentials, unroll: int) -> tuple[Array, Any]:
    found = posterior(potentials, unroll)
    return found.log_z.sum(), (found.marginals, found.transition_counts)


def _log_partition_bwd(_: int, expected: Any, d_log_z: Array) -> tuple[Potentials]:
    d_emissions, d_transitions = jax.tree.map(lambda counts: d_log_z * counts, expected)
    return (Potentials(d_emissions, d_transitions, None),)  # type: ignore[arg-type]


log_partition.defvjp(_log_partition_fwd, _log_partition_bwd)


def path_score(potentials: Potentials, tags: Array) -> Array:
    """score(y) for each row. `tags` is [time, rows], and must be O in the padding."""
    emissions = _pick(potentials.emissions, tags)
    transitions = potentials.transitions.matrix()[jnp.roll(tags, 1, axis=0), tags]
    return (emissions + jnp.where(potentials.starts, 0, transitions)).sum(0)


def viterbi(potentials: Potentials, unroll: int = 1) -> Array:
    """The best tags, [time, rows] (Viterbi 1967).

        delta[t, j] = max_i (delta[t-1, i] + transitions[i, j]) + emissions[t, j]
        y[t]        = argmax_i (delta[t, i] + transitions[i, y[t+1]])

    With no backpointers, the backtrace needs one argmax for each token, not one for each tag.
    """
    _, rows, _, labels = potentials.emissions.shape
    starts, to_inside = potentials.starts[..., None], potentials.transitions.inside

    def forward(to_begin: ByKind, delta: ByKind, now: Any) -> tuple[ByKind, ByKind]:
        emissions, start = now
        begin = _max_plus(delta, to_begin)[:, :labels]
        inside = jnp.maximum(delta[0] + to_inside[0], delta[1] + to_inside[1])
        delta, _ = _rescale(jnp.where(start, 0, begin) + emissions[0], inside + emissions[1])
        return delta, delta

    def backtrace(transposed: Array, next_tag: Array, now: Any) -> tuple[Array, Array]:
        delta, end = now
        scores = delta + jnp.where(end, 0, transposed[next_tag])
        # Two plain reductions vectorise, and an argmax does not.
        winners = scores >= scores.max(1, keepdims=True)
        tag = jnp.where(winners, jnp.arange(2.0 * labels), 2 * labels - 1).min(1).astype(int)
        return tag, tag

    inputs = (_by_kind(potentials.emissions), starts)
    to_begin = jnp.pad(potentials.transitions.begin, ((0, 0), (0, 0), (0, -labels % LANES)))
    delta = scan(forward, tuple(to_begin), _certain_o(potentials), inputs, unroll=unroll)
    steps = (jnp.concatenate(delta, axis=-1), jnp.roll(starts, -1, axis=0))
    transposed = potentials.transitions.matrix().T
    return scan(backtrace, transposed, jnp.zeros(rows, int), steps, reverse=True, unroll=unroll)


def _max_plus(delta: ByKind, to_begin: ByKind) -> Array:
    """max_i (delta[row, i] + to_begin[i, j]), [rows, j], with i over the tags of both kinds.

    Comparing a few blocks of tags stays in registers, where one reduction writes out every sum.
    The last block may overlap the one before it, so that all have one size.
    """
    labels = delta[0].shape[1]
    size = math.ceil(labels / BLOCKS)
    firsts = [*range(0, labels - size, size), labels - size]
    blocks = [slice(first, first + size) for first in firsts]
    sums = [delta[k].T[b, :, None] + to_begin[k][b, None] for k in range(2) for b in blocks]
    return reduce(lambda a, b: jnp.where(a > b, a, b), sums).max(0)


def span_factors(posterior: Posterior, tags: Array) -> Array:
    """Numbers, [time, rows], whose product over a span of `tags` is that span's probability.

    Read backwards, the posterior is a Markov chain. So for a span from token s to token e:

        p(span) = p(y[e], y[e+1] is no inside tag) * prod_{s <= t < e} p(y[t] | y[t+1])
    """
    labels = posterior.marginals.shape[-1]
    began = _pick(posterior.begin_given_inside, tags % labels)
    given_next = jnp.where(tags < labels, began, 1 - began)
    continues_previous = _pick(posterior.marginals, labels + jnp.roll(tags, 1, axis=0) % labels)
    goes_on = jnp.roll(continues_previous, -1, axis=0) * given_next
    stops = jnp.clip(_pick(posterior.marginals, tags) - goes_on, 0, 1)
    return jnp.where(jnp.roll(tags, -1, axis=0) >= labels, given_next, stops)


def _pick(scores: Array, tags: Array) -> Array:
    """Each token's score for its tag, [time, rows]."""
    flat = scores.reshape(*tags.shape, -1)
    return jnp.take_along_axis(flat, tags[..., None], axis=-1, mode="clip")[..., 0]


def _by_kind(scores: Array) -> ByKind:
    return scores[..., 0, :], scores[..., 1, :]


def _dot(left: Array, right: Array) -> Array:
    return jnp.dot(left, right, precision="highest")


def _logaddexp(a: Array, b: Array) -> Array:
    """`jnp.logaddexp` without its handling of infinities, which cannot occur here."""
    return jnp.maximum(a, b) + jnp.log(1 + jnp.exp(-abs(a - b)))


def _rescale(begin: Array, inside: Array) -> tuple[ByKind, Array]:
    """Log scores less each row's maximum, and that maximum."""
    top = jnp.maximum(begin, inside).max(axis=1, keepdims=True)
    return (begin - top, inside - top), top


def _certain_o(potentials: Potentials) -> ByKind:
    """Log scores, each [rows, labels], of a token before the row whose tag is O."""
    _, rows, _, labels = potentials.emissions.shape
    nothing = jnp.full((rows, labels), IMPOSSIBLE, jnp.float32)
    return nothing.at[:, 0].set(0), nothing
