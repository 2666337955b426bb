"""The two protocols, each through its official SDK. No key gets past this module."""

import os
from base64 import b64encode
from collections.abc import Callable
from http import HTTPStatus
from importlib import import_module
from typing import Any

from vizextract.errors import VizExtractError
from vizextract.llm.messages import Ending, Fault, Reply, Turn, quoted

SHORTEST_KEY = 8  # letters; anything shorter is a local server's placeholder, and may be part of any word
_OPENAI_HOSTS = (".openai.com", ".openai.azure.com")
_ENDINGS: dict[str | None, Ending] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "length": "truncated",
    "refusal": "refused",
    "content_filter": "refused",
}


def _media_type(image: bytes) -> str:
    return "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"


def _tokens(usage: Any, *names: str) -> list[int]:
    return [int(getattr(usage, name, None) or 0) for name in names]


class Provider:
    """`before_request` is called for each request, the SDK's own retries included, and may raise `Fault` to stop it."""

    name: str

    def __init__(self, base_url: str | None, timeout: float, retries: int, before_request: Callable[[], None]) -> None:
        self._sdk, self._timeout, prefix = import_module(self.name), timeout, self.name.upper()
        self._key_variable = f"{prefix}_API_KEY"
        try:
            http = self._sdk.DefaultHttpxClient(event_hooks={"request": [lambda _: before_request()]})
            self._client = self._connect(base_url=base_url, timeout=timeout, max_retries=retries, http_client=http)
        except VizExtractError:
            raise
        except Exception as error:  # whose message may hold a key
            raise VizExtractError(f"the {prefix}_ variables cannot be used: {type(error).__name__}") from None
        url = self._client.base_url
        if url.scheme not in ("http", "https") or not url.host:
            raise VizExtractError(f"the server's address ({prefix}_BASE_URL) must start with http:// or https://")
        self._host = url.netloc.decode()
        self.address = self._host + url.path
        keys = [key for key in (self._client.api_key, getattr(self._client, "auth_token", None)) if key]
        if not keys and not getattr(self._client, "credentials", None):
            raise VizExtractError(f"set {self._key_variable} to use the provider {self.name}")
        if not all(key.isascii() and key.isprintable() and key == key.strip() for key in keys):
            raise VizExtractError(f"{self._key_variable} holds a space, a line break or a letter that no key has")
        self._secrets = [secret for secret in (*keys, url.password) if len(secret) >= SHORTEST_KEY]

    def _connect(self, **settings: Any) -> Any:
        raise NotImplementedError

    def _send(self, model: str, turns: list[Turn], max_tokens: int) -> Reply:
        raise NotImplementedError

    def _scrubbed(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return text.encode(errors="replace").decode()

    def _explained(self, error: Exception) -> str:
        if stop := next((one for one in (error, error.__cause__) if isinstance(one, Fault)), None):
            return str(stop)
        if isinstance(error, self._sdk.APITimeoutError):
            return f"the request to {self._host} timed out after {self._timeout:g} s"
        if isinstance(error, self._sdk.APIConnectionError):
            return f"{self._host} could not be reached"
        if not isinstance(error, self._sdk.APIStatusError):
            return f"the answer of {self._host} is malformed: it does not follow the {self.name} protocol"
        status, body = error.status_code, error.body
        if status == HTTPStatus.UNAUTHORIZED:  # such a message often shows part of the key
            return f"{self._host} did not accept the key (HTTP 401); check {self._key_variable}"
        while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
            body = inner
        what = "has an outage" if status >= HTTPStatus.INTERNAL_SERVER_ERROR else "rejected the request"
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            what = "has a rate limit"
        return f"{self._host} {what} (HTTP {status}): {quoted(self._scrubbed(str(body or 'no reason given')))}"

    def send(self, model: str, turns: list[Turn], max_tokens: int) -> Reply:
        """Raises `Fault`."""
        try:
            reply = self._send(model, turns, max_tokens)
            return reply._replace(text=self._scrubbed(reply.text))
        except Exception as error:  # the SDKs pass on whatever a server answers, unchecked
            raise Fault(self._explained(error)) from None

    def close(self) -> None:
        self._client.close()


class Anthropic(Provider):
    name = "anthropic"

    def _connect(self, **settings: Any) -> Any:
        return self._sdk.Anthropic(**settings)

    def _send(self, model: str, turns: list[Turn], max_tokens: int) -> Reply:
        def picture(image: bytes) -> dict[str, Any]:
            source = {"type": "base64", "media_type": _media_type(image), "data": b64encode(image).decode()}
            return {"type": "image", "source": source}

        messages = [
            {"role": turn.role, "content": [*map(picture, turn.images), {"type": "text", "text": turn.text}]}
            for turn in turns
        ]
        answer = self._client.messages.create(model=model, messages=messages, max_tokens=max_tokens)
        text = "".join(block.text for block in answer.content if block.type == "text")
        tokens = _tokens(answer.usage, "input_tokens", "output_tokens")
        return Reply(text, _ENDINGS.get(answer.stop_reason, "whole"), *tokens)


class OpenAI(Provider):
    """OpenAI's reasoning models take only `max_completion_tokens`, and Ollama reads only `max_tokens`."""

    name = "openai"
    _wants_new_limit = False

    def _answer(self, max_tokens: int, **request: Any) -> Any:
        if not (self._wants_new_limit or f".{self._client.base_url.host}".endswith(_OPENAI_HOSTS)):
            try:
                return self._client.chat.completions.create(max_tokens=max_tokens, **request)
            except self._sdk.BadRequestError as error:
                if "max_completion_tokens" not in str(error):
                    raise
                self._wants_new_limit = True
        return self._client.chat.completions.create(max_completion_tokens=max_tokens, **request)

    def _connect(self, **settings: Any) -> Any:
        key = os.environ.get(self._key_variable)
        if not key and not (settings["base_url"] or os.environ.get("OPENAI_BASE_URL")):
            raise VizExtractError("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        return self._sdk.OpenAI(api_key=key or "none", **settings)  # the SDK wants one, and a local server does not

    def _send(self, model: str, turns: list[Turn], max_tokens: int) -> Reply:
        def content(turn: Turn) -> str | list[dict[str, Any]]:
            urls = [f"data:{_media_type(image)};base64,{b64encode(image).decode()}" for image in turn.images]
            pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            return [*pictures, {"type": "text", "text": turn.text}] if pictures else turn.text

        messages = [{"role": turn.role, "content": content(turn)} for turn in turns]
        answer = self._answer(max_tokens, model=model, messages=messages)
        choice, tokens = answer.choices[0], _tokens(answer.usage, "prompt_tokens", "completion_tokens")
        if choice.message.refusal:
            return Reply(choice.message.refusal, "refused", *tokens)
        return Reply(choice.message.content or "", _ENDINGS.get(choice.finish_reason, "whole"), *tokens)


PROVIDERS = {provider.name: provider for provider in (Anthropic, OpenAI)}
