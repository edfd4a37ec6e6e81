"""Render what MyST-NB would drop or leave dead: figures, widgets, claims."""

from collections.abc import Sequence
from typing import ClassVar

from docutils import nodes
from myst_nb.core.render import (
    WIDGET_STATE_MIMETYPE,
    WIDGET_VIEW_MIMETYPE,
    MimeData,
    NbElementRenderer,
)

from ifbook.claims import claim_node
from ifbook.figures import figure_node
from ifkit.course.claims import CLAIM_MIME
from ifkit.plots.display import PLOTLY_MIME


class OutputRenderer:
    mime_priority_overrides: ClassVar[Sequence[tuple[str, str, int]]] = [
        ("*", PLOTLY_MIME, 1),
        ("*", CLAIM_MIME, 2),
    ]

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        if data.mime_type == PLOTLY_MIME:
            return [figure(renderer, data)]
        if data.mime_type == WIDGET_VIEW_MIMETYPE:
            return [widget_notice(renderer, data)]
        if data.mime_type == CLAIM_MIME:
            return [claim_node(data.content)]
        return None


def figure(renderer: NbElementRenderer, data: MimeData) -> nodes.Element:
    alt = data.output_metadata.get("alt")
    if not alt:
        renderer.logger.warning(
            "a figure has no text alternative: draw it with plots.show", line=data.line
        )
    return figure_node(data.content, alt or "")


def widget_notice(renderer: NbElementRenderer, data: MimeData) -> nodes.Element:
    """Stand in for a widget, which would move on the page but compute nothing."""
    # Taking the state out also keeps it off the page.
    widgets = renderer.renderer.nb_client.notebook.metadata.pop("widgets", {})
    for model in widgets.get(WIDGET_STATE_MIMETYPE, {}).get("state", {}).values():
        for output in model["state"].get("outputs", []):
            # A widget catches its function's exception, so the cell looks fine.
            if output["output_type"] == "error":
                renderer.logger.warning(
                    f"a widget failed: {output['ename']}: {output['evalue']}",
                    line=data.line,
                )
    text = "Live controls appear here when you run the chapter in JupyterLab."
    return nodes.paragraph(text=text, classes=["widget-notice"])
