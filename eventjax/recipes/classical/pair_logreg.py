"""A pair's relation and direction, by logistic regression on Doc2Vec vectors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from eventjax import workdir as workdirs
from eventjax.components import Amount, Config
from eventjax.corpora.splits import Splits
from eventjax.document import Document, map_sentences, sentences_of
from eventjax.errors import UserError
from eventjax.features.arrays import load_arrays, save_arrays, unit_length
from eventjax.features.doc2vec import Doc2Vec
from eventjax.model.predictor import Predictor, Stage
from eventjax.recipes.classical.recipe import ClassicalRecipe
from eventjax.tasks.ends import layers_of_ends
from eventjax.tasks.relations import ThreePartRelations
from eventjax.tasks.task import Example
from eventjax.training.recipe import Outcome

C = 0.3  # the inverse of the penalty on the weights
EMPHASIS = np.array([1, 1, 2, 1], np.float32)  # the words between a pair say most about it
BATCH = 4096  # pairs encoded at a time, since raw text has very many


@dataclass(frozen=True)
class PairLogreg(Predictor):
    config: Config
    task: ThreePartRelations  # with no doc2vec of its own, so that its examples keep their tokens
    doc2vec: Doc2Vec
    weights: np.ndarray  # [features, classes]
    biases: np.ndarray  # [classes]
    finder: Any = None  # a network that finds the ends of pairs

    def stages(self) -> list[Stage]:
        return [*(self.finder.stages() if self.finder else ()), Stage(self.task, self._label)]

    def _label(self, documents: list[Document]) -> list[Document]:
        groups = [self.task.examples(sentence) for sentence in sentences_of(documents)]
        pairs, found, counts = [pair for group in groups for pair in group], [], map(len, groups)
        for batch, features in _encode(pairs, self.task, self.doc2vec):
            chances = softmax(features @ self.weights + self.biases, axis=1)
            found += self.task.decode(
                batch, {"classes": chances.argmax(1), "scores": chances.max(1)}
            )
        rest = iter(found)
        return map_sentences(
            documents, lambda s: self.task.annotate(s, [*islice(rest, next(counts))])
        )

    def write(self, folder: Path) -> None:
        self.doc2vec.save(folder)
        save_arrays(folder / workdirs.WEIGHTS, {"weights": self.weights, "biases": self.biases})
        fields: dict[str, Any] = {
            "settings": self.config.resolved,
            "classes": list(self.task.labels),
        }
        fields |= {"end_layers": self.task.end_layers, "finder": self.finder and "ends"}
        if self.finder:
            self.finder.write(folder / "ends")
        workdirs.write_record(folder / workdirs.MANIFEST, **fields)

    @classmethod
    def read(cls, folder: Path, config: Config, manifest: dict[str, Any]) -> Self:
        task = replace(PairLogregRecipe(config).task, labels=dict.fromkeys(manifest["classes"], 0))
        task, arrays = (
            replace(task, end_layers=manifest.get("end_layers")),
            load_arrays(folder / workdirs.WEIGHTS),
        )
        finder = None
        if manifest.get("finder"):
            from eventjax.model.model import Model  # JAX, which only a finder needs

            finder = Model.read_finder(folder / "ends")
        return cls(config, task, Doc2Vec.load(folder), **arrays, finder=finder)


class PairLogregRecipe(ClassicalRecipe):
    kind = PairLogreg

    def __init__(self, config: Config) -> None:
        self.task = replace(config.build(ThreePartRelations), doc2vec=0)
        self.class_weights = config.setting("class_weights", 0.0, Amount)
        super().__init__(config, self.task)
        if not config["doc2vec"]:
            raise UserError("doc2vec is 0, but pair_logreg reads nothing else. Set it to 100.")

    def solve(self, train: list[Document], splits: Splits, workdir: Path) -> Outcome:
        from sklearn.linear_model import LogisticRegression

        from eventjax.training.fit import fit_finder  # JAX, which --help must not wait for

        task = replace(self.task, end_layers=layers_of_ends(train))
        sentences = list(sentences_of(task.augment(train)))
        pairs = [pair for sentence in sentences for pair in self.task.examples(sentence)]
        classes, truth = np.unique([pair.gold[0] for pair in pairs], return_inverse=True)
        if len(classes) < 2:
            raise UserError(
                f"Every training pair is {classes[0][:-2]}, in one direction. "
                "Add pairs labelled Other, or set negatives to 1 to draw some."
            )
        doc2vec = Doc2Vec.fit([s.tokens for s in sentences], self.config["doc2vec"], self.task.seed)
        trust = np.array([pair.gold[1] for pair in pairs])
        counts = np.maximum(np.bincount(truth, trust), 1)
        importance = trust * (counts.max() / counts)[truth] ** self.class_weights
        features = np.concatenate([x for _, x in _encode(pairs, self.task, doc2vec)])
        fitted = LogisticRegression(C=C, max_iter=300).fit(features, truth, importance)
        weights, biases = fitted.coef_, fitted.intercept_
        if len(classes) == 2:  # scikit-learn then leaves out the first class, whose logit is zero
            weights, biases = np.insert(weights, 0, 0, axis=0), np.insert(biases, 0, 0)
        task = replace(task, labels=dict.fromkeys(classes.tolist(), 0))
        found = fit_finder(self.config, {task.name: task}, splits, workdir)
        return Outcome(
            PairLogreg(self.config, task, doc2vec, weights.T, biases, found and found.model)
        )


def _encode(
    pairs: list[Example], task: ThreePartRelations, doc2vec: Doc2Vec
) -> Iterator[tuple[list[Example], np.ndarray]]:
    """Batches of [pairs, 4 * size]: the sentence, and the words left of, between and right."""
    for first in range(0, len(pairs), BATCH):
        batch, texts = pairs[first : first + BATCH], []
        for pair in batch:
            parts = task.parts(pair)
            whole = parts[0][0], parts[-1][1]
            texts += [pair.sentence.tokens[start:end] for start, end in (whole, *parts)]
        vectors = unit_length(doc2vec.infer(texts)).reshape(len(batch), len(EMPHASIS), -1)
        yield batch, (vectors * EMPHASIS[:, None]).reshape(len(batch), -1)
