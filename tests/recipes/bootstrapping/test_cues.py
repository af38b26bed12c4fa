from eventjax.recipes.bootstrapping.cues import cued_pairs, learn_cues
from eventjax.recipes.bootstrapping.findings import row_of


def test_only_the_best_word_of_a_gap_becomes_a_cue_in_any_language(marked):
    train = [
        marked("c:Regen verursacht schwere e:Fluten"),
        marked("c:Rauch verursacht e:Husten"),
        marked("e:Schaden durch c:Hagel"),
        marked("c:Weg durch e:Wald", "Other"),
    ]
    assert learn_cues(train) == {"verursacht": 2 / 5, "durch": 1 / 5}


def test_only_pairs_around_the_strongest_cues_are_candidates(pool_of):
    pool = pool_of("smoke from fires", "cats chase mice", "rain from Spain Caused floods")

    def pairs(limit):
        found = cued_pairs(pool, {"caused": 0.9, "from": 0.2}, 8, limit)
        return [(row["head"], row["tail"]) for row in (row_of(pool, c) for c in found)]

    assert pairs(1) == [("rain", "floods"), ("Spain", "floods")]
    assert pairs(3) == [("smoke", "fires"), *pairs(1)]
