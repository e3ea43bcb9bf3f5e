import json
import logging
from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

import memveil
from nat.plugin_api import Context, MemoryEditor, MemoryItem
from pydantic_core import to_jsonable_python

from .config import MemveilConfig
from .errors import MemveilError
from .replies import Reply, reply_to

logger = logging.getLogger(__name__)

_ADD_OPTIONS = ("session_id", "kind", "retention", "ttl_seconds", "known_values", "private")
_SEARCH_OPTIONS = (
    "session_id",
    "intent",
    "max_tokens",
    "min_score",
    "filter",
    "time_zone",
    "as_of",
    "reveal",
)
_SELECTORS = ("session_id", "tag", "agent", "after", "before", "value")
_RECORDS = ("memory_id", "fact_id")

# The server's limits. A user or a model can pass them, and a refusal would fail the turn.
_MAX_QUERY_UNITS = 8000
_MAX_TOP_K = 100

_DEGRADED_NOTICE = "Memory could not be searched in full, so something may be missing."


class _Record(Reply):
    id: str


class _Match(_Record):
    score: float


class _Remembered(Reply):
    memories: list[_Record]
    degraded: list[str] | None = None


class _Removed(Reply):
    status: str


class _Recalled(Reply):
    trace_id: str
    context: str
    facts: list[_Record]
    memories: list[_Match]
    degraded: list[str]


class MemveilEditor(MemoryEditor):
    """Raises ValueError for arguments that it will not send, and MemveilError for a request that failed."""

    def __init__(self, config: MemveilConfig) -> None:
        self._client = memveil.AsyncMemveil(
            url=str(config.checked_url()),
            api_key=config.checked_key(),
            timeout=config.timeout,
            retries=config.retries,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def add_items(self, items: list[MemoryItem], **kwargs: Any) -> None:
        """Stores the items in order, each whole or not at all."""
        options = _conversation() | _fields("add_items", kwargs, _ADD_OPTIONS)
        bodies = [_body_of(item) | options for item in items]
        for body in bodies:
            try:
                reply = await reply_to(self._client.remember(**body), _Remembered)
            except MemveilError as error:
                # The agent stores its answer to "forget me" too, and that turn must not end as a failure.
                if error.code != "session_erased" or "session_id" in kwargs:
                    raise
                logger.warning("memveil stored nothing, because this conversation was erased.")
                continue
            if reply.degraded:
                logger.warning("memveil masked a write without: %s.", ", ".join(reply.degraded))

    async def search(self, query: str, top_k: int = 5, **kwargs: Any) -> list[MemoryItem]:
        """One item with all that was found, or none if nothing is known.

        The toolkit joins the items' texts into a system message. So the text is the server's `context`,
        where facts and history are quoted as data, and never a stored text by itself.
        """
        user_id = _filled("user_id", kwargs.pop("user_id", None))
        options = _conversation() | _fields("search", kwargs, _SEARCH_OPTIONS)
        if not query.strip():
            return []
        query, top_k = _shortened(query.strip()), min(top_k, _MAX_TOP_K)
        found = await reply_to(
            self._client.recall(user_id=user_id, query=query, top_k=top_k, **options), _Recalled
        )

        text = found.context
        if found.degraded:
            logger.warning(
                "memveil searched without: %s (trace %s).", ", ".join(found.degraded), found.trace_id
            )
            # The server's own warning is left out when `max_tokens` has no room for it.
            text = text or _DEGRADED_NOTICE
        if not text:
            return []
        metadata = {
            "memory_ids": [memory.id for memory in found.memories],
            "fact_ids": [fact.id for fact in found.facts],
            "degraded": found.degraded,
            "trace_id": found.trace_id,
        }
        best = max((memory.score for memory in found.memories), default=None)
        return [MemoryItem(user_id=user_id, memory=text, metadata=metadata, similarity_score=best)]

    async def remove_items(self, **kwargs: Any) -> None:
        """Forgets one record, or what passes all the selectors. With `user_id` alone, erases the user."""
        user_id = _filled("user_id", kwargs.pop("user_id", None))
        selection = _fields("remove_items", kwargs, (*_RECORDS, *_SELECTORS))
        # Leaving out a selector that came as None would delete more than was meant.
        for name, value in kwargs.items():
            if value is None or not str(value).strip():
                raise ValueError(f"memveil: `{name}` is empty, so nothing was removed.")

        for name, delete in zip(
            _RECORDS, (self._client.memories.delete, self._client.facts.delete), strict=True
        ):
            if name in kwargs:
                if len(kwargs) > 1:
                    raise ValueError(f"memveil: `{name}` goes with `user_id` alone.")
                await reply_to(delete(str(_record_id(name, kwargs[name])), user_id=user_id), Reply)
                return

        status = (await reply_to(self._remove(user_id, selection), _Removed)).status
        if status != "completed":
            logger.warning("memveil has hidden what was removed, and its purge is %s.", status)

    async def _remove(self, user_id: str, selection: dict[str, Any]) -> object:
        try:
            if selection:
                return await self._client.forget(user_id=user_id, **selection)
            return await self._client.erase(user_id=user_id)
        except memveil.MemveilError as error:
            # An earlier attempt, whose reply was lost, may have removed it.
            if error.may_have_run and error.code == "not_found":
                return {"status": "completed"}
            raise


def _fields(method: str, arguments: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    if unknown := sorted(arguments.keys() - set(known)):
        raise ValueError(
            f"memveil: {method} does not take {', '.join(unknown)}. Its options: {', '.join(known)}."
        )
    return _as_json({name: value for name, value in arguments.items() if value is not None})


def _as_json(fields: dict[str, Any]) -> dict[str, Any]:
    """The toolkit's values may be whatever pydantic can write, such as a UUID or a set."""
    return dict(json.loads(json.dumps(fields, default=to_jsonable_python, allow_nan=False)))


def _filled(name: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"memveil: `{name}` is required, as a string that is not blank.")
    return value


def _record_id(name: str, value: object) -> UUID:
    """It goes into a path, where any other text could name another route."""
    try:
        return UUID(str(value))
    except ValueError:
        raise ValueError(f"memveil: `{name}` must be the id of a record.") from None


def _conversation() -> dict[str, Any]:
    conversation_id = Context.get().conversation_id
    return {"session_id": conversation_id} if conversation_id else {}


def _body_of(item: MemoryItem) -> dict[str, Any]:
    messages = list(item.conversation or [])
    # The toolkit's add_memory tool makes a user's message of `memory`, and then passes both.
    if item.memory and all(message.get("content") != item.memory for message in messages):
        messages.append({"role": "user", "content": item.memory})
    if not messages:
        raise ValueError("memveil: an item needs a `conversation` or a `memory`.")
    user_id = _filled("user_id", item.user_id)
    return _as_json({"user_id": user_id, "messages": messages, "tags": item.tags, "metadata": item.metadata})


def _shortened(query: str) -> str:
    units = query.encode("utf-16-le", "replace")
    if len(units) <= 2 * _MAX_QUERY_UNITS:
        return query
    # The last word goes whole, since half of an address might not be recognised and masked.
    return units[: 2 * _MAX_QUERY_UNITS].decode("utf-16-le", "ignore").rsplit(maxsplit=1)[0]
