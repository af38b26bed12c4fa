"""One yes-or-no classifier for each label: fitted by scikit-learn, kept and run as plain arrays."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_matrix, issparse

Features: TypeAlias = np.ndarray | csr_matrix  # [documents, features]

SVM, LOGISTIC, TREE = "SVM", "logistic regression", "decision tree"
KEYWORDS = 500  # terms kept for a label
CERTAIN = 20.0  # the margin of a label that every training document has, or none


class Linear(NamedTuple):
    weights: np.ndarray  # [features, labels]
    biases: np.ndarray  # [labels]

    def scores(self, features: Features) -> np.ndarray:
        """[documents, labels], between 0 and 1: the logistic function of the margin."""
        return 0.5 + 0.5 * np.tanh((features @ self.weights + self.biases) / 2)


class Trees(NamedTuple):
    """The nodes of every label's tree, end to end."""

    roots: np.ndarray  # [labels]
    children: np.ndarray  # [nodes, 2], at or below the cut and above it; a leaf's are itself
    columns: np.ndarray  # [nodes], the feature that is tested
    cuts: np.ndarray  # [nodes]
    shares: np.ndarray  # [nodes], of yes among the training documents that reached it

    def scores(self, features: Features) -> np.ndarray:
        tested = _dense(features[:, self.columns])  # [documents, nodes]
        above = (tested > self.cuts).astype(int)
        nodes = np.tile(self.roots, (len(above), 1))  # [documents, labels]
        while True:
            following = self.children[nodes, np.take_along_axis(above, nodes, axis=1)]
            if (following == nodes).all():
                return self.shares[nodes]
            nodes = following


class Estimator(NamedTuple):
    kind: str
    capacity: float  # C, or a tree's depth
    keywords: bool = False  # whether each label first picks and weighs its own terms

    def __str__(self) -> str:
        name = "depth" if self.kind == TREE else "C"
        return f"{name} {self.capacity:g}{', keywords' if self.keywords else ''}"

    def fit(self, features: Features, truth: np.ndarray, seed: int) -> Linear | Trees:
        """`truth` is boolean, [documents, labels]."""
        if self.kind == TREE:
            return _join([self._sklearn(seed).fit(features, yes) for yes in truth.T])
        weights = np.zeros((features.shape[1], truth.shape[1]), np.float32)
        biases = np.where(truth[0], CERTAIN, -CERTAIN)
        for label, yes in enumerate(truth.T):
            if yes.all() or not yes.any():
                continue
            if self.keywords:
                kept, scales = _keywords(features, yes)
                fitted = self._sklearn(seed).fit(_dense(features[:, kept]) * scales, yes)
                weights[kept, label] = fitted.coef_[0] * scales
            else:
                fitted = self._sklearn(seed).fit(features, yes)
                weights[:, label] = fitted.coef_[0]
            biases[label] = fitted.intercept_[0]
        return Linear(weights, biases)

    def _sklearn(self, seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC
        from sklearn.tree import DecisionTreeClassifier

        if self.kind == TREE:
            return DecisionTreeClassifier(max_depth=int(self.capacity), random_state=seed)
        linear = {"C": self.capacity, "class_weight": "balanced", "dual": True, "tol": 1e-2}
        if self.kind == SVM:
            return LinearSVC(**linear, random_state=seed)
        return LogisticRegression(**linear, solver="liblinear", random_state=seed)


def estimators(features: Features) -> dict[str, list[Estimator]]:
    """The settings to try for each kind of classifier."""
    choices = (False, True) if issparse(features) else (False,)
    return {
        SVM: [Estimator(SVM, c, keywords) for keywords in choices for c in (0.1, 1, 10)],
        LOGISTIC: [Estimator(LOGISTIC, c, keywords) for keywords in choices for c in (1, 10, 100)],
        TREE: [Estimator(TREE, depth) for depth in (2, 8)],
    }


def _keywords(features: csr_matrix, yes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The terms that most speak for a label, and their log-count ratios (Wang & Manning 2012).

    With a handful of documents, a label is otherwise learnt from all that they happen to share.
    """
    inside, outside = (side @ features / side.sum() for side in (yes, ~yes))  # [terms]
    smoothing = 0.05 * features.data.mean()
    ratios = np.log((inside + smoothing) / (outside + smoothing)).clip(min=0)
    kept = np.argsort(-ratios * np.sqrt(inside), kind="stable")[:KEYWORDS]
    # Unit length for the label's own documents makes the margins of all labels comparable.
    length = np.linalg.norm(_dense(features[yes][:, kept]) * ratios[kept], axis=1).mean()
    return kept, ratios[kept] / (length or 1)


def _join(fitted: list[Any]) -> Trees:
    roots = np.cumsum([0, *(each.tree_.node_count for each in fitted)])[:-1]
    parts = []
    for root, each in zip(roots, fitted, strict=True):
        tree = each.tree_
        children = np.stack([tree.children_left, tree.children_right], axis=1)
        children = np.where(children < 0, np.arange(tree.node_count)[:, None], children)
        shares = tree.value[:, 0] @ each.classes_
        parts.append((root + children, tree.feature.clip(min=0), tree.threshold, shares))
    return Trees(roots, *map(np.concatenate, zip(*parts, strict=True)))


def _dense(features: Features) -> np.ndarray:
    return features if isinstance(features, np.ndarray) else features.toarray()
