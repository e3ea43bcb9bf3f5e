from collections.abc import Awaitable, Callable
from dataclasses import replace

import httpx
from typing_extensions import Self

from ._methods import AsyncMethods, Methods
from ._requests import Settings, key_or_default, url_or_default
from ._transport import AsyncTransport, Transport


class Memveil(Methods):
    """memveil's API, with one method for each route. Threads may share one client.

    url: The default is `MEMVEIL_URL`, or else http://127.0.0.1:7700.
    api_key: An API key, a JWT, or a function that returns a fresh one. The default is `MEMVEIL_API_KEY`.
    timeout: The seconds for a call, with all of its retries.
    traceparent: A W3C trace to continue.
    http_client: Your own connections, for certificates or a proxy. You close them yourself.
    """

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | Callable[[], str] | None = None,
        timeout: float = 30,
        retries: int = 3,
        traceparent: str | None = None,
        http_client: httpx.Client | None = None,
    ) -> None:
        settings, key = Settings(url_or_default(url), timeout, retries, traceparent), key_or_default(api_key)
        self._transport = Transport(http_client or httpx.Client(), settings, key)
        self._owns_connections = http_client is None
        super().__init__(self._transport)

    def with_options(self, *, timeout: float | None = None, traceparent: str | None = None) -> "Memveil":
        """A client with another deadline or trace, on the same connections."""
        old = self._transport
        new = _changed(old.settings, timeout, traceparent)
        return Memveil(**vars(new), api_key=old.api_key, http_client=old.http)

    def close(self) -> None:
        if self._owns_connections:
            self._transport.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncMemveil(AsyncMethods):
    """`Memveil` for asyncio. It takes the same arguments, and the function for `api_key` may be async."""

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | Callable[[], str | Awaitable[str]] | None = None,
        timeout: float = 30,
        retries: int = 3,
        traceparent: str | None = None,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        settings, key = Settings(url_or_default(url), timeout, retries, traceparent), key_or_default(api_key)
        self._transport = AsyncTransport(http_client or httpx.AsyncClient(), settings, key)
        self._owns_connections = http_client is None
        super().__init__(self._transport)

    def with_options(self, *, timeout: float | None = None, traceparent: str | None = None) -> "AsyncMemveil":
        """A client with another deadline or trace, on the same connections."""
        old = self._transport
        new = _changed(old.settings, timeout, traceparent)
        return AsyncMemveil(**vars(new), api_key=old.api_key, http_client=old.http)

    async def aclose(self) -> None:
        if self._owns_connections:
            await self._transport.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _changed(settings: Settings, timeout: float | None, traceparent: str | None) -> Settings:
    return replace(
        settings,
        timeout=settings.timeout if timeout is None else timeout,
        traceparent=traceparent or settings.traceparent,
    )
