"""A vision language model as a second reader."""

import logging
import os
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, Self

from vizextract.batch.workers import in_order
from vizextract.errors import VizExtractError
from vizextract.inputs.picture import Picture
from vizextract.llm import defaults
from vizextract.llm.cache import Cache, default_folder
from vizextract.llm.client import Client, Limits, Usage
from vizextract.llm.crop import image_of
from vizextract.llm.messages import Fault
from vizextract.llm.providers import PROVIDERS
from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.networks import Models
from vizextract.reading.pipeline import PanelReading

REJECTED = Doubt(
    "model_disagrees", "The model compared a replot of these numbers with the image, and says that they differ."
)


class LlmReader:
    """Sends charts to a model: with `mode="auto"` those that were not verified locally, and with `"llm"` all.

    The key comes from the SDK's variable, and so does the address unless `base_url` is given. `cache` is a folder, True
    for the user's cache folder, or False. The limits hold for the reader's whole life, in however many threads.
    """

    def __init__(
        self,
        provider: Literal["anthropic", "openai"],
        model: str,
        *,
        mode: Literal["auto", "llm"] = "auto",
        base_url: str | None = None,
        cache: str | os.PathLike[str] | bool = True,
        max_requests: int = defaults.MAX_REQUESTS,
        concurrency: int = defaults.CONCURRENCY,
        timeout: float = defaults.TIMEOUT,
        max_tokens: int = defaults.MAX_TOKENS,
        retries: int = defaults.RETRIES,
    ) -> None:
        if provider not in PROVIDERS:
            raise VizExtractError(f"unknown provider {provider!r}; choose {' or '.join(PROVIDERS)}")
        if mode not in ("auto", "llm"):
            raise VizExtractError(f"unknown mode {mode!r}; choose auto or llm")
        if not find_spec(provider):
            raise VizExtractError('a model needs the extra llm: pip install ".[llm]" in the folder of vizextract')
        self.provider, self.model, self.mode, self.concurrency = provider, model, mode, concurrency
        self._report: Callable[[str], None] = logging.getLogger("vizextract").warning
        limits = Limits(max_requests, concurrency, timeout, max_tokens, retries)
        self._client = Client(provider, model, base_url, limits)
        if cache:
            self._client.cache = Cache(default_folder() if cache is True else Path(cache))

    @property
    def usage(self) -> Usage:
        """The requests and tokens so far."""
        return replace(self._client.usage)

    def reporting(self, report: Callable[[str], None]) -> Self:
        """The same reader, with its limits and counts, telling its faults to `report` instead of the log."""
        twin = copy(self)
        twin._report = report
        return twin

    def _read(self, picture: Picture, seen: PanelReading | None, local: Chart | None, models: Models) -> Chart:
        from vizextract.llm import steps
        from vizextract.llm.merge import doubted, merge
        from vizextract.llm.unanchored import unanchored

        image = image_of(picture, local)
        read, conversation = steps.extract(self._client, image)
        chart = merge(seen, local, read, models) if seen and local else unanchored(read, picture, None, models)
        same = steps.looks_the_same(self._client, image, steps.replot(self._client, conversation, chart))
        notes = (f"Read with the model {self.model}.", *chart.notes)
        return replace(doubted(chart, [] if same else [REJECTED]), reader="llm", notes=notes)

    def _second_reading(
        self, picture: Picture, seen: PanelReading | None, local: Chart | None, models: Models
    ) -> Chart | None:
        if self.mode == "auto" and (local is None or local.status == "verified"):
            return local
        try:
            return self._read(picture, seen, local, models)
        except Fault as fault:
            reason = str(fault)
        except Exception as error:  # whatever a model says, it must not cost the local result
            reason = f"using the model's reading failed with {type(error).__name__}"
        note = f"The local result is kept, as {reason}."
        self._report(f"page {picture.page}: {note}" if picture.page else note)
        return local and replace(local, notes=(*local.notes, note))

    def reread(self, picture: Picture, studies: list[PanelReading], charts: list[Chart], models: Models) -> list[Chart]:
        """A picture's charts after the second reading. `studies[i]` is what `charts[i]` was concluded from."""
        cases: list[tuple[PanelReading | None, Chart | None]] = [*zip(studies, charts, strict=True)] or [(None, None)]
        threads = min(self.concurrency, len(cases))
        return [*filter(None, in_order(lambda case: self._second_reading(picture, *case, models), cases, threads))]

    def close(self) -> None:
        """Send nothing more, and drop the connections."""
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
