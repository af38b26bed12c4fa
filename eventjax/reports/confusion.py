"""The confusion matrix. A tagger's is of spans: over tokens, O would drown everything else."""

from collections import Counter

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from eventjax.reports.drawing import INK, MUTED
from eventjax.reports.quoting import shorten
from eventjax.reports.wording import Wording

MAX_LABELS = 25


def draw_confusion(figure: Figure, counts: Counter, labels: list[str], wording: Wording) -> None:
    """`counts` is from `mistakes.confusions`; `labels` has the most frequent first."""
    shown = [*labels[:MAX_LABELS], None]
    names = [*axis_names(labels[:MAX_LABELS]), wording.nothing]
    cells = np.array([[counts[gold, predicted] for predicted in shown] for gold in shown])
    totals = [sum(n for (gold, _), n in counts.items() if gold == label) for label in shown]
    shares = cells / np.maximum(totals, 1)[:, None]

    # Sizes in inches, set by hand: a layout engine would draw all the text twice.
    side = min(max(3.6, 0.6 * len(shown)), 8.4)
    margin = 0.55 + 0.085 * max(map(len, names))
    width, height = margin + side + 0.3, margin * 0.8 + side + 0.4
    figure.set_size_inches(width, height)
    axes = figure.add_axes((margin / width, margin * 0.8 / height, side / width, side / height))
    figure.supxlabel("predicted", color=MUTED, size=9, x=(margin + side / 2) / width)
    figure.supylabel("gold", color=MUTED, size=9, x=0.05 / width, y=1 - (0.4 + side / 2) / height)

    # The root keeps a confusion of a few percent visible.
    axes.pcolormesh(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=1)
    style = {"ha": "center", "va": "center", "size": 9 if len(shown) < 15 else 7}
    for row, column in np.argwhere(cells):
        colour = "white" if shares[row, column] > 0.35 else INK
        axes.text(column + 0.5, row + 0.5, str(cells[row, column]), style, color=colour)
    middles = np.arange(len(shown)) + 0.5
    axes.set_xticks(middles, names, rotation=45, ha="right", rotation_mode="anchor", color=INK)
    axes.set_yticks(middles, names, color=INK)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    capped = f" (the {MAX_LABELS} most frequent of {len(labels)})" * (len(labels) > MAX_LABELS)
    axes.set_title(wording.matrix + capped)


def axis_names(labels: list[str]) -> list[str]:
    """A label that the font would draw as empty boxes goes by its number in the page's table."""
    glyphs = get_font(findfont(FontProperties())).get_charmap()
    return [
        shorten(label, 30) if all(ord(letter) in glyphs for letter in label) else f"label {number}"
        for number, label in enumerate(labels, 1)
    ]
