"""Makes methods of routes. Only the waiting differs between the two transports. The rules are in `Attempts`.

A redirect is never followed: it would take the body to a host that nobody configured.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator, Iterator
from contextlib import aclosing, closing
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import httpx

from ._attempts import Attempts
from ._listing import AsyncListing, Listing
from ._replies import read_json
from ._requests import Call, Download, Pages, Request, Settings, build

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Transport:
    http: httpx.Client
    settings: Settings
    api_key: str | Callable[[], str] = field(repr=False)

    def call(self, route: Callable[P, Call[T]]) -> Callable[P, T]:
        @wraps(route)
        def method(*args: P.args, **kwargs: P.kwargs) -> T:
            return self._run(route(*args, **kwargs))

        return method

    def pages(self, route: Callable[P, Pages[T]]) -> Callable[P, Listing[T]]:
        @wraps(route)
        def method(*args: P.args, **kwargs: P.kwargs) -> Listing[T]:
            request = route(*args, **kwargs).request
            return Listing(lambda cursor: self._run(_page(request, cursor)))

        return method

    def download(self, route: Callable[P, Download[T]]) -> Callable[P, Generator[T, None, None]]:
        @wraps(route)
        def method(*args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
            request = route(*args, **kwargs).request
            attempts, lines = Attempts(self.settings, request), _Lines()
            try:
                with closing(self._send(request, attempts, is_download=True)) as response:
                    for chunk in response.iter_bytes():
                        yield from map(attempts.read_line, lines.ended_by(chunk))
            except httpx.RequestError as cause:
                error = attempts.failure(cause)
            else:
                yield from map(attempts.read_line, lines.ended_by(b"\n"))
                return
            raise error

        return method

    def _run(self, call: Call[T]) -> T:
        attempts = Attempts(self.settings, call.request)
        return attempts.read(self._send(call.request, attempts), call.read)

    def _send(self, request: Request, attempts: Attempts, *, is_download: bool = False) -> httpx.Response:
        key = self.api_key if isinstance(self.api_key, str) else self.api_key()
        built = build(self.http, self.settings, key, request)
        while True:
            outcome: httpx.Response | Exception
            try:
                built.extensions["timeout"] = httpx.Timeout(attempts.time_left()).as_dict()
                outcome = self.http.send(built, stream=True, follow_redirects=False)
                if not (is_download and outcome.is_success):
                    outcome.stream = _UntilDeadline(outcome.stream, attempts)
                    with closing(outcome):
                        outcome.read()
                if attempts.succeeded(outcome):
                    return outcome
            except httpx.RequestError as error:
                outcome = error
            time.sleep(attempts.pause_after(outcome))


@dataclass(frozen=True)
class AsyncTransport:
    http: httpx.AsyncClient
    settings: Settings
    api_key: str | Callable[[], str | Awaitable[str]] = field(repr=False)

    def call(self, route: Callable[P, Call[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
        @wraps(route)
        async def method(*args: P.args, **kwargs: P.kwargs) -> T:
            return await self._run(route(*args, **kwargs))

        return method

    def pages(self, route: Callable[P, Pages[T]]) -> Callable[P, AsyncListing[T]]:
        @wraps(route)
        def method(*args: P.args, **kwargs: P.kwargs) -> AsyncListing[T]:
            request = route(*args, **kwargs).request
            return AsyncListing(lambda cursor: self._run(_page(request, cursor)))

        return method

    def download(self, route: Callable[P, Download[T]]) -> Callable[P, AsyncGenerator[T, None]]:
        @wraps(route)
        async def method(*args: P.args, **kwargs: P.kwargs) -> AsyncGenerator[T, None]:
            request = route(*args, **kwargs).request
            attempts, lines = Attempts(self.settings, request), _Lines()
            try:
                async with aclosing(await self._send(request, attempts, is_download=True)) as response:
                    async for chunk in response.aiter_bytes():
                        for line in lines.ended_by(chunk):
                            yield attempts.read_line(line)
            except httpx.RequestError as cause:
                error = attempts.failure(cause)
            else:
                for line in lines.ended_by(b"\n"):
                    yield attempts.read_line(line)
                return
            raise error

        return method

    async def _run(self, call: Call[T]) -> T:
        attempts = Attempts(self.settings, call.request)
        return attempts.read(await self._send(call.request, attempts), call.read)

    async def _send(
        self, request: Request, attempts: Attempts, *, is_download: bool = False
    ) -> httpx.Response:
        key = self.api_key if isinstance(self.api_key, str) else self.api_key()
        built = build(self.http, self.settings, key if isinstance(key, str) else await key, request)
        built.extensions["timeout"] = httpx.Timeout(self.settings.timeout).as_dict()

        async def attempt() -> httpx.Response:
            response = await self.http.send(built, stream=is_download, follow_redirects=False)
            if not response.is_success:
                async with aclosing(response):
                    await response.aread()
            return response

        while True:
            outcome: httpx.Response | Exception
            try:
                seconds = attempts.time_left()
                outcome = await asyncio.wait_for(attempt(), seconds)
                if attempts.succeeded(outcome):
                    return outcome
            except (httpx.RequestError, asyncio.TimeoutError) as error:
                outcome = error
            await asyncio.sleep(attempts.pause_after(outcome))


def _page(request: Request, cursor: str | None) -> Call[Any]:
    return Call(replace(request, fields={**request.fields, "cursor": cursor}), read_json)


class _Lines:
    """Not `iter_lines` of httpx, which also splits at U+2028, a character that JSON strings may hold."""

    def __init__(self) -> None:
        self._rest = b""

    def ended_by(self, chunk: bytes) -> list[bytes]:
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        return [line for line in lines if line]


class _UntilDeadline(httpx.SyncByteStream):
    """httpx times each read alone, so a reply that trickles would never run out."""

    def __init__(self, stream: object, attempts: Attempts) -> None:
        assert isinstance(stream, httpx.SyncByteStream)
        self._stream = stream
        self._attempts = attempts

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            self._attempts.time_left()
            yield chunk

    def close(self) -> None:
        self._stream.close()
