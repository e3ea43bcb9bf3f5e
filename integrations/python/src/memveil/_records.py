from collections.abc import Iterable

from ._client import Memveil
from ._errors import MemveilError
from .types import Memory


def delete_all(memveil: Memveil, user_id: str | None, memories: Iterable[Memory]) -> None:
    """A memory that another process has deleted meanwhile is no error."""
    for memory in list(memories):
        try:
            memveil.memories.delete(memory["id"], user_id=user_id)
        except MemveilError as error:
            if error.code != "not_found":
                raise
