"""Asks a model from any number of threads, within limits that they share."""

import math
from dataclasses import dataclass
from threading import BoundedSemaphore, Lock

from vizextract.errors import VizExtractError
from vizextract.llm.cache import Cache, fingerprint
from vizextract.llm.messages import Fault, Reply, Turn, quoted
from vizextract.llm.providers import PROVIDERS

MOST_FAILURES = 5  # in a row, after which a server is left in peace


@dataclass(frozen=True)
class Limits:
    max_requests: int
    concurrency: int
    timeout: float
    max_tokens: int
    retries: int

    def __post_init__(self) -> None:
        for name, least in dict(max_requests=0, concurrency=1, timeout=0.01, max_tokens=1, retries=0).items():
            if not least <= getattr(self, name) < math.inf:
                raise VizExtractError(f"{name} must be {least} or more, not {getattr(self, name)}")


@dataclass
class Usage:
    """`requests` were sent, retries included, and the tokens are theirs. `cached` replies cost nothing."""

    requests: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __str__(self) -> str:
        tokens = f"{self.input_tokens} tokens in and {self.output_tokens} out"
        return f"{self.requests} request{'s' * (self.requests != 1)} sent, {tokens}; {self.cached} from the cache"


class Client:
    def __init__(self, provider: str, model: str, base_url: str | None, limits: Limits) -> None:
        self.model, self.limits, self.usage = model, limits, Usage()
        self.cache: Cache | None = None
        self._lock, self._slots = Lock(), BoundedSemaphore(limits.concurrency)
        self._failures = 0
        self._stopped: str | None = None
        self._provider = PROVIDERS[provider](base_url, limits.timeout, limits.retries, self._count_request)

    def _check_allowed(self) -> None:
        if self._stopped:
            raise Fault(self._stopped)
        if self.usage.requests >= self.limits.max_requests:
            raise Fault(f"the cap of {self.limits.max_requests} on requests was reached (see --max-requests)")

    def _count_request(self) -> None:
        with self._lock:
            self._check_allowed()
            self.usage.requests += 1

    def _fetch(self, turns: list[Turn]) -> Reply:
        with self._slots:
            self._check_allowed()
            try:
                reply = self._provider.send(self.model, turns, self.limits.max_tokens)
            except Fault as fault:
                with self._lock:
                    self._failures += 1
                    if self._failures == MOST_FAILURES:
                        self._stopped = f"no more is sent after {MOST_FAILURES} failures in a row, the last as {fault}"
                raise
        with self._lock:
            self._failures = 0
            self.usage.input_tokens += reply.input_tokens
            self.usage.output_tokens += reply.output_tokens
        return reply

    def _reply(self, turns: list[Turn]) -> Reply:
        name = fingerprint((self._provider.name, self._provider.address, self.model, self.limits.max_tokens), turns)
        if self.cache and (reply := self.cache.get(name)):
            with self._lock:
                self.usage.cached += 1
            return reply
        reply = self._fetch(turns)
        if self.cache:
            self.cache.put(name, reply)
        return reply

    def ask(self, turns: list[Turn]) -> str:
        """The model's next turn. Raises `Fault` unless that is whole."""
        reply = self._reply(turns)
        if reply.ending == "refused":
            raise Fault(f"the model refused: {quoted(reply.text)}" if reply.text else "the model refused")
        if reply.ending == "truncated":
            raise Fault(f"the reply was truncated, with {self.limits.max_tokens} tokens allowed (see --max-tokens)")
        text = reply.text.rpartition("</think>")[2].strip()  # local servers leave a model's reasoning in its reply
        if not text:
            raise Fault("the reply was empty")
        return text

    def close(self) -> None:
        self._stopped = "the reader was closed"
        self._provider.close()
