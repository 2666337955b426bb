"""Runs the application on the loopback address."""

import os
import socket
import sys
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from types import FrameType

import uvicorn

from vizextract.api import Options
from vizextract.errors import VizExtractError
from vizextract.web.app import create_app
from vizextract.web.worker_pool import WorkerPool

LOOPBACK = "127.0.0.1"
GRACE = 3  # seconds for the requests under way, once it is told to stop


class _Server(uvicorn.Server):
    """Ends the workers first, so that Ctrl+C need not wait for a long document."""

    pool: WorkerPool

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.pool.stopping = True
        super().handle_exit(sig, frame)


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise VizExtractError(f"cannot listen on port {port}: {cause}; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def launcher(address: str, folder: Path) -> str:
    """What to hand to the browser. Other users can read its command line, so a token goes in a private file."""
    if "?" not in address:
        return address
    page = folder / "vizextract.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">')
    return page.as_uri()


def run(options: Options, catalog: Path | None, port: int, jobs: int, timeout: float, browse: bool) -> None:
    with WorkerPool(timeout) as pool, TemporaryDirectory() as private:
        app = create_app(options, pool, jobs, catalog)
        server = _Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=GRACE))
        server.pool = pool
        with _listening(port) as listener:
            address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
            if catalog:
                address += f"?token={app.state.token}"
            print(f"Serving at {address} (Ctrl+C stops it)", flush=True)
            if browse and sys.stdout.isatty() and _has_screen():
                Thread(target=webbrowser.open, args=(launcher(address, Path(private)),), daemon=True).start()
            server.run([listener])
