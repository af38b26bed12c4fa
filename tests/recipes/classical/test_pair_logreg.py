import os
import subprocess
import sys
from dataclasses import replace

import pytest

import eventjax
from eventjax.config import resolve
from eventjax.corpora.splits import Splits
from eventjax.document import Document, Relation, Sentence, Span
from eventjax.errors import UserError
from eventjax.recipes.classical.pair_logreg import PairLogregRecipe

FIELDS = eventjax.load_config("causal_logreg").to_dict()
FIRST, LAST = Span(0, 1), Span(2, 3)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    workdir = tmp_path_factory.mktemp("logreg")
    return workdir, eventjax.train("causal_logreg", workdir)


def document(text, *relations):
    return Document("d", [Sentence(text.split(), relations=list(relations))])


def fit(documents, workdir, **changes):
    config = resolve(FIELDS | {"doc2vec": 8, "negatives": 0.0, "end_epochs": 0} | changes)
    return PairLogregRecipe(config).fit(Splits(documents, documents, []), workdir).model


def test_it_learns_the_sample_without_its_test_text(run, sample):
    workdir, metrics = run
    assert metrics["test_balanced"]["f1"] > 0.55
    words = {token.lower() for d in sample.train for s in d.sentences for token in s.tokens}
    assert set(eventjax.load(workdir).doc2vec.words) == words


def test_another_process_repeats_the_run(run, tmp_path):
    command = [
        sys.executable,
        "-m",
        "eventjax.main",
        "--config=causal_logreg",
        "--workdir",
        tmp_path,
    ]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    for name in "metrics.json", "model/weights.npz", "model/doc2vec.npz":
        assert (tmp_path / name).read_bytes() == (run[0] / name).read_bytes()


def test_the_same_run_again_loads_its_model(run, monkeypatch):
    monkeypatch.setattr(PairLogregRecipe, "solve", None)
    assert eventjax.train("causal_logreg", run[0]) == run[1]


def test_it_finds_causes_in_raw_text_and_links_no_other_words(run):
    (document,) = eventjax.load(run[0]).predict("Heavy rain caused floods in the valley.")
    assert [(r.head.end, r.tail.end) for r in document.sentences[0].relations] == [(2, 4)]
    assert run[1]["test_end_to_end"]["precision"] > 0.5


def test_direction_on_given_pairs_and_on_candidates(tmp_path):
    pairs = {
        "caused": Relation(FIRST, LAST, "Cause-Effect"),
        "from": Relation(LAST, FIRST, "Cause-Effect"),
        "and": Relation(FIRST, LAST, "Other"),
    }
    words = "rain", "fire", "wind", "smoke"
    train = [document(f"{a} {cue} {b}", pairs[cue]) for cue in pairs for a in words for b in words]
    fit(train, tmp_path)
    model = eventjax.load(tmp_path)
    given = model.predict([document(f"hail {cue} ice", pairs["and"]) for cue in pairs])
    assert [replace(d.sentences[0].relations[0], score=None) for d in given] == [*pairs.values()]

    found = model.predict(["hail from ice", "hail and ice", "hail"])
    assert [[r.head for r in d.sentences[0].relations] for d in found] == [[LAST], [], []]


@pytest.mark.parametrize(("weight", "label"), [(0.1, "Other"), (1.0, "Cause-Effect")])
def test_a_light_pair_counts_for_less(tmp_path, weight, label):
    causal = document("rain and floods", Relation(FIRST, LAST, "Cause-Effect", weight=weight))
    other = document("rain and floods", Relation(FIRST, LAST, "Other"))
    model = fit([causal] * 30 + [other] * 10, tmp_path, class_weights=0.0)
    [relation] = model.predict([other])[0].sentences[0].relations
    share = 30 * weight / (30 * weight + 10)
    assert (relation.label, relation.score) == (
        label,
        pytest.approx(max(share, 1 - share), abs=0.01),
    )


def test_mistakes(tmp_path):
    causal = [document("rain caused floods", Relation(FIRST, LAST, "Cause-Effect"))]
    with pytest.raises(UserError, match="is Cause-Effect, in one direction"):
        fit(causal, tmp_path)
    with pytest.raises(UserError, match="doc2vec is 0"):
        fit(causal, tmp_path, doc2vec=0)
