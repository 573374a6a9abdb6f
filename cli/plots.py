"""Line plots of a sweep, saved as a picture."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..graph.errors import SettingsError
from .terminal import tell

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

FORMATS = (".png", ".svg", ".pdf")
PANELS_ACROSS = 3


def check_plot_path(path: Path) -> None:
    """Lets a command refuse a bad path before its long work."""
    if path.suffix.lower() not in FORMATS:
        raise SettingsError(f"{path}: a plot's name must end in one of {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise SettingsError(f"{path}: there is no folder {path.parent}.")


def plot_sweep(
    rows: pl.DataFrame, x: str, panels: Sequence[str], path: Path, title: str, lines: str | None = None
) -> None:
    """Draws each column of `panels` against `x`, with a line for each value of the column `lines`.

    A row without an `x`, such as a baseline, is a dashed level across the panel.
    """
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check_plot_path(path)
    across = min(len(panels), PANELS_ACROSS)
    down = -(-len(panels) // across)
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure(figsize=(2.5 + 4 * across, 4 * down), layout="constrained")
        figure.suptitle(title)
        for place, y in enumerate(panels, 1):
            _draw_panel(figure.add_subplot(down, across, place), rows, x, y, lines)
        if lines:
            names = [str(name) for name in rows[lines].unique(maintain_order=True)]
            figure.legend(figure.axes[0].lines, names, loc="outside right center", frameon=False)
        figure.savefig(path, dpi=120)
    tell(f"Drew {path}")


def _draw_panel(axes: Axes, rows: pl.DataFrame, x: str, y: str, lines: str | None) -> None:
    from matplotlib.ticker import MaxNLocator

    for place, line in enumerate(rows.partition_by(lines, maintain_order=True) if lines else [rows]):
        points = line.drop_nulls(x).sort(x)
        if points.is_empty():
            axes.axhline(line[y].to_numpy()[0], color=f"C{place}", linestyle="--", linewidth=1)
        else:
            axes.plot(points[x].to_numpy(), points[y].to_numpy(), color=f"C{place}", marker="o", markersize=4)
    if rows[x].dtype.is_integer():
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=x, ylabel=y)
    axes.grid(alpha=0.25)
