"""memveil as a middleware for LangChain's `create_agent`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import AnyMessage, SystemMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime
from pydantic import TypeAdapter

from ._client import Memveil
from ._turn import Turn
from .types import KnownValue

__all__ = ["MemveilMiddleware"]


class MemveilMiddleware(AgentMiddleware[AgentState[Any], Any, Any]):
    """Masks what the model is sent, adds recalled context, restores the reply, and stores the turn.

    Put it last in the list, so that it sees what other middleware adds. The key needs `memory:read`,
    `memory:write` and `pii:restore`. The first three options may be functions of the run's `Runtime`.

    user_id: May be left out with a key that is bound to a user.
    session_id: The default is the run's `thread_id`.
    known_values: Values from your own records, such as the user's name, to be masked wherever they appear.
    max_tokens: Caps the recalled context.
    time_zone: The user's, for phrases such as "yesterday".
    """

    def __init__(
        self,
        memveil: Memveil,
        *,
        user_id: str | Callable[[Runtime[Any]], str] | None = None,
        session_id: str | Callable[[Runtime[Any]], str] | None = None,
        known_values: Sequence[str | KnownValue]
        | Callable[[Runtime[Any]], Sequence[str | KnownValue]]
        | None = None,
        max_tokens: int | None = None,
        time_zone: str | None = None,
    ) -> None:
        self._memveil = memveil
        self._user_id = user_id
        self._session_id = session_id
        self._known_values = known_values
        self._max_tokens = max_tokens
        self._time_zone = time_zone

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        turn = self._turn(request.runtime)
        return _finish(turn, handler(self._prepare(turn, request)))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        turn = self._turn(request.runtime)
        response = await handler(await asyncio.to_thread(self._prepare, turn, request))
        return await asyncio.to_thread(_finish, turn, response)

    def _turn(self, runtime: Runtime[Any]) -> Turn:
        user, session, known = self._user_id, self._session_id, self._known_values
        thread = get_config().get("configurable", {}).get("thread_id")
        if session is None and thread is not None:
            session = str(thread)
        return Turn(
            self._memveil,
            user_id=user(runtime) if callable(user) else user,
            session_id=session(runtime) if callable(session) else session,
            known_values=known(runtime) if callable(known) else known,
        )

    def _prepare(self, turn: Turn, request: ModelRequest[Any]) -> ModelRequest[Any]:
        system: list[AnyMessage] = [request.system_message] if request.system_message else []
        messages = turn.mask([*system, *request.messages])
        context = turn.recall(messages, self._max_tokens, self._time_zone)
        first = messages.pop(0) if messages and isinstance(messages[0], SystemMessage) else None
        assert first is None or isinstance(first, SystemMessage)
        return request.override(system_message=_with_context(first, context), messages=messages)


def _with_context(system: SystemMessage | None, context: str) -> SystemMessage | None:
    """Some providers take only one system message, so the context joins it."""
    if not context:
        return system
    if system is None:
        return SystemMessage(context)
    if isinstance(system.content, str):
        return system.model_copy(update={"content": f"{system.content}\n\n{context}"})
    return system.model_copy(update={"content": [*system.content, {"type": "text", "text": context}]})


def _finish(turn: Turn, response: ModelResponse[Any]) -> ModelResponse[Any]:
    structured = response.structured_response
    adapter: TypeAdapter[object] = TypeAdapter(type(structured))
    masked = adapter.dump_python(structured, by_alias=True)
    messages, data = turn.restore(response.result, masked)
    turn.store(response.result)
    return ModelResponse(messages, structured if data == masked else adapter.validate_python(data))
