"""Figures of examples and results."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

_PANEL_INCHES = 2.2


@dataclass
class Panel:
    title: str
    image: Any
    """(row, column) with NaN for no value, or (row, column, 3) from 0 to 1."""
    limits: tuple[float, float] | None = None
    colours: str = "viridis"
    unit: str = ""
    """Given a unit, the panel's column gets a colour bar."""


def grid(rows: list[list[Panel]]) -> Figure:
    """One example in each row, under the first row's titles. `figure.axes` begins with the panels, row by row."""
    height, width = rows[0][0].image.shape[:2]
    size = _PANEL_INCHES * len(rows[0]), _PANEL_INCHES * len(rows) * height / width + 0.8
    figure = Figure(size, dpi=100, layout="constrained")
    places = figure.subplots(len(rows), len(rows[0]), squeeze=False)
    for row, column in np.ndindex(places.shape):
        panel, axes = rows[row][column], places[row, column]
        low, high = panel.limits or (None, None)
        colours = colormaps[panel.colours].with_extremes(bad="black")
        shown = axes.imshow(np.asarray(panel.image), colours, vmin=low, vmax=high, interpolation="nearest")
        axes.set_axis_off()
        if row == 0:
            axes.set_title(panel.title, fontsize=9)
        if row == len(rows) - 1 and panel.unit:
            bar = figure.colorbar(shown, axes.inset_axes((0.05, -0.1, 0.9, 0.05)), orientation="horizontal")
            bar.set_label(panel.unit, fontsize=8)
            bar.ax.tick_params(labelsize=8)
    return figure


def spread(count: int, shown: int = 4) -> list[int]:
    """Evenly spaced samples to show, so that none is chosen for its looks."""
    return sorted({count * index // shown for index in range(shown)})
