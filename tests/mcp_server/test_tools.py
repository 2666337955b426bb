"""The command, driven by the SDK's own client over standard input and output."""

import base64
import io
import json
import os
import shutil
import sys

import pandas as pd
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from vizextract import load


class Assistant:
    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder = portal, client, folder

    def answer(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        answer = self.answer(tool, **arguments)
        assert not answer.is_error, answer.content
        return json.loads(answer.content[0].text)

    def refusal(self, tool, **arguments):
        answer = self.answer(tool, **arguments)
        assert answer.is_error
        return answer.content[0].text

    def image(self, **arguments):
        picture, words = self.answer("look", **arguments).content
        return Image.open(io.BytesIO(base64.b64decode(picture.data))), words.text


@pytest.fixture(scope="module")
def assistant(tmp_path_factory, root, example):
    (folder := tmp_path_factory.mktemp("mcp").resolve() / "given").mkdir()
    (other := folder.with_name("given-not")).mkdir()
    for place in (folder, other):
        shutil.copy(example, place / "chart.png")
        shutil.copy(example.with_suffix(".csv"), place / "source.csv")
    (folder / "link.png").symlink_to(other / "chart.png")
    (folder / "door").symlink_to(other)
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "vizextract", "mcp", str(folder)], cwd=root, env=dict(os.environ)
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(command)) as client:
        yield Assistant(portal, client, folder)


@pytest.fixture(scope="module")
def reading(assistant):
    return assistant.call("read", path="chart.png")


def test_the_tools_are_listed_and_only_one_may_destroy(assistant):
    tools = assistant.portal.call(assistant.client.list_tools).tools
    assert {tool.name for tool in tools} == {"list_files", "read", "look", "edit", "table", "check", "export"}
    assert [tool.name for tool in tools if tool.annotations.destructive_hint] == ["export"]
    assert assistant.call("list_files")["files"] == [str(assistant.folder / "chart.png")]


def test_a_chart_is_read_tabled_and_checked(assistant, reading):
    [chart], number = reading["charts"], reading["reading"]
    assert [series["name"] for series in chart["series"]] == ["Sunlight", "Shade", "Dark"]
    page = assistant.call("table", reading=number, offset=20, limit=5)
    assert (page["total"], len(page["rows"]), page["same"]["y_unit"]) == (21, 1, "cm")
    assert assistant.call("table", reading=number, table="wide")["columns"] == ["x", "Sunlight", "Shade", "Dark"]
    assert assistant.call("check", reading=number, source="source.csv")["verdict"] == "supported"
    assert assistant.call("check", reading=number, expect=["Sunlight=decreasing"])["verdict"] == "contradicted"


def test_hints_win_and_their_doubt_can_be_looked_at(assistant):
    hinted = assistant.call("read", path="chart.png", y_range="0,1")
    [chart] = hinted["charts"]
    assert chart["status"] == "review" and max(y for _, y in chart["series"][0]["points"]) < 1
    image, words = assistant.image(reading=hinted["reading"], doubt=1)
    assert chart["doubts"][0]["message"] in words and max(image.size) >= 900
    assert "count from 1" in assistant.refusal("look", reading=hinted["reading"], doubt=99)


def test_a_part_is_enlarged_with_or_without_the_overlay(assistant, reading):
    x, y = (round(side) for side in reading["charts"][0]["series"][0]["pixels"][3])
    asked = {"reading": reading["reading"], "box": [x - 15, y - 15, x + 15, y + 15]}
    (plain, words), (drawn, _) = assistant.image(**asked, overlay=False), assistant.image(**asked)
    assert plain.size == (900, 900) and f"({x - 15} + u / 30," in words
    assert plain.getpixel((450, 450)) != (255, 255, 255) and plain.tobytes() != drawn.crop((0, 0, 900, 900)).tobytes()


def test_edits_are_all_or_none_and_are_exported_as_an_assistant_s(assistant):
    number = assistant.call("read", path="chart.png")["reading"]
    deleting, impossible = ({"op": "delete_series", "series": index} for index in (2, 7))
    assistant.refusal("edit", reading=number, edits=[deleting, impossible])
    assert "only a person" in assistant.refusal("edit", reading=number, edits=[{"op": "accept"}])
    value = {"op": "set_value", "series": 0, "point": 0, "column": "y", "value": 7}
    assert assistant.call("edit", reading=number, edits=[deleting, value])["status"] == "review"
    for name in ("out/a.json", "a.csv"):
        assistant.call("export", readings=[number], path=name)
    [chart], table = load(assistant.folder / "out/a.json")[0].charts, pd.read_csv(assistant.folder / "a.csv")
    assert chart.reader == "llm" and len(table) == 14 and table["y"][0] == 7 and "assistant" in table["reasons"][0]


def test_a_file_is_replaced_only_on_request(assistant, reading):
    (kept := assistant.folder / "mine.csv").write_text("mine")
    assert "exists" in assistant.refusal("export", readings=[reading["reading"]], path="mine.csv")
    assert kept.read_text() == "mine"
    done = assistant.call("export", readings=[reading["reading"]], path="mine.csv", table="groups", overwrite=True)
    assert "No error bar" in done["missing"][0] and len(pd.read_csv(kept)) == 21


@pytest.mark.parametrize("start", ["../given-not/", "door/", "{folder}-not/"])
def test_nothing_outside_the_folders_is_opened_or_written(assistant, reading, start):
    start, number = start.format(folder=assistant.folder), reading["reading"]
    refusals = [
        assistant.refusal("read", path=f"{start}chart.png"),
        assistant.refusal("read", path="link.png"),
        assistant.refusal("list_files", folder=start),
        assistant.refusal("check", reading=number, source=f"{start}source.csv"),
        assistant.refusal("export", readings=[number], path=f"{start}new.csv"),
    ]
    assert all("outside the folders" in refusal for refusal in refusals)
    assert len(list(assistant.folder.with_name("given-not").iterdir())) == 2


def test_a_file_that_became_a_link_is_not_followed(assistant):
    shutil.copy(assistant.folder / "chart.png", path := assistant.folder / ".swapped.png")
    number = assistant.call("read", path=path.name)["reading"]
    path.unlink()
    path.symlink_to(assistant.folder / "link.png")
    assert "outside the folders" in assistant.refusal("look", reading=number)


def test_mistakes_are_explained_and_the_server_goes_on(assistant, reading):
    assert "not a file of a known format" in assistant.refusal("read", path="source.csv")
    assert "is not a file" in assistant.refusal("read", path="gone.png")
    assert "no reading 999" in assistant.refusal("table", reading=999)
    assert "has 1 charts" in assistant.refusal("table", reading=reading["reading"], chart=1)
    assert "outside the picture" in assistant.refusal("look", reading=reading["reading"], box=[9e3, 9e3, 1e4, 1e4])
