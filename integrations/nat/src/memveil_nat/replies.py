"""Turns the client's replies and errors into the provider's own."""

from collections.abc import Awaitable
from typing import TypeVar

import memveil
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from .errors import MemveilError


class Reply(BaseModel):
    """The fields of a reply that are read. Any others are ignored, so that the server may grow."""

    model_config = ConfigDict(alias_generator=to_camel)


R = TypeVar("R", bound=Reply)


async def reply_to(call: Awaitable[object], reply: type[R]) -> R:
    """Raises outside `except`, so that the error is not chained to pydantic's, which quotes the reply."""
    try:
        return reply.model_validate(await call or {})
    except memveil.MemveilError as failure:
        code = "unexpected_reply" if failure.code == "bad_reply" else failure.code
        error = MemveilError(str(failure), code=code, status=failure.status, trace_id=failure.trace_id)
    except ValidationError:
        message = (
            "memveil: the server answered, but not as memveil does. Check `url`, and any proxy on the way."
        )
        error = MemveilError(message, code="unexpected_reply", status=200)
    raise error
