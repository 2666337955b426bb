"""Both real SDKs, against a server on the loopback address."""

import base64
import io
import json
import logging
import socket
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from examples.draw_growth import DAYS, HEIGHTS
from vizextract import LlmReader, VizExtractError
from vizextract.geometry import Box
from vizextract.llm.client import MOST_FAILURES
from vizextract.llm.crop import LONGEST_SIDE, MOST_BYTES, image_of
from vizextract.llm.reader import REJECTED

DECLINE = {"extractable": False, "reason": "no ticks"}


def assert_kept(chart, local, reason):
    assert replace(chart, notes=()).to_dict() == local.to_dict()
    assert reason in chart.notes[-1]


def test_the_four_steps_give_measured_and_verified_numbers(provider, server, reread):
    (chart,), usage = reread(provider)
    assert (chart.reader, chart.status, chart.reasons) == ("llm", "verified", ())
    for series in chart.series:
        assert np.allclose(series.points, np.column_stack([DAYS, HEIGHTS[series.name]]), atol=0.2)
    extract, describe, compare = server.requests
    assert server.steps == ["extract", "describe", "compare"]
    assert [len(request["texts"]) for request in server.requests] == [1, 3, 1]  # the comparison starts afresh
    assert extract["images"] == describe["images"] == compare["images"][:1]
    assert Image.open(io.BytesIO(base64.b64decode(compare["images"][1]))).format == "PNG"
    assert server.key in str(extract["headers"]) and "temperature" not in extract["body"]
    assert (usage.requests, usage.input_tokens, usage.output_tokens) == (3, 300, 21)


def test_a_rejected_result_is_kept_for_review(provider, server, reread):
    server.answers["compare"] = ["No, the lines differ."]
    (chart,), _ = reread(provider)
    assert (chart.reader, chart.status, chart.reasons) == ("llm", "review", (REJECTED.message,))
    assert [(series.status, len(series.points)) for series in chart.series] == [("review", 7)] * 3


def test_errors_go_back_to_the_model_and_its_code_is_never_run(provider, server, reread, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    server.answers["describe"][:0] = [f"```python\n{code}\n```", {"series": [], "code": code}]
    (chart,), _ = reread(provider)
    assert server.steps == ["extract", "describe", "describe", "describe", "compare"]
    assert "no JSON object" in server.requests[2]["texts"][-1] and "code" in server.requests[3]["texts"][-1]
    assert chart.status == "verified" and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("step", "answer", "reason", "requests"),
    [
        ("extract", DECLINE, "declined to read it: 'no ticks'", 1),
        ("extract", ("refused", ""), "the model refused", 1),
        ("extract", ("truncated", '{"series": [[1,'), "truncated", 1),
        ("extract", " ", "empty", 1),
        ("extract", "It goes up.", "reading was still malformed after 2 repairs", 3),
        ("extract", (200, "<html>"), "does not follow", 1),
        ("extract", (200, {"choices": [], "content": None}), "does not follow", 1),
        ("extract", (429, {"error": {"message": "Slow down"}}), "rate limit (HTTP 429): 'Slow down'", 1),
        ("extract", (503, "Try later"), "outage (HTTP 503)", 1),
        ("extract", (404, {"error": {"message": "No such model"}}), "No such model", 1),
        ("extract", (401, {}), "did not accept the key", 1),
        ("extract", (None, None), "could not be reached", 1),
        ("describe", {"series": []}, "replot was still malformed after 2 repairs: 'series needs exactly 3", 4),
        ("describe", ("refused", "I cannot"), "the model refused: 'I cannot'", 2),
        ("compare", "Yes, but a series is missing.", "comparison was still malformed", 5),
        ("compare", (500, {}), "outage", 3),
    ],
)
def test_a_fault_keeps_the_local_result(provider, server, reread, local, caplog, step, answer, reason, requests):
    server.answers[step] = [answer]
    (chart,), usage = reread(provider)
    assert_kept(chart, local, reason)
    assert len(server.requests) == usage.requests == requests
    assert reason in caplog.text


def test_a_timeout_keeps_the_local_result(provider, server, reread, local):
    server.answers["extract"] = [lambda: (server.ended.wait(60) and None, None)]
    (chart,), _ = reread(provider, timeout=0.2)
    assert_kept(chart, local, "timed out after 0.2 s")


def test_a_server_that_is_down_keeps_the_local_result(provider, reread, local):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        (chart,), _ = reread(provider, base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert_kept(chart, local, "could not be reached")


def test_a_rate_limit_is_waited_out(provider, server, reread, local):
    server.answers["extract"] = [(429, {}), (503, {}), DECLINE]
    (chart,), usage = reread(provider, retries=2)
    assert_kept(chart, local, "declined")
    assert usage.requests == 3


def test_the_cap_counts_retries_too(provider, server, reread, local):
    server.answers["extract"] = [(429, {})]
    charts, _ = reread(provider, [local] * 2, retries=1, max_requests=1, concurrency=1)
    assert len(server.requests) == 1
    for chart in charts:
        assert_kept(chart, local, "cap of 1 on requests")


def test_a_failing_server_is_left_alone(server, reread, local):
    server.answers["extract"] = [(500, {})]
    charts, _ = reread(charts=[local] * 8, concurrency=1)
    assert len(server.requests) == MOST_FAILURES
    assert_kept(charts[-1], local, "outage")


def test_concurrency_is_bounded_across_callers(server, seen, local, models):
    pair, running, most = threading.Barrier(2, timeout=60), [], []

    def slow():
        running.append(None)
        pair.wait()
        server.ended.wait(0.05)
        most.append(len(running))
        running.pop()
        return DECLINE

    server.answers["extract"] = [slow]
    reader = LlmReader("openai", "m", mode="llm", base_url=server.urls["openai"], cache=False, concurrency=2)
    callers = [threading.Thread(target=reader.reread, args=(seen.picture, [seen], [local], models)) for _ in range(6)]
    for action in (threading.Thread.start, threading.Thread.join):
        for caller in callers:
            action(caller)
    assert (len(most), max(most)) == (6, 2)


def test_a_rerun_pays_nothing(provider, server, reread):
    (first,), _ = reread(provider)
    (second,), usage = reread(provider, max_requests=0)
    assert second.to_dict() == first.to_dict()
    assert (len(server.requests), usage.requests, usage.cached, usage.input_tokens) == (3, 0, 3, 0)


@pytest.mark.parametrize("entry", ["{", "[]", json.dumps({"format": 99, "text": "x", "ending": "whole"})])
def test_a_damaged_or_foreign_cache_entry_is_asked_again(server, reread, tmp_path, entry):
    server.answers["extract"] = [DECLINE]
    reread(cache=tmp_path / "own")
    (file,) = (tmp_path / "own").iterdir()
    file.write_text(entry)
    assert [reread(cache=tmp_path / "own")[1].requests for _ in range(2)] == [1, 0]


def test_failures_are_not_cached(server, reread):
    server.answers["extract"] = [(503, {}), DECLINE]
    assert ["declined" in reread()[0][0].notes[0] for _ in range(2)] == [False, True]


def test_a_key_that_the_server_echoes_goes_nowhere(provider, server, reread, local, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    echo = {"error": {"message": f"bad {server.key}"}}
    server.answers["extract"] = [(400, echo), (401, echo), {"extractable": False, "reason": server.key}]
    charts, _ = reread(provider, [local] * 3, concurrency=1)
    cached = [file.read_text() for file in (tmp_path / "cache").rglob("*.json")]
    written = "".join([*(json.dumps(chart.to_dict()) for chart in charts), caplog.text, *cached])
    assert len(cached) == 1 and "[key]" in written and server.key not in written


def test_auto_sends_only_what_was_not_verified(server, reread, local):
    assert reread(mode="auto", charts=[])[0] == []
    assert reread(mode="auto")[0] == [local] and not server.requests
    charts, _ = reread(mode="auto", charts=[local, replace(local, status="review")])
    assert [chart.reader for chart in charts] == ["local", "llm"] and len(server.requests) == 3


def test_only_the_charts_own_crop_is_sent(seen, local):
    page = np.full((1200, 1500, 3), (255, 0, 255), np.uint8)
    page[:500, :700] = 255
    sent = np.array(Image.open(io.BytesIO(image_of(replace(seen.picture, image=page), local))))
    assert sent.min() == 255 and sent.shape[1] >= local.box.width


def test_a_large_noisy_image_is_made_small_enough(seen):
    noise = np.random.default_rng(0).integers(0, 256, (1500, 1600, 3), np.uint8)
    sent = image_of(replace(seen.picture, image=noise, region=Box(0, 0, 1600, 1500)), None)
    assert len(sent) < MOST_BYTES and Image.open(io.BytesIO(sent)).width == LONGEST_SIDE


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"concurrency": 0}, "concurrency"), ({"mode": "x"}, "mode"), ({"base_url": "127.0.0.1/v1"}, "must start with")],
)
def test_settings_that_cannot_work_are_refused(reread, settings, message):
    with pytest.raises(VizExtractError, match=message):
        reread(**settings)


def test_a_server_of_one_s_own_gets_the_limit_that_it_reads(server, reread):
    server.answers["extract"].insert(0, (400, {"error": {"message": "Use 'max_completion_tokens' instead."}}))
    (chart,), _ = reread("openai")
    assert chart.reader == "llm"
    assert ["max_tokens" in request["body"] for request in server.requests] == [True, False, False, False]
    assert "max_completion_tokens" in server.requests[-1]["body"]
