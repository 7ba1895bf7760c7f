import sys

import psutil
import pytest

from biaswatch.platform.rendering import svg

CHARTS = [
    {"mark": "bar", "title": f"Chart {x}", "data": {"values": [{"x": x}]}, "encoding": {"x": {"field": "x"}}}
    for x in (1, 2, 3, 1)
]


@pytest.fixture
def renderers(monkeypatch):
    """The processes, which start only where the renderer is not loaded yet."""
    monkeypatch.setattr(svg, "usable_cores", lambda: 2)
    with monkeypatch.context() as patch:
        patch.delitem(sys.modules, "vl_convert", raising=False)
        with svg.extra_renderers(2) as start:
            start()
            patch.undo()
            yield [each for each in psutil.Process().children() if svg.__name__ in each.cmdline()]


def test_extra_processes_render_what_this_one_would(renderers, monkeypatch):
    expected = [svg.render(chart) for chart in CHARTS]
    monkeypatch.delattr(svg, "_render")
    assert svg.render_all(CHARTS) == expected
    assert [each.is_running() for each in renderers] == [False, False]


def test_if_they_die_this_one_renders(renderers):
    for each in renderers:
        each.kill()
    assert len(renderers) == 2
    assert svg.render_all(CHARTS) == [svg.render(chart) for chart in CHARTS]


def test_a_faulty_chart_raises_here(renderers):
    with pytest.raises(ValueError, match="conversion failed"):
        svg.render_all([*CHARTS, {"mark": "nonsense"}])
