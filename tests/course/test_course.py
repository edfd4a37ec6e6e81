import os
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from ifkit import IFP, plots
from ifkit._base import logs
from ifkit.course import Evidence, check, text, weigh
from ifkit.course.claims import Claim, Verdict, judge


@pytest.mark.parametrize(
    ("answer", "expected", "words"),
    [
        (0.8, 0.2, "typical"),
        (0.5, 0.2, "general"),
        (np.nan, 0.2, "general"),
        ([0.2, 0.2], 0.2, "general"),
        ("0.2", 0.2, "general"),
        (..., 0.2, "general"),
        (None, 0.2, "return"),
        ([0.6, 0.2], IFP(0.6, 0.2), "expected an IFP"),
        (IFP(0.2, 0.6), IFP(0.6, 0.2), "general"),
    ],
)
def test_a_wrong_answer_gets_a_hint(answer, expected, words):
    with pytest.raises(AssertionError, match=words):
        check(answer, expected, "general", {"typical": 0.8})


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ({"holds": True}, "reproduced"),
        ({"holds": np.False_, "corrected": np.True_}, "reproduced after a correction"),
        ({"holds": False, "corrected": False}, "not reproduced"),
        ({"on_other_data": True}, "holds on other data"),
        ({"on_other_data": False}, "not reproduced"),
        ({"holds": True, "conclusive": False}, "inconclusive at our scale"),
        ({}, "cannot be tested"),
    ],
)
def test_verdicts(outcomes, verdict):
    assert judge(**outcomes) == verdict


@pytest.mark.parametrize(
    ("intervals", "verdict"),
    [
        ([(0.1, 3)], "reproduced"),
        ([(0.1, 0.2)], "reproduced"),
        ([(-3, -1)], "not reproduced"),
        ([(-3, 0.9)], "not reproduced"),
        ([(0, 0)], "not reproduced"),
        ([(-0.1, 1)], "inconclusive at our scale"),
        ([(0, 3)], "inconclusive at our scale"),
        ([(1, 2), (0.1, 3)], "reproduced"),
        ([(1, 2), (-1, 3)], "inconclusive at our scale"),
        ([(1, 2), (-1, 3), (-1, 0.5)], "not reproduced"),
    ],
)
def test_the_one_rule_reaches_each_outcome(intervals, verdict):
    effects = [((low + high) / 2, low, high) for low, high in intervals]
    assert judge(holds=weigh(*effects, smallest=1)) == verdict


@pytest.mark.parametrize(
    ("effects", "smallest"),
    [
        ([], 1),
        ([(0, 1)], 1),
        ([(0, 1, -1)], 1),
        ([(0, np.nan, 1)], 1),
        ([(0, 0, 0)], 0),
    ],
)
def test_the_rule_refuses_what_is_no_interval(effects, smallest):
    with pytest.raises(ValueError, match=r"effect|smallest"):
        weigh(*effects, smallest=smallest)


def test_evidence_is_never_taken_for_a_truth_value():
    with pytest.raises(TypeError, match="three outcomes"):
        bool(Evidence.RULED_OUT)


def test_a_verdict_needs_a_real_outcome():
    with pytest.raises(TypeError, match="True or False"):
        judge(holds=0.02)


def test_text_stays_text(monkeypatch):
    tag = "<b onclick=x>"
    shown = []
    monkeypatch.setattr(text, "display", shown.append)
    text.table({tag: {tag: tag}})
    pages = [
        shown[0].data,
        Claim(tag, tag, tag, tag, Verdict.REPRODUCED).html(),
        plots.network_diagram([1], [tag]),
    ]
    assert all(tag not in page and "&lt;b onclick" in page for page in pages)


@pytest.mark.parametrize("mark", [plots.line, plots.points, plots.bars])
def test_either_axis_takes_a_range_or_names(mark):
    one, other = mark(range(2), ["<b>", "c"]), mark(["<b>", "c"], range(2))
    assert one.x == other.y == (0, 1)
    assert one.y == other.x == ("&lt;b&gt;", "c")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere oneDNN stays off")
@pytest.mark.parametrize("own", [None, "0", "1"])
def test_the_user_s_choice_of_onednn_is_kept(own, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "tensorflow")
    monkeypatch.setenv(logs.ONEDNN, own or "")
    if own is None:
        monkeypatch.delenv(logs.ONEDNN)
    monkeypatch.delitem(sys.modules, "tensorflow", raising=False)
    monkeypatch.setattr(logs, "importlib", Mock())
    logs.silence_tensorflow()  # as the process that starts a worker has done
    logs.fast_convolutions()
    assert os.environ.get(logs.ONEDNN) == own


@pytest.mark.parametrize(
    ("mark", "part"), [(plots.line, "line"), (plots.bars, "marker")]
)
def test_a_name_has_its_legend_s_colour_in_every_panel(mark, part):
    marks = [mark([0], [1], "a"), mark([0], [1], "b"), mark([0], [1], "c", color="red")]
    figure = plots.panels({title: plots.chart(marks, "x", "y") for title in "12"})
    colours = [trace[part].color for trace in figure.data]
    assert colours[:3] == colours[3:]
    assert len(set(colours)) == 3 and colours[2] == "red"


def test_a_slider_s_frames_hold_only_what_changes():
    def make(slope):
        curves = [plots.line([0, 1], [0, slope], "μ"), plots.line([0, 1], [1, 0], "ν")]
        return plots.chart(curves, "x", "y")

    figure = plots.slider(make, [1, 2, 3], "slope", start=1)
    assert figure.data[0].y == (0, 2)
    assert figure.data[0].line.color == plots.COLOURS["μ"]
    assert [frame.data[0].y for frame in figure.frames] == [(0, 1), (0, 2), (0, 3)]
    assert all(f.data[0].x is None and f.data[1].y is None for f in figure.frames)
    with pytest.raises(ValueError, match="same number of traces"):
        plots.slider(
            lambda n: plots.chart([plots.line([], [])] * n, "", ""), [1, 2], ""
        )
