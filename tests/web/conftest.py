import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from web.driving import GIVE, field

from vizextract.catalog.database import open_catalog, transaction
from vizextract.catalog.files import Reading, hash_of, store
from vizextract.geometry import Box
from vizextract.model.chart import Axis, Chart, Layout, Series
from vizextract.model.result import Result

PATIENCE = 120_000  # milliseconds; the machine may be loaded


class Plain:
    """Charts in a picture of 700 by 600: x runs from 0 to 10 at 50 pixels a unit, and y from 0 to 100 at 5."""

    X = Axis("x", "linear", None, 0.02, ((100.0, 0.0), (350.0, 5.0), (600.0, 10.0)))
    Y = Axis("y", "linear", None, 0.2, ((50.0, 100.0), (300.0, 50.0), (550.0, 0.0)))

    @staticmethod
    def at(x, y):
        return 100.0 + 50 * x, 550.0 - 5 * y

    @classmethod
    def series(cls, *points, name="a", mark="line+marker", status="verified", **fields):
        fields = {"pixels": np.array([cls.at(*point) for point in points if not isinstance(point[0], str)])} | fields
        return Series(name, mark, "#1f77b4", "increasing", 1.0, 0.9, tuple(points), status=status, **fields)

    @classmethod
    def chart(cls, *series, **fields):
        whole = Box(0.0, 0.0, 700.0, 600.0)
        usual = {
            "title": "Plain",
            "x_axis": cls.X,
            "y_axis": cls.Y,
            "status": "verified",
            "own_doubts": (),
            "box": whole,
        }
        usual |= {"layout": Layout(whole, 1.0, Box(100.0, 50.0, 600.0, 550.0))}
        return Chart(series=series or (cls.series((1.0, 10.0), (2.0, 20.0), (3.0, 30.0)),), **usual | fields)

    @staticmethod
    def drawn(path, draw):
        """Saves what `draw` puts on matplotlib axes that lie just where these charts have theirs."""
        figure = Figure(figsize=(7, 6), dpi=100)
        axes = figure.add_axes((1 / 7, 1 / 12, 5 / 7, 5 / 6))
        draw(axes)
        axes.set(xlim=(0, 10), ylim=(0, 100))
        figure.savefig(path)
        return path

    @staticmethod
    def shelve(db, name, *charts):
        """Puts charts in a catalog, as read from a blank picture beside it."""
        if not (path := db.parent / name).exists():
            Image.new("RGB", (700, 600), (255, 255, 255 - len(list(db.parent.iterdir())))).save(path, "PNG")
        with open_catalog(db, "create") as catalog, transaction(catalog):
            store(catalog, Reading(str(path), hash_of(str(path)), Result(None, charts)), json.dumps({"models": "m"}))
        return path


@pytest.fixture(scope="session")
def plain():
    return Plain


@pytest.fixture(scope="session")
def serving(root):
    @contextmanager
    def served(*arguments):
        line = [sys.executable, "-m", "vizextract", "serve", "--port", "0", *map(str, arguments)]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, cwd=root) as process:
            try:
                yield re.search(r"http://\S+", process.stdout.readline())[0]
            finally:
                process.send_signal(signal.SIGTERM)

    return served


@pytest.fixture(scope="session")
def server(serving):
    with serving("--jobs", 1) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not on PATH")
    sync_api.expect.set_options(timeout=PATIENCE)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"], timeout=PATIENCE)


@contextmanager
def _own_browser(browser):
    """A page with storage of its own. Fails its test if a script fails, or anything is asked of another host."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: re.match(r"(blob:)?http://127\.0\.0\.1:|data:", r.url) or faults.append(r.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def page(browser):
    with _own_browser(browser) as own:
        yield own


@pytest.fixture
def other_page(browser):
    with _own_browser(browser) as own:
        yield own


@pytest.fixture
def blank(tmp_path):
    Image.new("RGB", (700, 600), "white").save(path := tmp_path / "blank.png")
    return path


@pytest.fixture
def opened(page, server, blank):
    """Opens a file, a blank one unless `image` is given, as though it had been read as these charts."""

    def opening(*charts, name="blank.png", image=blank):
        page.route("**/api/read", lambda route: route.fulfill(json=Result(name, charts).to_dict()))
        if page.url != server:
            page.goto(server)
        page.evaluate(GIVE, ["paste", name, list(image.read_bytes())])
        page.wait_for_function("(name) => document.title.startsWith(name)", arg=name)
        field(page, "Title").wait_for()

    return opening
