"""The chapters in a real JupyterLab."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.support import NOTEBOOKS

pytestmark = pytest.mark.slow
MINUTES = 60_000


@pytest.fixture
def lab(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--expose-app-in-browser", "--LabApp.news_url=''"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # Or only the cells in view would be in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    env = {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | env) as server:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}"
        server.terminate()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_figures_draw_and_widgets_recompute(path, lab, browser, tmp_path):
    shutil.copy(path, tmp_path)
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    page.goto(lab(path.name))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        "?.status == 'idle'"
    )
    page.evaluate(
        "async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }"
    )
    expect(page.get_by_text("✓ Correct.").first).to_be_attached(timeout=MINUTES)
    assert (
        page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    )
    expect(page.locator(".js-plotly-plot .slider-container").first).to_be_attached()

    widgets = page.locator(".widget-interact").all()
    assert widgets
    for widget in widgets:
        output = widget.locator(".widget-output")
        widget.scroll_into_view_if_needed()
        if widget.locator("button").count():
            widget.locator("button").click()
            expect(output.locator(".js-plotly-plot")).to_be_visible(timeout=MINUTES)
            continue
        expect(output).not_to_have_text("")
        before = picture(output)
        if widget.locator(".noUi-handle").count():
            widget.locator(".noUi-handle").first.press("ArrowLeft")
        else:
            widget.locator("select").first.select_option(index=1)
        for _ in range(100):
            if picture(output) not in (before, ""):
                break
            page.wait_for_timeout(100)
        assert picture(output) not in (before, "")
    assert (
        page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    )
    page.close()


def picture(output):
    """What an output shows, without the random ids that each drawing gets."""
    return output.evaluate(
        "e => e.textContent + [...e.querySelectorAll('.scatterlayer path')]"
        ".map(p => p.getAttribute('d') + p.getAttribute('transform')).join('')"
        " + [...e.querySelectorAll('image')].map(i => i.href.baseVal).join('')"
    )
