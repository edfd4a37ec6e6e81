"""The book's figures: one theme, and small parts that combine."""

from ifkit._base.extras import needs_extra

with needs_extra("data"):
    from ifkit.plots.charts import (
        bars,
        chart,
        degree_lines,
        heatmap,
        intervals,
        line,
        note,
        points,
    )
    from ifkit.plots.compose import panels, slider
    from ifkit.plots.diagrams import (
        modular_diagram,
        network_diagram,
        neuron_diagram,
        unet_diagram,
    )
    from ifkit.plots.display import draw, show
    from ifkit.plots.ends import end_lines, end_points
    from ifkit.plots.pictures import (
        error_picture,
        gallery,
        label_picture,
        overlay,
        picture,
        segmentation,
    )
    from ifkit.plots.theme import AMBER, COLOURS, GREY, PINK, PURPLE, SKY
    from ifkit.plots.triangles import pair_path, pair_points, region, triangle

__all__ = [
    "AMBER",
    "COLOURS",
    "GREY",
    "PINK",
    "PURPLE",
    "SKY",
    "bars",
    "chart",
    "degree_lines",
    "draw",
    "end_lines",
    "end_points",
    "error_picture",
    "gallery",
    "heatmap",
    "intervals",
    "label_picture",
    "line",
    "modular_diagram",
    "network_diagram",
    "neuron_diagram",
    "note",
    "overlay",
    "pair_path",
    "pair_points",
    "panels",
    "picture",
    "points",
    "region",
    "segmentation",
    "show",
    "slider",
    "triangle",
    "unet_diagram",
]
