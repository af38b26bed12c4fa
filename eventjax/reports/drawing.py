"""What the pictures share: one style, and a way to PNG that needs no display."""

import io
from collections.abc import Callable

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

INK, MUTED, RULE, BLUE, ORANGE = "#1c2430", "#667085", "#e1e5eb", "#2563a8", "#d9730d"
DPI = 120

_STYLE: dict = {
    "text.parse_math": False,  # labels come from the corpus, and may hold "$"
    "text.usetex": False,
    "font.family": "DejaVu Sans",  # matplotlib carries it, so every machine draws the same
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,  # placing titles and measuring text are most of a picture's time
    "grid.color": RULE,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.color": MUTED,
    "ytick.major.size": 0,
}


def whole_ticks(count: int = 6) -> MaxNLocator:
    """For epochs, rounds and counts, even if there is only one."""
    return MaxNLocator(count, integer=True, min_n_ticks=1)


def render(draw: Callable[..., None], *arguments: object) -> bytes:
    """The PNG that `draw(figure, *arguments)` draws."""
    with rc_context(_STYLE):
        figure = Figure()
        draw(figure, *arguments)
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=DPI)
    return png.getvalue()
