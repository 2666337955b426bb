"""The options that choose a language model as the reader."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vizextract.cli.messages import complain
from vizextract.errors import VizExtractError

if TYPE_CHECKING:
    from vizextract.llm.reader import LlmReader


class Mode(StrEnum):
    local = "local"
    auto = "auto"
    llm = "llm"


class Protocol(StrEnum):
    anthropic = "anthropic"
    openai = "openai"


Reader = Annotated[
    Mode,
    typer.Option(
        case_sensitive=False,
        help="local sends nothing; auto sends the charts that it cannot verify to a language model; llm sends all.",
    ),
]
Provider = Annotated[
    Protocol | None,
    typer.Option(
        case_sensitive=False,
        help="openai is also any compatible server. Address and key come from variables such as OPENAI_BASE_URL.",
    ),
]
Model = Annotated[str | None, typer.Option(help="The language model's name at the provider.")]
MaxRequests = Annotated[int, typer.Option(min=0, help="The most requests that this run sends. A chart takes three.")]
Concurrency = Annotated[int, typer.Option(min=1, max=256, help="The most requests under way at once.")]
RequestTimeout = Annotated[float, typer.Option(min=0.1, max=1e6, help="Seconds to wait for one reply.")]
MaxTokens = Annotated[int, typer.Option(min=1, help="The longest reply that the model may give.")]
CacheFolder = Annotated[Path | None, typer.Option(help="Keep replies here instead of in ~/.cache/vizextract/llm.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither use nor keep replies.")]


def llm_reader(mode: Mode, provider: Protocol | None, model: str | None, **settings: Any) -> "LlmReader | None":
    if mode is Mode.local:
        if provider or model:
            complain("--provider and --model do nothing without --reader auto or --reader llm")
        return None
    if not provider or not model:
        raise VizExtractError(f"--reader {mode} needs --provider (anthropic or openai) and --model")
    from vizextract.llm.reader import LlmReader

    return LlmReader(provider.value, model, mode="auto" if mode == "auto" else "llm", **settings)
