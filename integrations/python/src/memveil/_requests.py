"""What a method asks of the server, apart from how it is sent."""

import json
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, Literal, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    route: str
    # The body of a POST or a PATCH, and otherwise the query.
    fields: Mapping[str, object]
    id: str | None = None
    # None leaves a field out, except for these. There it is sent as null, and `...` leaves the field out.
    nullable: Collection[str] = ()
    # Whether to retry when the outcome is unknown: `safe` always, `keyed` with an idempotency key.
    repeat: Literal["safe", "keyed", "never"] = "safe"
    idempotency_key: str | None = None


@dataclass(frozen=True)
class Call(Generic[T]):
    request: Request
    # Raises ValueError for a reply that is not memveil's.
    read: Callable[[httpx.Response], T]


@dataclass(frozen=True)
class Pages(Generic[T]):
    request: Request


@dataclass(frozen=True)
class Download(Generic[T]):
    request: Request


@dataclass(frozen=True)
class Settings:
    url: str
    timeout: float
    retries: int
    traceparent: str | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://([^@/?#:\s]+|\[[\w:.]+\])(:\d+)?(/[^?#\s]*)?", self.url):
            raise ValueError("memveil: the URL must be like https://host:port, with no password in it.")
        if not 0 < self.timeout < float("inf"):
            raise ValueError("memveil: `timeout` must be a number of seconds above 0.")


def url_or_default(url: str | None) -> str:
    return ((os.getenv("MEMVEIL_URL") or "http://127.0.0.1:7700") if url is None else url).rstrip("/")


def key_or_default(api_key: T | None) -> T | str:
    # An empty key does not fall back to the variable, which may hold the root key.
    key = os.getenv("MEMVEIL_API_KEY") if api_key is None else api_key
    if not key:
        raise ValueError("memveil: give an api_key, or set MEMVEIL_API_KEY.")
    return key


def build(
    http: httpx.Client | httpx.AsyncClient, settings: Settings, key: str, request: Request
) -> httpx.Request:
    # Checked here, because the error from httpx would quote the key.
    if not re.fullmatch(r"[!-~]+", key.strip()):
        raise ValueError("memveil: the api_key must be printable ASCII with no spaces.")
    headers = {"Authorization": f"Bearer {key.strip()}"}
    if settings.traceparent:
        headers["traceparent"] = settings.traceparent
    if request.repeat == "keyed":
        headers["Idempotency-Key"] = quote(request.idempotency_key or str(uuid4()), safe="")

    method, path = request.route.split()
    if "{id}" in path:
        # URL parsing would drop such a path segment, and the request would reach another route.
        if request.id is None or request.id in ("", ".", ".."):
            raise ValueError('memveil: an id in a path cannot be empty, "." or "..".')
        path = path.replace("{id}", quote(request.id, safe=""))
    fields = {
        name: value
        for name, value in request.fields.items()
        if value is not ... and (value is not None or name in request.nullable)
    }
    if method in ("POST", "PATCH"):
        headers["Content-Type"] = "application/json"
        body = json.dumps(fields, default=_as_json, allow_nan=False, ensure_ascii=False)
        # A lone surrogate becomes a JSON escape, so that the server can name its field.
        content = body.encode(errors="backslashreplace")
        return http.build_request(method, settings.url + path, headers=headers, content=content)

    query = {name: _as_text(value) for name, value in fields.items()}
    # The user id goes in a header, because proxies log URLs.
    if "userId" in query:
        headers["Memveil-User"] = quote(query.pop("userId"), safe="")
    return http.build_request(method, settings.url + path, headers=headers, params=query)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def _as_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"memveil: a value of the type {type(value).__name__} cannot be sent as JSON.")
