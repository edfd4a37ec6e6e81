import numpy as np

from ifkit import plots


def test_a_heatmap_takes_a_range_and_shows_names_as_they_are_typed():
    cells = plots.heatmap(range(2), ["<b>$x$", "two\nlines"], np.eye(2), "<i>")
    assert cells.x == (0, 1)
    assert cells.y == ("&lt;b&gt;&#36;x&#36;", "two<br>lines")
    assert cells.name == cells.colorbar.title.text == "&lt;i&gt;"


def test_later_panels_take_the_colour_that_the_first_gave_a_name():
    def colours(first):
        marks = [plots.points([0, 1], [0, 1], "a", color=c) for c in (first, None)]
        charts = {str(i): plots.chart([mark], "x", "y") for i, mark in enumerate(marks)}
        return [trace.marker.color for trace in plots.panels(charts).data]

    assert colours("red") == ["red", "red"]
    assert colours(["red", "blue"]) == [("red", "blue"), plots.PURPLE]
