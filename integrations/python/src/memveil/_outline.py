"""A JSON object as a text that memveil can mask, search and restore.

JSON itself would not do. Its escapes run into the words beside them, which hides those from detection, and a
token in the place of a secret can break its syntax. An outline has one line for each value:

    name: Anna
    note: A string stands as it is,
     and its further lines are indented.
    address/floor= 3
    tags/#0: home
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote

_ENTRY = re.compile(r"^(?! )([^:=\n]*)([:=]) ", re.MULTILINE)


def to_outline(value: Mapping[str, object]) -> str:
    """Raises TypeError or ValueError for a value that is no JSON."""
    plain = json.loads(json.dumps(dict(value), allow_nan=False))
    return "\n".join(_lines(plain, [])) if plain else "{}"


def from_outline(text: str) -> dict[str, Any]:
    _, *fields = _ENTRY.split(f"{text}\n")
    tree: dict[str, Any] = {}
    for path, mark, written in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        *steps, last = path.split("/")
        node = tree
        for step in steps:
            if not isinstance(node.get(step), dict):
                node[step] = {}
            node = node[step]
        node[last] = _value(mark, written[:-1].replace("\n ", "\n"))
    return {unquote(key): _with_lists(value) for key, value in tree.items()}


def _lines(value: object, path: list[str]) -> Iterator[str]:
    if value and isinstance(value, dict):
        for key, inner in value.items():
            step = re.sub(r"[%/:=#\n]|^ ", lambda special: quote(special[0], safe=""), key)
            yield from _lines(inner, [*path, step])
    elif value and isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _lines(inner, [*path, f"#{index}"])
    elif isinstance(value, str) and value.strip():
        yield "/".join(path) + ": " + value.replace("\n", "\n ")
    else:
        yield "/".join(path) + "= " + json.dumps(value)


def _value(mark: str, written: str) -> object:
    try:
        return json.loads(written) if mark == "=" else written
    except ValueError:
        # A number that was a secret has become a token.
        return written


def _with_lists(node: object) -> object:
    if not node or not isinstance(node, dict):
        return node
    if all(key.startswith("#") for key in node):
        return [_with_lists(inner) for inner in node.values()]
    return {unquote(key): _with_lists(inner) for key, inner in node.items()}
