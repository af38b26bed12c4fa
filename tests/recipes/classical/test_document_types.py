import shutil
from dataclasses import replace

import pytest

import eventjax
from eventjax.config import resolve
from eventjax.errors import UserError
from eventjax.recipes.classical.document_types import DocumentTypesRecipe


@pytest.fixture(scope="module")
def config():
    config = eventjax.load_config("doc_types")
    config.update(word_size=16, folds=3)
    return config


@pytest.fixture(scope="module")
def run(config, tmp_path_factory):
    workdir = tmp_path_factory.mktemp("types")
    return workdir, eventjax.train(config, workdir)


def test_it_learns_and_can_be_moved(run, tmp_path):
    workdir, metrics = run
    assert metrics["test"]["f1"] > 0.8
    model = eventjax.load(shutil.copytree(workdir, tmp_path / "moved"))
    texts = ["Floods and an earthquake destroyed homes.", "The firm cut jobs after the merger."]
    assert [document.labels for document in model.predict(texts)] == [["DISASTER"], ["BUSINESS"]]
    assert model.predict([]) == []
    assert "Always no" in (workdir / "report.html").read_text()


@pytest.mark.filterwarnings("error")
def test_the_same_run_again_but_no_other(run, config):
    workdir, metrics = run
    assert eventjax.train(config, workdir) == metrics
    with pytest.raises(UserError, match="folds=3, not 4"):
        eventjax.train(config.to_dict() | {"folds": 4}, workdir)


def test_test_is_reported_but_chooses_nothing(run, config, sample, tmp_path):
    wrong = [replace(document, labels=["SPORT"]) for document in sample.test]
    outcome = DocumentTypesRecipe(resolve(config)).fit(replace(sample, test=wrong), tmp_path)
    assert eventjax.load(tmp_path).label(wrong) == eventjax.load(run[0]).label(wrong)

    *rows, always_no = outcome.details["classifiers"]
    assert len(rows) == 9
    assert [row for row in rows if row["chosen"]] == [
        max(rows, key=lambda r: r["cross_validation"])
    ]
    assert always_no["scores"]["test"]["accuracy"] == 4 / 5
    assert always_no["scores"]["train"]["f1"] == 0


@pytest.mark.filterwarnings("ignore:Liblinear failed to converge")
def test_every_candidate_is_the_same_once_loaded(config, sample, tmp_path):
    for candidate, _ in DocumentTypesRecipe(resolve(config))._candidates(sample.train):
        candidate.save(tmp_path)
        loaded = eventjax.load(tmp_path)
        assert loaded.label(sample.test) == candidate.label(sample.test)
        assert loaded.label([]) == []
        assert len(loaded.predict("")) == 1
