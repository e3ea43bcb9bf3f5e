"""The rules of one call, for both clients: its deadline, its retries and its errors."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import httpx

from ._errors import MemveilError
from ._replies import json_object
from ._requests import Request, Settings

T = TypeVar("T")

_FIRST_PAUSE = 0.2
_OUTAGES = {None, 502, 503, 504}


class Attempts:
    """Errors are raised outside `except` blocks. Those of httpx hold the key, and must not be chained."""

    def __init__(self, settings: Settings, request: Request) -> None:
        self._settings = settings
        self._request = request
        self._method, path = request.route.split()
        # With `{id}` left in, since a session's id is the caller's own.
        self._label = f"memveil: {self._method} {settings.url}{path}"
        self._deadline = time.monotonic() + settings.timeout
        self._retried = 0
        self._may_have_run = False

    def time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise httpx.TimeoutException("The deadline has passed.")
        return left

    def succeeded(self, response: httpx.Response) -> bool:
        # A 404 on a retried DELETE counts, because the earlier attempt may have deleted the record.
        is_gone = self._may_have_run and self._method == "DELETE" and response.status_code == 404
        return response.is_success or is_gone

    def pause_after(self, outcome: httpx.Response | Exception) -> float:
        """The seconds to wait before the next attempt. Raises the call's error if there is to be none."""
        pause: float = _FIRST_PAUSE * 2**self._retried * random.uniform(0.5, 1.5)
        if isinstance(outcome, httpx.Response):
            error = self._refusal(outcome)
            asked = outcome.headers.get("Retry-After", "")
            pause = max(pause, int(asked) if asked.isdecimal() else 0)
        else:
            error = self.failure(outcome)
        was_not_begun = error.status == 429 or error.code == "overloaded"
        is_outage = not was_not_begun and error.status in _OUTAGES
        self._may_have_run = error.may_have_run = self._may_have_run or is_outage
        may_repeat = was_not_begun or (is_outage and self._request.repeat != "never")
        # Better the real cause now than a timeout after a wait that cannot help.
        is_late = time.monotonic() + pause >= self._deadline
        if not may_repeat or is_late or self._retried >= self._settings.retries:
            raise error
        self._retried += 1
        return pause

    def read(self, response: httpx.Response, read: Callable[[httpx.Response], T]) -> T:
        with suppress(ValueError):
            return read(response)
        raise self._not_memveil(response.status_code)

    def read_line(self, line: bytes) -> Any:
        with suppress(ValueError):
            return json_object(line)
        raise self._not_memveil(200)

    def failure(self, cause: Exception) -> MemveilError:
        if isinstance(cause, httpx.TimeoutException) or not isinstance(cause, httpx.RequestError):
            return MemveilError("timeout", f"{self._label} had no reply within {self._settings.timeout:g} s.")
        # A protocol error quotes the bytes that it could not read.
        shown = type(cause).__name__ if isinstance(cause, httpx.ProtocolError) else repr(cause)
        return MemveilError("unreachable", f"{self._label} failed: {shown}. Is the server running there?")

    def _refusal(self, response: httpx.Response) -> MemveilError:
        """Only memveil's own words are passed on: a proxy's error page may quote the request."""
        status, problem = response.status_code, {}
        with suppress(ValueError):
            problem = json_object(response.content)
        code, detail, trace_id = problem.get("code"), problem.get("detail"), problem.get("traceId")
        if not (isinstance(code, str) and isinstance(detail, str)):
            return self._not_memveil(status)
        return MemveilError(
            code,
            f"{self._label} answered {status} {code}: {detail} (trace {trace_id})",
            status=status,
            field=problem.get("field"),
            trace_id=trace_id,
            current_version=problem.get("currentVersion"),
            effect_status=problem.get("effectStatus"),
        )

    def _not_memveil(self, status: int) -> MemveilError:
        advice = "Check `url`, and any proxy on the way."
        message = f"{self._label} answered {status}, but not as memveil does. {advice}"
        return MemveilError("bad_reply", message, status=status)
