"""The server's limits. It counts lengths and offsets in UTF-16 units, where Python counts code points."""

MESSAGES = 500
QUERY_LENGTH = 8000
TEXT_LENGTH = 100_000
TOP_K = 100


def units(text: str, start: int, end: int | None = None) -> str:
    """A slice by UTF-16 offsets. Half of a character is left out."""
    encoded = text.encode("utf-16-le", "replace")
    return encoded[2 * start : None if end is None else 2 * end].decode("utf-16-le", "ignore")


def last_units(text: str, count: int) -> str:
    """The end of a text. A word that is cut goes whole, since half of an address might not be masked."""
    end = units(text, -count)
    return end if len(end) == len(text) else end.split(maxsplit=1)[-1]
