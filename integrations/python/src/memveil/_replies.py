"""Reads the server's replies."""

import json
import re
from dataclasses import dataclass
from typing import Any

import httpx


@dataclass(frozen=True)
class Report:
    """A report for the person, and what the officer should know about it."""

    html: str
    """The file to send."""
    file_name: str
    request_id: str
    """For `requests.get`."""
    notice: str | None
    """Set if the request matched nobody."""
    warning: str | None
    left_out: dict[str, int]
    """How many `maskedValues`, `privateRecords` and `holds` the report does not show."""


def json_object(content: bytes) -> Any:
    """The route's signature gives the result its type."""
    value = json.loads(content)
    if isinstance(value, dict):
        return value
    raise ValueError("The reply is no JSON object.")


def read_json(response: httpx.Response) -> Any:
    return json_object(response.content)


def read_nothing(response: httpx.Response) -> None:
    if response.status_code == 200:
        raise ValueError("The reply has a body.")


def read_text(response: httpx.Response) -> str:
    return response.text


def read_report(response: httpx.Response) -> Report:
    headers = response.headers
    name = re.search(r'filename="(.+)"', headers.get("Content-Disposition", ""))
    return Report(
        html=response.text,
        file_name=name[1] if name else "memveil-report.html",
        request_id=headers.get("Memveil-Request-Id", ""),
        notice=headers.get("Memveil-Notice"),
        warning=headers.get("Memveil-Warning"),
        left_out=json.loads(headers.get("Memveil-Left-Out", "{}")),
    )
