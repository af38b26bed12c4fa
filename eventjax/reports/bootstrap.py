"""The plot of bootstrapping's scores, round by round."""

from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from eventjax.reports.drawing import BLUE, INK, MUTED, ORANGE, render, whole_ticks
from eventjax.workdir import read_json

_PANELS = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
_COLOURS = (BLUE, ORANGE, INK, MUTED)


def plot_rounds(workdirs: Mapping[str, str | Path]) -> bytes:
    """A PNG of the rounds of one or several runs, such as {"LSTM": ..., "logistic": ...}."""
    runs = {name: read_json(Path(workdir, "rounds.json")) for name, workdir in workdirs.items()}
    return render(_draw, runs)


def _draw(figure: Figure, runs: dict[str, Any]) -> None:
    figure.set_size_inches(12, 3.2)
    margins = {"left": 0.04, "right": 0.99, "bottom": 0.25, "top": 0.9, "wspace": 0.28}
    *panels, counts = figure.subplots(1, len(_PANELS) + 1, sharex=True, gridspec_kw=margins)
    for (name, run), colour in zip(runs.items(), cycle(_COLOURS)):
        rounds = run["rounds"]
        for axes, key in zip(panels, _PANELS, strict=True):
            for split, style in ("dev", "o:"), ("test", "o-"):
                if values := [100 * row[split][key] for row in rounds if split in row]:
                    label = f"{name} {split}".strip()
                    axes.plot(values, style, color=colour, markersize=3, label=label)
        ring = {"color": colour, "markersize": 9, "fillstyle": "none"}
        best = run["kept"], 100 * rounds[run["kept"]]["dev"]["f1"]
        panels[-1].plot(*best, "o", label=f"{name} kept".strip(), **ring)
        counts.plot([row["added_positives"] for row in rounds], "o-", color=colour, markersize=3)
    titles = [*(f"{title} (%)" for title in _PANELS.values()), "Added positives"]
    for axes, title in zip([*panels, counts], titles, strict=True):
        axes.set(title=title, xlabel="round")
        axes.xaxis.set_major_locator(whole_ticks())
        axes.grid(axis="y")
    counts.yaxis.set_major_locator(whole_ticks(5))
    figure.legend(*panels[-1].get_legend_handles_labels(), loc="lower center", ncols=3 * len(runs))
