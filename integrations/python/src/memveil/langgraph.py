"""memveil as a LangGraph store."""

import asyncio
import hashlib
import json
import logging
import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import TypedDict

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)

from ._client import Memveil
from ._errors import MemveilError
from ._limits import QUERY_LENGTH, TOP_K, last_units
from ._outline import from_outline, to_outline
from ._records import delete_all
from .types import Memory, RecalledMemory

__all__ = ["MemveilStore"]

logger = logging.getLogger("memveil")

_COMPARISONS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class MemveilStore(BaseStore):
    """Keeps each item as a note in one user's memory. The key needs `pii:reveal`, to give values back.

    user_label: Which label of a namespace is the user's id. For `("memories", user_id)` it is 1.
    user_id: The one user of the whole store. With a key that is bound to a user, give neither.
    """

    supports_ttl = True

    def __init__(
        self, memveil: Memveil, *, user_label: int | None = None, user_id: str | None = None
    ) -> None:
        if user_label is not None and (user_id is not None or user_label < 0):
            raise ValueError("memveil: give either `user_id`, or a `user_label` of 0 or more.")
        self._memveil = memveil
        self._user_label = user_label
        self._user_id = user_id

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, the reads of a batch do not see its writes."""
        ops = list(ops)
        results = [self._read(op) for op in ops]
        for put in {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values():
            self._put(put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            user_id, title = self._user_of(op.namespace), _label(op.namespace, op.key)
            found = self._memveil.memories.list(user_id=user_id, title=title, reveal=True)
            return next((Item(**_fields_of(memory)) for memory in found), None)
        if isinstance(op, SearchOp):
            items = (item for item in self._ranked(op) if _matches(item.value, op.filter or {}))
            return list(islice(items, op.offset, op.offset + op.limit))
        return self._namespaces(op) if isinstance(op, ListNamespacesOp) else None

    def _put(self, op: PutOp) -> None:
        """A note under the same title replaces the earlier one in one commit. That one is then deleted."""
        user_id, title = self._user_of(op.namespace), _label(op.namespace, op.key)
        earlier = self._memveil.memories.list(user_id=user_id, title=title, history=True, reveal=True).all()
        if op.value is not None:
            created = [_created_at(memory) for memory in earlier if "status" not in memory]
            stored = self._memveil.remember(
                user_id=user_id,
                title=title,
                # Not the user's own words, so no facts are read from them.
                messages=[{"role": "tool", "content": to_outline(op.value)}],
                tags=[_label(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)],
                metadata={"namespace": op.namespace, "item": op.key, "since": min(created, default=None)},
                ttl_seconds=None if op.ttl is None else math.ceil(op.ttl * 60),
            )["memories"]
            if not stored:
                raise MemveilError("not_stored", "memveil: the tenant's policy refuses this item's category.")
            earlier = [memory for memory in earlier if memory["id"] != stored[0]["id"]]
        delete_all(self._memveil, user_id, earlier)

    def _ranked(self, op: SearchOp) -> Iterator[SearchItem]:
        """What recall finds, best first, and then all other items with no score."""
        scored: list[RecalledMemory] = []
        if op.query and op.query.strip():
            found = self._memveil.recall(
                user_id=self._user_of(op.namespace_prefix),
                query=last_units(op.query.strip(), QUERY_LENGTH),
                intent="historical_context",
                filter={"tags": [_label(op.namespace_prefix)]},
                top_k=TOP_K,
                min_score=0,
                profile=False,
                reveal=True,
            )
            if found["degraded"]:
                logger.warning("memveil searched without: %s.", ", ".join(found["degraded"]))
            scored = found["memories"]
        for best in scored:
            yield SearchItem(**_fields_of(best), score=best["score"])
        seen = {memory["id"] for memory in scored}
        for memory in self._under(op.namespace_prefix):
            if memory["id"] not in seen:
                yield SearchItem(**_fields_of(memory))

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        conditions = op.match_conditions or ()
        prefix = next((tuple(one.path) for one in conditions if one.match_type == "prefix"), ())
        found = {
            namespace[: op.max_depth]
            for namespace in {tuple(memory["metadata"]["namespace"]) for memory in self._under(prefix, "*")}
            if all(_fits(namespace, condition) for condition in conditions)
        }
        return sorted(found)[op.offset : op.offset + op.limit]

    def _under(self, prefix: tuple[str, ...], wildcard: str | None = None) -> Iterable[Memory]:
        user_id = self._user_of(prefix, wildcard)
        tag = _label(prefix[: prefix.index(wildcard)] if wildcard in prefix else prefix)
        return self._memveil.memories.list(user_id=user_id, tag=tag, order="newest", reveal=True)

    def _user_of(self, namespace: tuple[str, ...], wildcard: str | None = None) -> str | None:
        if self._user_label is None:
            return self._user_id
        if len(namespace) <= self._user_label or namespace[self._user_label] == wildcard:
            raise ValueError(
                f"memveil: the namespace must name the user at index {self._user_label}. "
                "No call reaches across users."
            )
        return namespace[self._user_label]


class _Fields(TypedDict):
    namespace: tuple[str, ...]
    key: str
    value: dict[str, object]
    created_at: datetime
    updated_at: datetime


def _fields_of(memory: Memory | RecalledMemory) -> _Fields:
    return {
        "namespace": tuple(memory["metadata"]["namespace"]),
        "key": memory["metadata"]["item"],
        "value": from_outline(memory["text"]),
        "created_at": datetime.fromisoformat(_created_at(memory)),
        "updated_at": datetime.fromisoformat(memory["createdAt"]),
    }


def _created_at(memory: Memory | RecalledMemory) -> str:
    return memory["metadata"]["since"] or memory["createdAt"]


def _label(namespace: Sequence[str], key: str | None = None) -> str:
    """A title or tag of fixed length. It has no digits, so that detection takes it for no number or key."""
    return hashlib.sha256(json.dumps([namespace, key]).encode()).hexdigest()[:24].translate(_AS_LETTERS)


def _fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    size = len(condition.path)
    labels = namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    return len(namespace) >= size and all(
        wanted in ("*", label) for wanted, label in zip(condition.path, labels, strict=True)
    )


def _matches(value: object, wanted: object) -> bool:
    if isinstance(wanted, Mapping):
        if any(key.startswith("$") for key in wanted):
            return all(_compare(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and all(_matches(value.get(key), one) for key, one in wanted.items())
    if isinstance(wanted, list | tuple):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(_matches, value, wanted))
    return value == wanted


def _compare(value: object, name: str, operand: object) -> bool:
    if name in ("$eq", "$ne"):
        return (value == operand) == (name == "$eq")
    if name not in _COMPARISONS:
        raise ValueError(f"memveil: a filter's operator must be one of $eq, $ne, {', '.join(_COMPARISONS)}.")
    if isinstance(value, str) and isinstance(operand, str):
        return bool(_COMPARISONS[name](value, operand))
    if isinstance(value, int | float) and isinstance(operand, int | float):
        return bool(_COMPARISONS[name](value, operand))
    return False
