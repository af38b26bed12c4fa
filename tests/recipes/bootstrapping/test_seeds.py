import time

from eventjax.document import Relation, Span
from eventjax.recipes.bootstrapping.pool import Candidate
from eventjax.recipes.bootstrapping.seeds import match_seeds, seeds_of

SEEDS = {(("job", "cuts"), ("protests",)): "Cause-Effect"}


def test_seeds_are_the_related_pairs_in_lower_case_with_the_cause_first(marked):
    train = [marked("e:Protests follow c:job c:cuts"), marked("c:roofs of e:homes", "Other")]
    assert seeds_of(train) == SEEDS


def test_a_match_has_the_seeds_direction_in_either_order(pool_of):
    pool = pool_of("Job cuts and protests", "protests at a job", "protests over job cuts")
    assert match_seeds(pool, SEEDS, 8) == [
        Candidate(0, Relation(Span(0, 2), Span(3, 4), "Cause-Effect")),
        Candidate(2, Relation(Span(2, 4), Span(0, 1), "Cause-Effect")),
    ]


def test_the_gap_is_counted_as_for_candidates(pool_of):
    pool = pool_of("job cuts a b protests")
    assert [len(match_seeds(pool, SEEDS, gap)) for gap in (2, 3)] == [0, 1]


def test_neither_many_seeds_nor_a_sentence_full_of_them_is_quadratic(pool_of):
    seeds = {(("rain",), (f"w{n}",)): "Cause-Effect" for n in range(20_000)}
    pool, began = pool_of("rain w7 " * 5000), time.process_time()
    assert len(match_seeds(pool, seeds, 1)) == 9999
    assert time.process_time() - began < 2
