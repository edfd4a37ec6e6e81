"""The Sphinx extension that turns the notebooks into the site."""

from sphinx.application import Sphinx

from ifbook import assets, cache, cells, claims, figures, repository, slides, widgets


def setup(app: Sphinx) -> dict[str, bool]:
    for module in (assets, cache, cells, claims, figures, repository, slides, widgets):
        module.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
