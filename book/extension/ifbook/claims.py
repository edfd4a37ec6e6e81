"""The table of claims, gathered from the executed notebooks."""

from collections import Counter
from html import escape
from itertools import groupby
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

from ifkit.course.claims import Claim, Verdict, badge


class Placeholder(nodes.General, nodes.Element):
    """Where the table goes once every notebook has run."""


class ClaimsTable(SphinxDirective):
    """`claims-table PREFIX`: the claims of the notebooks whose names start so."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        return [Placeholder(prefixes=self.arguments[0].split(","))]


class Summary(nodes.General, nodes.Element):
    """Where the count of the whole book's verdicts goes."""


class ClaimsSummary(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [Summary()]


def anchor(claim: Claim) -> str:
    return nodes.make_id(f"claim {claim.place} {claim.statement}")


def claim_node(fields: Any) -> nodes.Element:
    claim = Claim(**fields)
    if claim.verdict == Verdict.INCONCLUSIVE and not claim.to_settle:
        raise ExtensionError(f"{claim.place} is inconclusive, so it needs to_settle")
    html = f'<div id="{anchor(claim)}" class="claim">{claim.html()}</div>'
    return nodes.raw("", html, format="html", claim=dict(fields))


def gather(env: BuildEnvironment, prefixes: list[str]) -> list[tuple[str, Claim]]:
    starts = tuple(f"notebooks/{prefix}" for prefix in prefixes)
    return [
        (docname, Claim(**node["claim"]))
        for docname in sorted(env.found_docs)
        if docname.startswith(starts)
        for node in env.get_doctree(docname).findall(nodes.raw)
        if "claim" in node
    ]


def tally(claims: list[tuple[str, Claim]]) -> str:
    counts = Counter(claim.verdict for _, claim in claims)
    items = "".join(f"<li>{counts[v]} {badge(v)}</li>" for v in Verdict if counts[v])
    return f'<ul class="claims-summary">{items}</ul>'


def fill_tables(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for summary in list(doctree.findall(Summary)):
        summary.replace_self(nodes.raw("", tally(gather(app.env, [""])), format="html"))
    for placeholder in list(doctree.findall(Placeholder)):
        claims = gather(app.env, placeholder["prefixes"])
        if not claims:
            raise ExtensionError(f"{docname}: no claims in {placeholder['prefixes']}")
        rows = []
        for page, found in groupby(claims, key=lambda item: item[0]):
            title = escape(app.env.titles[page].astext())
            rows.append(f'<tr><th colspan="4" scope="colgroup">{title}</th></tr>')
            address = app.builder.get_relative_uri(docname, page)
            rows += [row(claim, address) for _, claim in found]
        html = (
            f'{tally(claims)}<table class="claims">'
            "<thead><tr><th>Claim</th><th>The paper</th><th>Ours</th><th>Verdict</th>"
            f"</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        )
        placeholder.replace_self(nodes.raw("", html, format="html"))


def row(claim: Claim, address: str) -> str:
    return (
        f'<tr><td><a href="{address}#{anchor(claim)}">{escape(claim.place)}</a> '
        f"{escape(claim.statement)}</td>"
        f'<td data-label="The paper">{escape(claim.paper)}</td>'
        f'<td data-label="Ours">{claim.findings()}</td>'
        f"<td>{badge(claim.verdict)}</td></tr>"
    )


def setup(app: Sphinx) -> None:
    app.add_directive("claims-table", ClaimsTable)
    app.add_directive("claims-summary", ClaimsSummary)
    app.connect("doctree-resolved", fill_tables)
