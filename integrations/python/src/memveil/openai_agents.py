"""memveil as a session of the OpenAI Agents SDK."""

import asyncio
import base64
import copy
import json
import logging
import re
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from typing import Any, cast
from uuid import uuid4

from agents import SessionSettings, TResponseInputItem

from ._client import Memveil
from ._errors import CLOSED_TO_WRITES, MemveilError
from ._limits import TEXT_LENGTH
from ._outline import from_outline, to_outline
from ._records import delete_all
from ._restorer import is_json
from .types import Memory

__all__ = ["MemveilSession"]

logger = logging.getLogger("memveil")

_Item = dict[str, Any]

_TAG = "openai-agents"
# In characters. At four bytes each, this still fits the 16 KiB of a memory's metadata.
_LONGEST_ENVELOPE = 2000
# A character may take two of the server's units.
_LONGEST_PART = TEXT_LENGTH // 2
# It ends after a space if it can, so that no value is cut in two and then missed by detection.
_PART = re.compile(rf".{{1,{_LONGEST_PART - 1}}}(?:\s|\Z)|.{{1,{_LONGEST_PART}}}", re.DOTALL)


class MemveilSession:
    """Keeps a conversation's items in one user's memory. The key needs `pii:reveal`, to give them back.

    A message is stored as what its author said, so it is recalled and gives facts like any other. Every other
    item is stored under the role `tool`. The session does not mask what the model is sent: the proxy does.
    """

    def __init__(
        self,
        memveil: Memveil,
        *,
        session_id: str,
        user_id: str | None = None,
        session_settings: SessionSettings | None = None,
    ) -> None:
        self.session_id = session_id
        self.session_settings = session_settings
        self._memveil = memveil
        self._user_id = user_id

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        """The last `limit` items, or all of them, oldest first."""
        if limit is None and self.session_settings:
            limit = self.session_settings.limit
        newest = await asyncio.to_thread(lambda: list(islice(self._newest_first(), limit)))
        items = [_item_of(parts) for parts in reversed(newest)]
        if limit is None:
            # A call may have expired or been forgotten, and providers refuse an output that has none.
            calls = {item.get("call_id") for item in items if not _is_output(item)}
            items = [item for item in items if not _is_output(item) or item.get("call_id") in calls]
        return cast("list[TResponseInputItem]", items)

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        """Stores the items in order, each whole or not at all."""
        await asyncio.to_thread(self._add, [_storable(json.loads(json.dumps(item))) for item in items])

    async def pop_item(self) -> TResponseInputItem | None:
        parts = await asyncio.to_thread(lambda: next(self._newest_first(), None))
        if parts is None:
            return None
        await asyncio.to_thread(delete_all, self._memveil, self._user_id, parts)
        return cast("TResponseInputItem", _item_of(parts))

    async def clear_session(self) -> None:
        """Deletes item by item, because a deletion of the whole session would close it for a day."""
        memories = self._memveil.memories.list(user_id=self._user_id, session_id=self.session_id, tag=_TAG)
        await asyncio.to_thread(delete_all, self._memveil, self._user_id, memories)

    def _add(self, items: list[_Item]) -> None:
        for item in items:
            role, texts, metadata = _memories_of(item)
            name = uuid4().hex
            try:
                self._memveil.remember(
                    user_id=self._user_id,
                    session_id=self.session_id,
                    messages=[
                        {"role": role, "content": text, "sourceId": f"{name}/{index}/{len(texts)}"}
                        for index, text in enumerate(texts)
                    ],
                    metadata=metadata,
                    tags=[_TAG],
                    # One class for all, or a short answer would leave the conversation before its question.
                    retention="episode",
                )
            except MemveilError as error:
                # The run stores its answer to "forget me" too, and must not end as a failure.
                if error.code not in CLOSED_TO_WRITES:
                    raise
                logger.warning("memveil stored no items: %s", error)
                return

    def _newest_first(self) -> Iterator[list[Memory]]:
        """The memories of each item. An item that has lost one of them is left out."""
        memories = self._memveil.memories.list(
            user_id=self._user_id,
            session_id=self.session_id,
            kind="message",
            tag=_TAG,
            order="newest",
            reveal=True,
        )
        for _, group in groupby(memories, lambda memory: _source(memory)[0]):
            parts = sorted(group, key=_source)
            if len(parts) == _source(parts[0])[2]:
                yield parts


def _source(memory: Memory) -> tuple[str, int, int]:
    """The item that a memory is part of, the index of that part, and the number of parts."""
    name, index, count = str(memory["sourceId"]).split("/")
    return name, int(index), int(count)


def _is_output(item: _Item) -> bool:
    return str(item.get("type")).endswith("_call_output")


def _speech_in(item: _Item) -> tuple[_Item, str]:
    """Where a message of one text has that text."""
    match item.get("content"):
        case [{"text": str()} as part]:
            return part, "text"
        case _:
            return item, "content"


def _memories_of(item: _Item) -> tuple[str, list[str], dict[str, str]]:
    envelope = copy.deepcopy(item)
    holder, key = _speech_in(envelope)
    text = holder.get(key)
    if item.get("role") in ("user", "assistant") and isinstance(text, str) and text.strip():
        holder[key] = ""
        outline = to_outline(envelope)
        if len(outline) <= _LONGEST_ENVELOPE:
            return item["role"], _PART.findall(text), {"envelope": outline}
    return "tool", _PART.findall(to_outline(item)), {}


def _item_of(parts: list[Memory]) -> _Item:
    text, envelope = "".join(part["text"] for part in parts), parts[0]["metadata"].get("envelope")
    item = from_outline(envelope or text)
    if envelope:
        holder, key = _speech_in(item)
        holder[key] = text
    if isinstance(item.get("arguments"), str) and not is_json(item["arguments"]):
        # A number that was a secret has become a token, which needs quotes.
        item["arguments"] = re.sub(r'(":\s*)(\[SECRET_[\d.]+\])', r'\1"\2"', item["arguments"])
    return _map_sealed(item, lambda sealed: base64.b32decode(sealed).decode())


def _storable(item: _Item) -> _Item:
    """Media cannot be masked, so a note takes its place."""
    for key in ("content", "output"):
        if isinstance(item.get(key), list):
            note = {"type": "input_text", "text": "(An attachment that was not kept.)"}
            item[key] = [note if _is_inline_media(part) else part for part in item[key]]
    # Part of the provider's ciphertext can look like an API key, which would not be stored. Base32 does not.
    return _map_sealed(item, lambda sealed: base64.b32encode(sealed.encode()).decode())


def _is_inline_media(part: object) -> bool:
    return isinstance(part, dict) and bool(
        part.get("file_data") or part.get("input_audio") or str(part.get("image_url")).startswith("data:")
    )


def _map_sealed(item: _Item, change: Callable[[str], str]) -> _Item:
    sealed = item.get("encrypted_content")
    return item | {"encrypted_content": change(sealed)} if isinstance(sealed, str) else item
