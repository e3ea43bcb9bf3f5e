"""Puts the values back into a model's reply."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

_TOKEN = r"\[[A-Z_]+_\d+(?:\.\d+)?\]"
# The server restores every other token however a model writes it, but it keeps no secrets.
_SECRET = r"(?i:secret(?:\\{0,2}_|[- ])?(?P<%s>\d+(?:\.\d+)?))"
_OPEN, _CLOSE = r"(?:\\{0,2}[\[<]|\{\{?|【|&lt;|%5B) ?", r" ?(?:\\{0,2}[\]>]|\}\}?|】|&gt;|%5D)"
_BARE = r"(?:(?<![A-Za-z\d_])|(?<=\\[nrt]))(?=SECRET|(?i:secret)\\{0,2}_)"
_WRITTEN = re.compile(rf"{_TOKEN}|{_OPEN}{_SECRET % 'bracketed'}{_CLOSE}|{_BARE}{_SECRET % 'bare'}(?!\w)")
_JSON_STRING = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")')


def is_json(text: str) -> bool:
    with suppress(ValueError):
        return isinstance(json.loads(text), dict | list)
    return False


def leaves(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    """Each string and number of a JSON value, under its path as `/mask` writes it."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, str | int | float):
        yield path, str(int(value) if isinstance(value, float) and value.is_integer() else value)


class Restorer:
    """Knows the values of one prompt, and asks the server for any other."""

    def __init__(self, unmask_json: Callable[[str], str]) -> None:
        self._unmask_json = unmask_json
        # None for a token that stays as it is.
        self._values: dict[str, str | None] = {}
        self._lookalikes: set[str] = set()
        self._unmasked: dict[str, str] = {}

    def learn(self, token: str, value: str) -> None:
        """Secrets are numbered for each request. If a prompt takes several, a token may stand for two."""
        self._values[token] = value if self._values.get(token, value) == value else None

    def note_input(self, masked: str) -> None:
        """What only looks like a secret's token in the model's input is never restored."""
        self._lookalikes.update(found[0] for found in _WRITTEN.finditer(masked) if found[0] != _exact(found))

    def look_up(self, texts: Iterable[str]) -> None:
        """Has the server restore what it can. Plain texts share one request."""
        asked = [text for text in dict.fromkeys(texts) if re.search(r"[A-Za-z][\W_]{0,3}\d", text)]
        self._unmasked |= {text: self._unmask_json(text) for text in asked if _looks_like_json(text)}
        if plain := [text for text in asked if text not in self._unmasked]:
            answers = json.loads(self._unmask_json(json.dumps(plain, ensure_ascii=False)))
            self._unmasked.update(zip(plain, answers, strict=True))

    def without_secrets(self, text: str) -> str:
        """A text that was looked up, with only what the server restored."""
        return self._unmasked.get(text, text)

    def restore(self, text: str) -> str:
        """A text that was looked up, with all of its values. JSON stays valid."""
        text = self.without_secrets(text)
        if not _looks_like_json(text):
            return self._written(text, str)
        # Outside a string, a token stands in the place of a number, and needs quotes.
        return "".join(
            self._written(piece, (lambda value: json.dumps(value)[1:-1]) if index % 2 else json.dumps)
            for index, piece in enumerate(_JSON_STRING.split(text))
        )

    def _written(self, text: str, escape: Callable[[str], str]) -> str:
        def value_of(found: re.Match[str]) -> str:
            value = None if found[0] in self._lookalikes else self._values.get(_exact(found))
            return found[0] if value is None else escape(value)

        return _WRITTEN.sub(value_of, text)


def _exact(found: re.Match[str]) -> str:
    number = found["bracketed"] or found["bare"]
    return f"[SECRET_{number}]" if number else found[0]


def _looks_like_json(text: str) -> bool:
    """Not `is_json`, since a token in the place of a number makes JSON invalid until it is restored."""
    return bool(re.match(r'\s*(?:```(?:json)?\s*)?(?:\[\s*)?\{\s*"', text)) or is_json(text)
