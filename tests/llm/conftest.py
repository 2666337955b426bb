import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from examples.draw_growth import DAYS, HEIGHTS
from vizextract import LlmReader
from vizextract.api import Options
from vizextract.inputs.documents import open_document
from vizextract.model.hints import Hints
from vizextract.reading.pipeline import conclude, study

ENDINGS = {
    "anthropic": {"whole": "end_turn", "truncated": "max_tokens", "refused": "refusal"},
    "openai": {"whole": "stop", "truncated": "length", "refused": "content_filter"},
}


def rough_reading():
    """growth.png as a model might read it: heights rounded, and days a little off."""
    series = [
        {"name": name, "mark": "line+marker", "points": [[x + 0.6, round(y)] for x, y in zip(DAYS, ys, strict=True)]}
        for name, ys in HEIGHTS.items()
    ]
    x = {"label": "Time (days)", "scale": "linear", "ticks": ["0", "5", "10", "15", "20", "25"]}
    y = {"label": "Height (cm)", "scale": "linear", "ticks": ["0", "5", "10", "15", "20", "25", "30"]}
    return {"title": "Seedling growth", "x_axis": x, "y_axis": y, "series": series}


def parts(message, kind):
    content = message["content"]
    content = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [part for part in content if part["type"].startswith(kind)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        provider = {"/v1/messages": "anthropic", "/v1/chat/completions": "openai"}[self.path]
        texts = [parts(message, "text")[0]["text"] for message in body["messages"]]
        images = [
            part["source"]["data"] if provider == "anthropic" else part["image_url"]["url"].partition("base64,")[2]
            for message in body["messages"]
            for part in parts(message, "image")
        ]
        step = "compare" if len(images) == 2 else "describe" if any("drawn again" in t for t in texts) else "extract"
        with server.lock:
            server.requests.append(dict(step=step, texts=texts, images=images, body=body, headers=self.headers))
            answers = server.answers[step]
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
        answer = answer() if callable(answer) else answer
        status, reply = answer if isinstance(answer, tuple) else ("whole", answer)
        if status in ENDINGS[provider]:
            text, ending = reply if isinstance(reply, str) else json.dumps(reply), ENDINGS[provider][status]
            usage = {"input_tokens": 100, "output_tokens": 7, "prompt_tokens": 100, "completion_tokens": 7}
            anthropic = {"type": "message", "content": [{"type": "text", "text": text}], "stop_reason": ending}
            openai = {"choices": [{"index": 0, "message": {"content": text}, "finish_reason": ending}]}
            status, reply = 200, {"usage": usage} | (anthropic if provider == "anthropic" else openai)
        if status is not None:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Speaks both protocols. `answers` holds each step's replies in turn, and repeats the last.

    A reply is text, JSON, a pair of an ending or HTTP status and one of those, or a function that gives one.
    """

    key = "sk-test-4f9a1c77e2b05d38"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.lock, self.ended = [], threading.Lock(), threading.Event()
        looks = [{"color": "#102030", "line": "dashed", "marker": "square"}] * 3
        description = {"aspect": 1.5, "x_range": [-1, 25], "y_range": [0, 31], "series": looks}
        self.answers = {"extract": [rough_reading()], "describe": [description], "compare": ["Yes."]}
        address = f"http://127.0.0.1:{self.server_port}"
        self.urls = {"anthropic": address, "openai": f"{address}/v1"}

    @property
    def steps(self):
        return [request["step"] for request in self.requests]


@pytest.fixture
def server(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_"))]:
        monkeypatch.delenv(name)
    with Server() as server:
        for provider, url in server.urls.items():
            monkeypatch.setenv(f"{provider.upper()}_BASE_URL", url)
            monkeypatch.setenv(f"{provider.upper()}_API_KEY", server.key)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def reading():
    return rough_reading()


@pytest.fixture(params=["anthropic", "openai"])
def provider(request):
    return request.param


@pytest.fixture(scope="session")
def models():
    return Options().tools()[0]


@pytest.fixture(scope="session")
def seen(example, models):
    with open_document(example) as document:
        (picture,) = document.pictures(1, None)
    (seen,) = study(picture, models, Options().tools()[1], Hints())
    return seen


@pytest.fixture(scope="session")
def local(seen, models):
    return conclude(seen, models)


@pytest.fixture
def reread(server, seen, local, models):
    """Gives the charts after a second reading of growth.png, and the reader's usage."""

    def reread(provider="openai", charts=(local,), **settings):
        settings = {"mode": "llm", "retries": 0, "base_url": server.urls[provider]} | settings
        with LlmReader(provider, "some-model", **settings) as reader:
            return reader.reread(seen.picture, [seen] * len(charts), list(charts), models), reader.usage

    return reread
