from itertools import pairwise

import jax
import pytest

from eventjax.config import resolve
from eventjax.config_files import load_config
from eventjax.errors import UserError
from eventjax.sweeps.plan import make_plan
from eventjax.training.fit import NetworkRecipe
from eventjax.training.step import initial_weights


def plan(name, *changes, grid=None):
    return make_plan(name, [f"--config.{change}" for change in changes], grid or {}, ())


def test_each_row_of_the_ablation_changes_one_field_and_ends_at_the_paper():
    study = plan("db_lstm_ablation", "data=D", "vectors=V")
    rows = [row.config.resolved for row in study.rows]
    steps = [name for old, new in pairwise(rows) for name in new if old[name] != new[name]]
    assert steps == ["context", "region_mark", "vectors", *["layers"] * 4, "hidden"]
    paper = resolve(load_config("db_lstm8:paper")).resolved
    schedule = {"epochs": 4, "predicate_epochs": 0, "select_by": "f1"}
    assert rows[-1] == paper | schedule | {"data": "D", "vectors": "V"}
    assert [row.follows for row in study.rows] == [False, *[True] * 8]
    assert "--config.vectors leaves out" in study.notes[0]


@pytest.mark.parametrize("name", ["db_lstm_ablation", "tagger_study", "deeb_study"])
def test_a_study_says_that_it_has_no_vectors(name):
    assert any("No vectors were given" in note for note in plan(name).notes)


def test_what_the_rows_vary_cannot_be_undone():
    with pytest.raises(UserError, match="every row sets its own layers"):
        plan("db_lstm_ablation", "layers=2")
    with pytest.raises(UserError, match="vary layers already"):
        plan("db_lstm_ablation", grid={"layers": [1, 2]})


def test_only_the_sample_has_the_short_schedule_and_an_override_wins():
    def epochs(*changes):
        return {row.config["epochs"] for row in plan("tagger_study", *changes).rows}

    assert (epochs(), epochs("data=corpus"), epochs("epochs=7")) == ({2}, {30}, {7})


def test_the_smaller_vectors_are_found_by_name(tmp_path):
    def last(vectors):
        study = plan("tagger_study", f"vectors={vectors}")
        return len(study.rows), study.rows[-1].config["vectors"], study.rows[-1].config["hidden"]

    assert last("glove-wiki-gigaword-300") == (9, "glove-wiki-gigaword-200", 228)
    large, small = (tmp_path / "300" / f"glove.{size}d.txt" for size in (300, 200))
    assert last(large) == (7, str(large), 328)
    assert "200-d rows are left out" in plan("tagger_study", f"vectors={large}").notes[0]
    small.parent.mkdir()
    small.touch()
    assert last(large) == (9, str(small), 228)


@pytest.mark.parametrize(("name", "millions"), [("BiLSTM x5", 12.0), ("BiGRU x5", 9.0)])
def test_the_deep_taggers_have_the_published_sizes(sample, name, millions, tmp_path):
    (tmp_path / "vectors.txt").write_text("the" + " 1" * 300)
    study = plan("tagger_study", f"vectors={tmp_path / 'vectors.txt'}")
    (recipe,) = (NetworkRecipe(row.config) for row in study.rows if row.name == name)
    model = recipe.new_model(gold := recipe.gold(sample))
    batches = recipe.loader_and_step(model, gold)[0].example_batches
    shapes = initial_weights(model.network, batches, 0, shapes_only=True)
    assert round(sum(x.size for x in jax.tree.leaves(shapes)) / 1e6, 1) == millions
