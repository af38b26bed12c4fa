"""Scores on standard output."""

import json

from eventjax.reports.quoting import visible
from eventjax.scoring.counts import Score

_COLUMNS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "undirected_f1": "undirected F1",
    "support": "support",
}
_OVERALL = {
    "f1": "F1",
    "sentence_f1": "sentence F1",
    "span_f1": "span F1",
    "seqeval_f1": "seqeval F1",
    "macro_f1": "macro F1",
    "accuracy": "accuracy",
    "calibration_error": "calibration error",
}
_EVENTS = {
    "trigger_identification": "triggers identified",
    "trigger_classification": "triggers classified",
    "argument_identification": "arguments identified",
    "argument_classification": "arguments classified",
    "argument_identification_attached": "arguments identified, on their trigger",
    "argument_classification_attached": "arguments classified, on their trigger",
}


def print_scores(scores: dict[str, Score], as_json: bool) -> None:
    """Prints a table for each layer, in percent, or one JSON object, from 0 to 1."""
    if as_json:
        print(json.dumps(scores, indent=2, ensure_ascii=False))
    else:
        print("\n".join(_shown(title, score) for title, score in scores.items()))


def print_metrics(metrics: dict[str, Score], layer: str) -> None:
    """Prints a run's score on test, or else on dev, with what qualifies it."""
    split = "test" if "test" in metrics else "dev"
    scores = {layer: metrics[split]} if "per_label" in metrics[split] else metrics[split]
    print_scores({f"{name}, {split}": score for name, score in scores.items()}, as_json=False)
    if alone := metrics.get(f"{split}_end_to_end"):
        if "predicates" in alone:
            beside = f"predicate F1 {_cell(alone['predicates'], 'f1')}"
        else:
            beside = "(raw text; the figures above are on given pairs)"
        print(f" From tokens alone: F1 {_cell(alone, 'f1')}   {beside}")
    for line in overlap_lines(metrics.get("overlap", {})):
        print(f" {line}")


def overlap_lines(overlap: dict[str, dict[str, int]]) -> list[str]:
    lines = []
    for splits, counts in overlap.items():
        scored, seen = splits.split(" in ")
        lines.append(
            f"Overlap: {counts['sentences']:,} of the {counts['of']:,} {scored} sentences are also "
            f"in {seen}, which flatters the {scored} score."
        )
    return lines


def _shown(title: str, score: Score) -> str:
    if "per_label" not in score:
        return _table(title, {name: score[key] for key, name in _EVENTS.items()}) + _summary(score)
    text = _table(title, score["per_label"], score) + _summary(score)
    return f"{text}\n{_table('attributes', score['attributes'])}" if "attributes" in score else text


def _table(title: str, rows: dict[str, Score], total: Score | None = None) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE, show_edge=False, show_footer=bool(total))
    table.add_column(Text(title), "all (micro)")
    keys = [key for key in _COLUMNS if key in (total or next(iter(rows.values())))]
    for key in keys:
        table.add_column(_COLUMNS[key], _cell(total, key) if total else "", justify="right")
    for label, row in rows.items():
        # As Text, "[red]" is a label and not markup.
        table.add_row(Text(visible(label)), *(_cell(row, key) for key in keys))
    console = Console(width=1000)  # never cut a label or a figure short
    with console.capture() as capture:
        console.print(table)
    return capture.get()


def _cell(row: Score, key: str) -> str:
    return str(row[key]) if key == "support" else f"{100 * row[key]:.2f}"


def _summary(score: Score) -> str:
    lines = [_figures(score, _OVERALL)]
    predicates = score.get("predicates")
    if predicates:
        lines.append(f"Predicates: {_figures(predicates, _COLUMNS)}")
    if spurious := score.get("spurious_predicates"):
        lines.append(
            f"Predicates not in the gold: {spurious}. Their arguments count as wrong"
            + (
                ", and those of a missed one as unfound."
                if predicates
                else "; srl-eval.pl would skip them."
            )
        )
    if elsewhere := score.get("arguments_elsewhere"):
        lines.append(f"Arguments outside their trigger's sentence, not scored: {elsewhere:,}.")
    return "\n" + "".join(f" {line}\n" for line in lines if line)


def _figures(score: Score, names: dict[str, str]) -> str:
    return "   ".join(f"{name} {_cell(score, key)}" for key, name in names.items() if key in score)
