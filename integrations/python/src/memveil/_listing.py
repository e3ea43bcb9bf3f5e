from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Generic, TypeVar

from typing_extensions import TypedDict

T = TypeVar("T")


class Page(TypedDict, Generic[T]):
    items: list[T]
    nextCursor: str | None


class Listing(Generic[T]):
    """A list that is fetched a page at a time, as it is read."""

    def __init__(self, fetch: Callable[[str | None], Page[T]]) -> None:
        self._fetch = fetch

    def page(self, cursor: str | None = None) -> Page[T]:
        """The first page, or the one after a `nextCursor`."""
        return self._fetch(cursor)

    def __iter__(self) -> Iterator[T]:
        cursor = None
        while True:
            page = self.page(cursor)
            yield from page["items"]
            if (cursor := page["nextCursor"]) is None:
                return

    def all(self) -> list[T]:
        return list(self)


class AsyncListing(Generic[T]):
    """A list that is fetched a page at a time, as it is read."""

    def __init__(self, fetch: Callable[[str | None], Awaitable[Page[T]]]) -> None:
        self._fetch = fetch

    async def page(self, cursor: str | None = None) -> Page[T]:
        """The first page, or the one after a `nextCursor`."""
        return await self._fetch(cursor)

    async def __aiter__(self) -> AsyncIterator[T]:
        cursor = None
        while True:
            page = await self.page(cursor)
            for item in page["items"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def all(self) -> list[T]:
        return [item async for item in self]
