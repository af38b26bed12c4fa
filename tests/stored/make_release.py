"""How release_0.2.0.tar.xz was made: `python make_release.py FOLDER`, in a checkout of 0.2.0.

It uses that release's private names, so it runs nowhere else. Each workdir gets:

- command.json: the config's name and the fields that were set;
- given.jsonl and raw.jsonl: its predictions for some test documents, and for their tokens alone;
- gradient.npz, for a network: the summed loss on two dev documents, and its gradient.
"""

import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import jax
import numpy as np
from eventjax.features.packing import Layout, Shapes
from flax.traverse_util import flatten_dict

import eventjax
from eventjax.corpora.splits import load_splits
from eventjax.document import Frame, Sentence, map_sentences, sentences_of
from tests.encoder_fixture import write_encoder

QUICK = {"hidden": 8, "epochs": 4, "learning_rate": 0.03, "batch_tokens": 400, "averaging": 0.5}
WORDS = QUICK | {"word_size": 8, "min_count": 6}
ROLES = WORDS | {"layers": 2, "warmup_steps": 0, "predicate_epochs": 0}
VECTORS = {"vectors": "vectors.txt"}
RUNS = {
    "roles": ("db_lstm8", ROLES | {"characters": 4, "predicate_epochs": 3}),
    "paper": ("db_lstm8:paper", ROLES | {"peepholes": True, "word_path": 4}),
    "highway": ("highway_lstm8", ROLES | VECTORS),
    "arguments": ("event_roles", ROLES | {"data": "events", "predicate_epochs": 2}),
    "vectors": ("bilstm_crf", QUICK | VECTORS | {"characters": 4, "word_path": 8}),
    "encoder": ("bigru5", QUICK | {"encoder": "bert", "layers": 2, "class_weights": 0.5}),
    "deeb": ("deeb_rnn", WORDS | {"characters": 4, "sentence_hidden": 4, "entities": True}),
    "window": ("cnn_bilstm", QUICK | {"word_size": 4, "characters": 4, "filters": 4}),
    "marked_pair": ("relations", WORDS),
    "three_part": ("causal_lstm", WORDS),
    "doc2vec": ("causal_lstm", QUICK | {"doc2vec": 8}),
    "logreg": ("causal_logreg", {"doc2vec": 8, "negatives": 0.0}),
    "types": ("doc_types", {"word_size": 4, "folds": 2}),
    "rounds": ("causal_bootstrap", WORDS | {"rounds": 1, "selection": "believed"}),
}
SWEEP = {
    "config": "bilstm_crf",
    "overrides": [f"--config.{k}={v}" for k, v in (WORDS | {"word_path": 0, "epochs": 2}).items()],
    "grid": {"characters": [0, 4]},
}


def write_inputs(sample):
    words = sorted({token.lower() for s in sentences_of(sample.train) for token in s.tokens})
    table = np.random.default_rng(0).normal(size=(len(words), 6)).round(2)
    lines = (f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, table, strict=True))
    Path("vectors.txt").write_text("".join(lines))
    write_encoder(Path("bert"))

    def as_events(sentence):
        roles = {frame.predicate: frame.arguments for frame in sentence.frames}
        starts = sorted({trigger.start for trigger in sentence.triggers})
        return replace(sentence, frames=[Frame(i, roles.get(i, [])) for i in starts])

    Path("events").mkdir()
    for name in "train", "dev":
        eventjax.write(map_sentences(getattr(sample, name), as_events), f"events/{name}.jsonl")


def write_gradient(model, documents, path):
    examples = model.encode(model.gold(documents))
    (plan,) = examples.plans(Shapes(4000, time=100))
    batch = jax.device_put(examples.batch(Layout(plan, examples.lengths)))

    def total(params):
        return model.network.apply({"params": params}, batch, method="loss").total

    loss, gradient = jax.jit(jax.value_and_grad(total))(jax.device_get(model.weights))
    np.savez(path, loss=loss, **flatten_dict(gradient, sep="/"))


def main():
    os.chdir(sys.argv[1])
    sample = load_splits("sample", 0)
    write_inputs(sample)
    given = sample.test[:4]
    raw = map_sentences(given, lambda s: Sentence(s.tokens, entities=s.entities))
    for name, (config, fields) in RUNS.items():
        eventjax.train({**eventjax.load_config(config), **fields}, name)
        Path(name, "command.json").write_text(json.dumps({"config": config, "fields": fields}))
        model = eventjax.load(name)
        eventjax.write(model.predict(given), f"{name}/given.jsonl")
        if model.layer != "frames" or model.proposes:
            eventjax.write(model.predict(raw), f"{name}/raw.jsonl")
        if hasattr(model, "network"):
            write_gradient(model, sample.dev[:2], f"{name}/gradient.npz")
    table = eventjax.sweep(workdir="sweep", **SWEEP)
    Path("sweep/command.json").write_text(json.dumps(SWEEP))
    Path("sweep/table.json").write_text(json.dumps(table))
    for pattern in "*.html", "*.png", "*.csv", ".lock", "classification_report.txt":
        for path in Path().rglob(pattern):
            path.unlink()
    for path in list(Path().rglob("tensorboard")):
        shutil.rmtree(path)


if __name__ == "__main__":
    main()
