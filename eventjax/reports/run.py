"""The files that end a training run: a classification report, pictures and one page."""

from dataclasses import dataclass, field
from pathlib import Path

from eventjax.document import Document
from eventjax.reports import attention
from eventjax.reports.classification import classification_report
from eventjax.reports.confusion import draw_confusion
from eventjax.reports.curves import draw_curves
from eventjax.reports.drawing import render
from eventjax.reports.examples import commonest_words, sample_examples
from eventjax.reports.findings import examine
from eventjax.reports.reliability import draw_reliability
from eventjax.reports.tables import overlap_lines
from eventjax.reports.templating import template
from eventjax.reports.wording import WORDING
from eventjax.scoring.tagged import seqeval_report

_METRICS = {
    "f1": "micro F1",
    "macro_f1": "macro F1",
    "seqeval_micro": "seqeval's micro F1 (default mode)",
    "seqeval_macro": "seqeval's macro F1 (default mode)",
    "seqeval_strict_micro": "seqeval's micro F1 (strict mode, IOB2)",
    "seqeval_strict_macro": "seqeval's macro F1 (strict mode, IOB2)",
}
_METRICS_OF_LAYERS = {
    ("f1", "triggers"): "micro F1 over spans",
    ("f1", "frames"): "the CoNLL-2005 F1",
    ("macro_f1", "relations"): "SemEval's macro F1",
}


@dataclass
class Run:
    """`details` holds the sections of one kind of model:

    attention: for each dev document, (document, [(beta, [alpha of each token]) of each sentence])
    classifiers: {"name", "setting", "chosen", "cross_validation", "scores": {split: score}} each
    end_to_end: the score from tokens alone; for frames, under "predicates", that of finding them
    overlap: what `count_overlap` found
    temperature: what was fitted on dev to calibrate the scores
    sections: {"title", "text", "png": bytes or None, "table": a list of dicts or None} each
    """

    title: str
    layer: str
    settings: dict  # the resolved config
    train: list[Document]
    split: str  # the name of `gold`: "test", or "dev" if there is no test
    gold: list[Document]
    predicted: list[Document]
    best_epoch: int  # 0 for a model that has no epochs
    history: list[dict]  # {"epoch": 1, "train": {"loss": ...}, "dev": {"f1": ...}, ...}
    details: dict = field(default_factory=dict)

    @property
    def has_tags(self) -> bool:
        return self.layer in ("triggers", "entities", "frames")

    @property
    def metric(self) -> str:
        name = self.settings["select_by"]
        return _METRICS_OF_LAYERS.get((name, self.layer), _METRICS[name])

    @property
    def selection(self) -> str:
        if not self.best_epoch:
            return ""
        return f"Checkpoint: epoch {self.best_epoch}, the best on dev by {self.metric}."


def write_report(folder: Path, run: Run) -> None:
    """Writes classification_report.txt, confusion_matrix.png, learning_curves.png, report.html.

    There are no curves without a history.
    """
    findings, wording = examine(run.train, run.gold, run.predicted, run.layer), WORDING[run.layer]
    labels, score = findings.labels, findings.model.score
    scored = [label for label in labels if label in score["per_label"]]
    if run.has_tags:
        classification = seqeval_report(findings.pairs, run.layer)
        source = f"seqeval on {run.split}, default mode."
    else:
        classification, source = classification_report(score), f"Scores on {run.split}."
    confusion = render(draw_confusion, findings.confusions, scored, wording)
    pictures = {"confusion_matrix.png": confusion}
    if run.history:
        curves = render(draw_curves, run.history, run.best_epoch, run.selection, wording)
        pictures["learning_curves.png"] = curves
    page = template("report.html").render(
        run=run,
        wording=wording,
        **vars(findings),
        labels=labels,
        scored=scored,
        classification=classification,
        pictures=pictures,
        reliability=findings.calibration and render(draw_reliability, findings.calibration.bins),
        sample_examples=sample_examples,
        commonest_words=commonest_words,
        attention=attention,
        overlap=overlap_lines(run.details.get("overlap", {})),
    )
    footer = f"{source} {run.selection}".rstrip()
    files = pictures | {
        "classification_report.txt": f"{classification}\n{footer}\n".encode(errors="replace"),
        "report.html": page.encode(errors="replace"),  # JSON can hold half a surrogate pair
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
