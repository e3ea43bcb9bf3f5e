"""Requests to the server, each with a deadline and retries."""

import asyncio
import json
import random
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import to_jsonable_python

from .config import MemveilConfig
from .errors import MemveilError

_PASSING_FAULTS = {429, 502, 503, 504}


class Reply(BaseModel):
    """The fields of a reply that are read. Any others are ignored, so that the server may grow."""

    model_config = ConfigDict(alias_generator=to_camel)


class _Problem(Reply):
    code: str
    detail: str
    trace_id: str


class _Removed(Reply):
    status: str


R = TypeVar("R", bound=Reply)


class Api:
    def __init__(self, config: MemveilConfig) -> None:
        self._timeout = config.timeout
        self._retries = config.retries
        self._client = httpx.AsyncClient(
            base_url=config.checked_url(),
            headers={"Authorization": f"Bearer {config.checked_key()}"},
            # `_send` has the deadline. httpx times each read alone, so a trickling reply never runs out.
            timeout=None,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def post(self, path: str, body: dict[str, Any], reply: type[R]) -> R:
        response, _ = await self._send(self._post_request(path, body))
        return _read(response, reply)

    async def remove(self, path: str, user_id: str, selection: dict[str, Any] | None = None) -> str:
        """Deletes the record at `path`, or posts a selection to it. Returns the status of the purge."""
        if selection is None:
            # In a header, because proxies log URLs.
            headers = {"Memveil-User": quote(user_id, safe="")}
            request = self._client.build_request("DELETE", path, headers=headers)
        else:
            request = self._post_request(path, {"userId": user_id} | selection)
        response, maybe_done = await self._send(request)
        if response.status_code == 204:
            return "completed"
        try:
            return _read(response, _Removed).status
        except MemveilError as error:
            if maybe_done and error.code == "not_found":
                return "completed"
            raise

    def _post_request(self, path: str, body: dict[str, Any]) -> httpx.Request:
        # All attempts share the key, so a write whose reply was lost is not made twice.
        headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid4())}
        content = json.dumps(body, default=to_jsonable_python, allow_nan=False)
        return self._client.build_request("POST", path, headers=headers, content=content)

    async def _send(self, request: httpx.Request) -> tuple[httpx.Response, bool]:
        """The last reply, and whether an earlier attempt may have taken effect unseen."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + self._timeout
        attempt, maybe_done = 0, False
        while True:
            outcome = await self._attempt(request, deadline)
            pause = 0.2 * 2**attempt * random.uniform(0.5, 1)
            if isinstance(outcome, httpx.Response):
                if outcome.status_code not in _PASSING_FAULTS:
                    break
                asked = outcome.headers.get("Retry-After", "")
                pause += int(asked) if asked.isdecimal() else 0
            # Better the real cause now than a timeout after a wait that cannot help.
            if attempt == self._retries or clock() + pause >= deadline:
                break
            await asyncio.sleep(pause)
            attempt += 1
            maybe_done |= isinstance(outcome, MemveilError) or not _was_not_begun(outcome)
        if isinstance(outcome, MemveilError):
            raise outcome
        return outcome, maybe_done

    async def _attempt(self, request: httpx.Request, deadline: float) -> httpx.Response | MemveilError:
        """The error is returned, so that it is not chained to httpx's, which holds the key."""
        try:
            async with asyncio.timeout_at(deadline):
                return await self._client.send(request)
        except TimeoutError:
            return MemveilError(f"{_label(request)} had no reply within {self._timeout:g} s.", code="timeout")
        except httpx.RequestError as error:
            # A protocol error quotes the bytes that it could not read.
            cause = type(error).__name__ if isinstance(error, httpx.ProtocolError) else repr(error)
            return MemveilError(
                f"{_label(request)} failed: {cause}. Is the server running there?", code="unreachable"
            )


def _label(request: httpx.Request) -> str:
    return f"memveil: {request.method} {request.url}"


def _was_not_begun(response: httpx.Response) -> bool:
    return response.status_code == 429 or _error_of(response).code == "overloaded"


def _read(response: httpx.Response, reply: type[R]) -> R:
    parsed = _parse(response, reply) if response.is_success else None
    if parsed is None:
        raise _error_of(response)
    return parsed


def _parse(response: httpx.Response, reply: type[R]) -> R | None:
    try:
        return reply.model_validate_json(response.content)
    except ValidationError:
        return None


def _error_of(response: httpx.Response) -> MemveilError:
    """Only memveil's own words are passed on: a proxy's error page may quote the request."""
    status = response.status_code
    start = f"{_label(response.request)} answered {status}"
    problem = _parse(response, _Problem)
    if problem is None:
        message = f"{start}, but not as memveil does. Check `url`, and any proxy on the way."
        return MemveilError(message, code="unexpected_reply", status=status)
    message = f"{start} {problem.code}: {problem.detail} (trace {problem.trace_id})"
    return MemveilError(message, code=problem.code, status=status, trace_id=problem.trace_id)
