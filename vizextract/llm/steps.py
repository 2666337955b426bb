"""PlotExtract's four steps: extract, describe a replot, draw it, and compare it in a fresh conversation."""

import re
from collections.abc import Callable
from typing import TypeVar

from vizextract.llm import prompts
from vizextract.llm.client import Client
from vizextract.llm.forms import Extraction, Invalid, filled, json_in
from vizextract.llm.messages import Fault, Turn, quoted
from vizextract.llm.replot import Description, draw, request_for
from vizextract.model.chart import Chart

Answer = TypeVar("Answer")

MOST_REPAIRS = 2  # of one answer


def _answered(client: Client, turns: list[Turn], what: str, use: Callable[[str], Answer]) -> tuple[Answer, str]:
    """What `use` makes of the model's reply, and that reply. Its errors go back to the model."""
    for _ in range(MOST_REPAIRS + 1):
        reply = client.ask(turns)
        try:
            return use(reply), reply
        except Invalid as invalid:
            error = str(invalid)
            turns = [*turns, Turn("assistant", reply), Turn("user", prompts.REPAIR.format(error=error))]
    raise Fault(f"the {what} was still malformed after {MOST_REPAIRS} repairs: {quoted(error)}")


def _extraction(reply: str) -> Extraction:
    record = json_in(reply)
    if record.get("extractable") is False:
        raise Fault(f"the model declined to read it: {quoted(str(record.get('reason') or 'no reason given'))}")
    return filled(Extraction, record)


def _verdict(reply: str) -> bool:
    """A no may have reasons after it. A yes may not, as they could take it back."""
    found = re.match(r"\W*(?:(?P<yes>yes)\W*$|no\b)", reply, re.IGNORECASE)
    if not found:
        raise Invalid("it must be the one word yes or no")
    return bool(found["yes"])


def extract(client: Client, image: bytes) -> tuple[Extraction, list[Turn]]:
    """Step 1. Gives the conversation too."""
    turns = [Turn("user", prompts.EXTRACT, (image,))]
    extraction, reply = _answered(client, turns, "reading", _extraction)
    return extraction, [*turns, Turn("assistant", reply)]


def replot(client: Client, conversation: list[Turn], chart: Chart) -> bytes:
    """Steps 2 and 3."""
    turns = [*conversation, Turn("user", request_for(chart))]
    return _answered(client, turns, "replot", lambda reply: draw(chart, filled(Description, json_in(reply))))[0]


def looks_the_same(client: Client, image: bytes, replotted: bytes) -> bool:
    """Step 4."""
    return _answered(client, [Turn("user", prompts.COMPARE, (image, replotted))], "comparison", _verdict)[0]
