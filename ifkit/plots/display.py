"""Put a figure in a notebook, in the form that JupyterLab and the site both draw."""

import json
from html import escape
from typing import Any

import plotly.graph_objects as go
from IPython.display import HTML, display

PLOTLY_MIME = "application/vnd.plotly.v1+json"


def draw(figure: go.Figure, alt: str = "") -> None:
    """Show a figure with no caption, as a widget does."""
    bundle = {PLOTLY_MIME: specification(figure), "text/plain": alt}
    display(bundle, metadata={"alt": alt}, raw=True)


def specification(figure: go.Figure) -> dict[str, Any]:
    """Return what plotly.js draws the figure from."""
    config = {"displayModeBar": False, "responsive": True}
    return json.loads(figure.to_json()) | {"config": config}


def show(figure: go.Figure | str, caption: str, alt: str) -> None:
    """Show a figure or an SVG diagram, with a caption and a text alternative."""
    if isinstance(figure, str):
        display(HTML(f'<div role="img" aria-label="{escape(alt)}">{figure}</div>'))
    else:
        draw(figure, alt)
    style = "font-size:.9em;opacity:.85;margin:.3em 0 .8em"
    display(HTML(f'<p class="plot-caption" style="{style}">{escape(caption)}</p>'))
