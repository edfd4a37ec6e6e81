"""A plotly figure in a page, and its scripts on those pages alone."""

import json
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective


def figure_node(figure: Any, alt: str) -> nodes.Element:
    # With no "<" left, no label can close the script element.
    spec = json.dumps(figure, separators=(",", ":")).replace("<", r"\u003c")
    height = figure["layout"].get("height", 450)
    html = (
        f'<div class="plot" role="figure" aria-label="{escape(alt)}" '
        f'style="min-height:{height}px">'
        f'<script type="application/json">{spec}</script></div>'
    )
    return nodes.raw("", html, format="html")


class SavedFigure(SphinxDirective):
    """`plot FILE`: a figure saved as JSON, with its text alternative as the content."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        _, path = self.env.relfn2path(self.arguments[0])
        return [
            figure_node(json.loads(Path(path).read_bytes()), " ".join(self.content))
        ]


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if '<div class="plot"' in context.get("body", ""):
        for script in ("plotly.min.js", "figures.js"):
            app.add_js_file(script, defer="defer")


def setup(app: Sphinx) -> None:
    app.add_directive("plot", SavedFigure)
    app.connect("html-page-context", add_scripts)
