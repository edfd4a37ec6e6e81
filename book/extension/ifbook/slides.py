"""Slides for each part, cut from its finished pages."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

PAGE = """<!doctype html>
<html lang="en" data-theme="light"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><link rel="icon" href="../_static/favicon.svg">
<link rel="stylesheet" href="../_static/slides.css">
<script defer src="../_static/mathjax/tex-chtml.js"></script>
<script defer src="../_static/plotly.min.js"></script>
<script defer src="../_static/figures.js"></script>
<script defer src="../_static/slides.js"></script>
<main>{slides}</main></html>"""
# What is worth a slide, in a section of a chapter.
SHOWN = "div.math, .plot, div[role=img], .claim, .erratum, .remember, .exercise"
CLAIMS_PER_SLIDE = 3


def write_decks(app: Sphinx, error: Exception | None) -> None:
    chapters = sorted(
        name for name in app.env.found_docs if name.startswith("notebooks/")
    )
    for part, names in groupby(
        [] if error else chapters, lambda name: Path(name).name[0]
    ):
        pages = (
            (Path(app.outdir) / f"{name}.html").read_text("utf-8") for name in names
        )
        slides = "\n".join(slide for page in pages for slide in chapter_slides(page))
        deck = Path(app.outdir) / "slides" / f"part-{part}.html"
        deck.parent.mkdir(exist_ok=True)
        deck.write_text(
            PAGE.format(title=f"Slides for part {part}", slides=slides), "utf-8"
        )


def chapter_slides(page: str) -> Iterator[str]:
    """A title, the opening question, and each formula, figure, verdict and exercise."""
    article = BeautifulSoup(
        page[page.index("<article") : page.index("</article>")], "html.parser"
    )
    for clutter in article.select(".headerlink, details"):
        if not clutter.decomposed:
            clutter.decompose()
    for link in article.select("a"):
        link.unwrap()
    yield _slide(article.select("h1")[0], article.select(".overview > p")[1:2], "h1")
    for number, section in enumerate(article.select("section:has(> h2)")):
        heading = section.select("h2")[0]
        if not number:
            yield _slide(heading, section.select(":scope > p")[:2])
        found = [
            x for x in section.select(SHOWN) if not x.find_parent(class_="admonition")
        ]
        for is_claim, run in groupby(
            found, lambda x: "claim" in x.get_attribute_list("class")
        ):
            items, size = list(run), CLAIMS_PER_SLIDE if is_claim else 1
            for start in range(0, len(items), size):
                yield _slide(
                    heading,
                    [y for x in items[start : start + size] for y in _with_context(x)],
                )


def _with_context(item: Tag) -> list[Tag]:
    """A formula needs the sentence that leads to it, and a figure its caption."""
    if "math" in item.get_attribute_list("class"):
        return [*item.find_previous_siblings("p", limit=1), item]
    if item.has_attr("role"):
        return [item, *item.find_all_next(class_="plot-caption", limit=1)]
    return [item]


def _slide(heading: Tag, content: list[Tag], level: str = "h2") -> str:
    title = f"<{level}>{escape(heading.get_text())}</{level}>"
    return f"<section>{title}{''.join(map(str, content))}</section>"


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write_decks)
