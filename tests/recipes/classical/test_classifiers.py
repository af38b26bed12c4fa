import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from eventjax.errors import UserError
from eventjax.recipes.classical.classifiers import LOGISTIC, TREE, Estimator, estimators
from eventjax.recipes.classical.cross_validation import CrossValidation, Decision

X = np.random.default_rng(0).random((80, 6), np.float32)
TRUTH = np.stack([X[:, 0] > X[:, 1], X[:, 2] > 0.7], axis=1)


@pytest.mark.parametrize("form", [np.asarray, csr_matrix])
@pytest.mark.parametrize(
    ("estimator", "theirs"),
    [
        (Estimator(TREE, 3), DecisionTreeClassifier(max_depth=3, random_state=0)),
        (Estimator(LOGISTIC, 1), LogisticRegression(solver="liblinear", class_weight="balanced")),
    ],
)
def test_arrays_score_as_scikit_learn_does(estimator, theirs, form):
    scores = estimator.fit(form(X[:50]), TRUTH[:50], seed=0).scores(form(X[50:]))
    for label in 0, 1:
        expected = theirs.fit(X[:50], TRUTH[:50, label]).predict_proba(X[50:])[:, 1]
        np.testing.assert_allclose(scores[:, label], expected, atol=0.005)


def test_every_estimator_learns_a_keyword_and_labels_that_never_vary():
    features = csr_matrix((X > 0.7).astype(np.float32))
    truth = np.stack([TRUTH[:, 1], np.ones(80, bool), np.zeros(80, bool)], axis=1)
    for choices in estimators(features).values():
        for estimator in choices:
            scores = estimator.fit(features, truth, 0).scores(features)
            assert ((scores > 0.5) == truth).all(), estimator


def test_decisions():
    scores = np.array([[0.6, 0.7], [0.2, 0.1]])
    assert Decision(0.5, False)(scores).tolist() == [[True, True], [False, False]]
    assert Decision(0.65, True)(scores).tolist() == [[False, True], [True, False]]


def test_copies_share_a_fold():
    folds, texts = np.full(30, -1), [[str(number % 10)] for number in range(30)]
    for number, (fit, held) in enumerate(CrossValidation(folds=5).split(texts)):
        assert sorted([*fit, *held]) == list(range(30))
        folds[held] = number
    assert (folds.reshape(3, 10) == folds[:10]).all()
    assert np.bincount(folds).tolist() == [6] * 5
    with pytest.raises(UserError, match=r"folds is 5, but .* is 1\."):
        CrossValidation(folds=5).split([["a"]] * 9)
