import asyncio
import csv
import io
import json
import socket
import time
from dataclasses import replace

import anyio
import httpx
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from starlette.exceptions import HTTPException
from starlette.responses import Response
from typer.testing import CliRunner

from vizextract.api import Options
from vizextract.catalog.corrections import stored_chart
from vizextract.cli.app import app as command
from vizextract.export.formats import WRITERS
from vizextract.model.result import Result
from vizextract.web.app import create_app
from vizextract.web.guard import WAITING, Guard, Lane
from vizextract.web.server import launcher
from vizextract.web.worker_pool import WorkerPool


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=f"{server}api/", timeout=300, trust_env=False) as own:
        yield own


def part(*charts, source="c.png"):
    return "result.json", Result(source, charts).to_json()


def blank_png():
    Image.new("RGB", (700, 600), "white").save(file := io.BytesIO(), "PNG")
    return "c.png", file.getvalue()


def test_a_pdf_is_read_and_its_picture_fits_its_pixels(client):
    (figure := Figure()).subplots().plot([1, 2, 3, 4], [2, 5, 6, 9], "o-", color="red")
    figure.savefig(file := io.BytesIO(), format="pdf")
    upload = "a.pdf", file.getvalue()
    answer = client.post("read", files={"file": upload})
    result = Result.from_json(answer.text)
    png = client.post("picture", files={"file": upload, "result": ("r", answer.text)}).content
    picture = np.asarray(Image.open(io.BytesIO(png)))
    assert result.source == "a.pdf"
    assert {tuple(picture[int(y), int(x)]) for x, y in result.charts[0].series[0].pixels} == {(255, 0, 0)}
    assert client.post("blank", files={"file": upload}).json()["box"] == [0, 0, 460.8, 345.6]


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_is_exported_even_for_a_chart_emptied_by_hand(client, plain, suffix):
    result = part(plain.chart(), replace(plain.chart(), series=()))
    answer = client.post(f"export/{suffix[1:]}", files={"result": result, "file": blank_png()})
    assert answer.status_code == 200 and "attachment" in answer.headers["content-disposition"]
    if suffix == ".csv":
        assert [row["y"] for row in csv.DictReader(io.StringIO(answer.text))] == ["10.0", "20.0", "30.0"]


def test_a_path_in_a_result_is_never_opened(client, plain, tmp_path):
    (path := tmp_path / "private.png").write_bytes(blank_png()[1])
    files = {"result": part(plain.chart(), source=str(path))}
    with_file = client.post("export/html", files=files | {"file": blank_png()}).text
    assert client.post("export/html", files=files).text.count("<img") == with_file.count("<img") - 2
    assert client.post("export/tar", files=files).status_code == 422
    assert client.get("../%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    ("path", "request_", "message"),
    [
        ("read", {"files": {"file": ("a.png", b"")}}, "the file is empty"),
        ("read", {"files": {"file": ("a.png", b"words")}}, "not a file of a known format"),
        ("read", {"files": {"file": ("a.png", b"x")}, "data": {"pages": "two"}}, "numbers from 1"),
        ("read", {"data": {"file": "examples/growth.png"}}, "file: "),
        ("correct", {"content": b"{", "headers": {"content-type": "application/json"}}, "JSON"),
        ("correct", {"json": {"chart": {}}}, "not a valid chart: title"),
        ("correct", {"json": {"chart": {}, "edits": [{"op": "sing"}]}}, "edits.0"),
        ("export/csv", {"files": {"result": ("r", b"[]")}}, "not a result"),
        ("export/exe", {"files": {"result": ("r", b"[]")}}, "the formats are csv"),
        ("check", {"files": {"result": ("r", b"[]")}, "data": {"options": "{"}}, "not JSON"),
    ],
)
def test_bad_input_gets_one_line(client, path, request_, message):
    answer = client.post(path, **request_)
    assert answer.status_code == 422 and message in answer.json()["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "charts.example"},
        {"host": "127.0.0.1.example"},
        {"origin": "http://charts.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert client.get("about").status_code == 200
    assert client.get("about", headers=headers).status_code == 403


def test_the_api_describes_itself_and_has_no_page_from_the_network(client):
    assert "/api/correct" in client.get("openapi.json").json()["paths"]
    assert [client.get(f"../{page}").status_code for page in ("docs", "redoc", "")] == [404, 404, 200]
    assert "default-src 'self'" in client.get("../").headers["content-security-policy"]


def talk(app, conversation):
    async def talking():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as own:
            return await conversation(own)

    return asyncio.run(talking())


def test_of_twenty_requests_some_wait_and_the_rest_are_told_to():
    running, most = [], []

    async def slow(scope, receive, send):
        running.append(scope)
        most.append(len(running))
        await asyncio.sleep(0.01)
        running.pop()
        await Response()(scope, receive, send)

    async def stream():
        yield b"x"

    async def crowd(own):
        answers = await asyncio.gather(*(own.post("/") for _ in range(20)))
        return answers, [(await own.post("/", content=body)).status_code for body in (b"x", b"x" * 11, stream())]

    answers, later = talk(Guard(slow, {"/": Lane(2, 10)}), crowd)
    told = [answer for answer in answers if answer.status_code != 200]
    assert (max(most), len(told), later) == (2, 20 - 2 * (1 + WAITING), [200, 413, 411])
    assert {(answer.status_code, answer.headers["retry-after"]) for answer in told} == {(503, "2")}


def test_a_correction_is_saved_once_and_never_over_another(plain, tmp_path):
    db = tmp_path / "charts.db"
    source = plain.shelve(db, "a.png", plain.chart(status="review"))

    app = create_app(Options(), WorkerPool(1), 1, db)

    async def reviewing(own):
        own.headers["Authorization"] = f"Bearer {app.state.token}"
        [entry] = (await own.get("/api/catalog")).json()["charts"]
        path = f"/api/catalog/{entry['id']}"
        record = (await own.get(path)).json()
        assert (await own.get(f"{path}/file")).content == source.read_bytes()
        claimed = record | {"chart": plain.chart(plain.series((1.0, 99.0))).to_dict()}
        assert (await own.put(path, json=claimed | {"key": "another"})).status_code == 404
        assert [(await own.put(path, json=claimed)).status_code for _ in range(2)] == [200, 200]
        assert (await own.put(path, json=record | {"chart": plain.chart().to_dict()})).status_code == 409
        assert (await own.put(path, json=claimed | {"done": True})).status_code == 200
        assert (await own.get("/api/catalog")).json()["total"] == 0
        assert (await own.get("/api/catalog/99")).status_code == 404
        source.write_bytes(b"something else")
        assert "moved or changed" in (await own.get(f"{path}/file")).json()["error"]
        return stored_chart(db, entry["id"]).result.charts[0]

    chart = talk(app, reviewing)
    assert (chart.reader, chart.status, chart.series[0].status) == ("person", "review", "review")
    assert chart.series[0].points == ((1, 99),)


def test_the_catalog_answers_only_those_who_have_its_token(plain, tmp_path):
    plain.shelve(db := tmp_path / "charts.db", "a.png", plain.chart(status="review"))
    app = create_app(Options(), WorkerPool(1), 1, db)

    async def asking(own):
        for query in ("", "?token=", "?token=wrong", "?token=%C3%A9"):
            for method, path in (("GET", ""), ("GET", "/1"), ("GET", "/1/file"), ("PUT", "/1")):
                assert (await own.request(method, f"/api/catalog{path}{query}")).status_code == 403
        assert app.state.token not in (await own.get("/api/about")).text
        return (await own.get(f"/api/catalog?token={app.state.token}")).json()["total"]

    assert talk(app, asking) == 1
    assert app.state.token != create_app(Options(), WorkerPool(1), 1, db).state.token


def test_the_token_stays_off_the_browsers_command_line(tmp_path):
    assert "secret" not in launcher("http://127.0.0.1:1/?token=secret", tmp_path)
    assert "url=http://127.0.0.1:1/?token=secret" in next(tmp_path.iterdir()).read_text()


def test_a_corrected_chart_is_checked_against_a_table(client, plain):
    edit = {"op": "set_value", "series": 0, "point": 2, "column": "y", "value": 60}
    fixed = client.post("correct", json={"chart": plain.chart().to_dict(), "edits": [edit]}).json()["chart"]
    result = "r", json.dumps(Result("c.png", ()).to_dict() | {"charts": [fixed]})
    verdicts = [
        client.post("check", files={"result": result, "table": ("t.csv", f"x,a\n1,10\n2,20\n3,{last}\n")}).json()
        for last in (60, 30)
    ]
    assert [verdict["verdict"] for verdict in verdicts] == ["inconclusive", "contradicted"]
    assert all("A person edited the reading" in verdict["reasons"][-1] for verdict in verdicts)
    assert verdicts[0]["links"][0]["target"] == "a by x"


def test_a_call_ends_when_its_client_has_gone():
    class Gone:
        async def is_disconnected(self):
            return True

    with WorkerPool(3600) as pool, pytest.raises(HTTPException, match="stopped"):
        anyio.run(anyio.to_thread.run_sync, pool.call, Gone(), time.sleep, 3600)


def test_the_command_names_what_stops_it(tmp_path, monkeypatch):
    def said(*arguments):
        ran = CliRunner().invoke(command, ["serve", *map(str, arguments)])
        assert ran.exit_code == 2
        return ran.output

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another with --port" in said("--port", taken.getsockname()[1])
    assert "there is no catalog" in said("--db", tmp_path / "none.db")
    monkeypatch.setattr("vizextract.cli.serve.find_spec", lambda name: None)
    assert "the extra web" in said()
