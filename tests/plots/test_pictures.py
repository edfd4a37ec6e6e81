import numpy as np
import pytest

from ifkit import plots


def test_a_picture_runs_from_black_to_its_top_with_row_0_uppermost():
    figure = plots.picture([[0, 1], [3, 9]], top=3)
    cells, (bottom, top) = figure.data[0], figure.layout.yaxis.range
    np.testing.assert_allclose(cells.z / cells.zmax, [[0, 1 / 3], [1, 1]])
    assert top < bottom
    assert not plots.picture(np.zeros((2, 2))).data[0].z.any()


def test_a_tissue_keeps_its_colour_when_others_are_absent():
    cells, *legend = plots.label_picture([[0, 2]]).data
    assert dict(cells.colorscale)[2 / cells.zmax] == plots.COLOURS["GM"]
    assert [entry.name for entry in legend] == ["CSF", "GM", "WM"]


def test_errors_are_marked_inside_the_brain_and_outside():
    cells = plots.error_picture([[0, 0, 1, 2]], [[0, 1, 1, 3]]).data[0]
    assert (cells.z == cells.zmax).tolist() == [[False, True, False, True]]


@pytest.mark.parametrize(("nested", "nodes"), [(False, 9), (True, 15)])
def test_the_diagram_has_a_circle_for_each_node(nested, nodes):
    assert plots.unet_diagram(4, nested).count("<circle") == nodes


def test_refusals():
    with pytest.raises(ValueError, match=r"\(height, width\), got \(2, 3, 3\)"):
        plots.picture(np.ones((2, 3, 3)))
    with pytest.raises(ValueError, match="probabilities"):
        plots.label_picture([[0.2, 0.8]])
