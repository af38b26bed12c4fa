"""Learning curves."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from eventjax.reports.drawing import BLUE, MUTED, ORANGE, whole_ticks
from eventjax.reports.wording import Wording

_PANELS = {"loss": ("Loss", 1), "f1": ("F1 (%)", 100), "accuracy": ("{} accuracy (%)", 100)}


def draw_curves(
    figure: Figure, history: list[dict], best_epoch: int, caption: str, wording: Wording
) -> None:
    """A panel for each figure that the history holds."""
    figure.set_size_inches(10.5, 3.3)
    figure.text(0.5, 0.03, caption, ha="center", color=MUTED)
    keys = [key for key in _PANELS if any(_points(history, s, key) for s in ("train", "dev"))]
    if not keys:
        figure.text(0.5, 0.5, "No epoch was recorded.", ha="center")
        return
    margins = {"left": 0.05, "right": 0.99, "bottom": 0.22, "top": 0.9}
    [row] = figure.subplots(1, len(keys), squeeze=False, gridspec_kw=margins)
    for axes, key in zip(row, keys, strict=True):
        _draw_panel(axes, history, key, wording)
        axes.axvline(best_epoch, color=MUTED, linestyle=":", linewidth=1)


def _draw_panel(axes: Axes, history: list[dict], key: str, wording: Wording) -> None:
    title, scale = _PANELS[key]
    lines = {
        "train": (_points(history, "train", key), ORANGE, "o-"),
        "dev": (_points(history, "dev", key), BLUE, "o-"),
    }
    if key == "f1" and (selected := _points(history, "dev", "selected")) != lines["dev"][0]:
        lines["dev, selecting metric"] = (selected, BLUE, "x--")
    for name, (points, colour, style) in lines.items():
        if points:
            values = [scale * value for value in points.values()]
            axes.plot(list(points), values, style, color=colour, markersize=3, label=name)
    axes.set(title=title.format(wording.decision.capitalize()), xlabel="epoch")
    axes.xaxis.set_major_locator(whole_ticks())
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
    axes.legend(loc="upper right" if key == "loss" else "lower right")


def _points(history: list[dict], split: str, key: str) -> dict[int, float]:
    values = {row["epoch"]: row.get(split, {}).get(key) for row in history}
    return {epoch: value for epoch, value in values.items() if value is not None}
