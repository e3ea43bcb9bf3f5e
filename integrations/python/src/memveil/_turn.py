"""One call to a LangChain model: mask and recall before it, restore and store after it."""

import hashlib
import json
import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from ._client import Memveil
from ._errors import CLOSED_TO_WRITES, MemveilError
from ._limits import MESSAGES, QUERY_LENGTH, TEXT_LENGTH, last_units, units
from ._restorer import Restorer, is_json, leaves
from .types import KnownValue, MaskSpan

M = TypeVar("M", bound=BaseMessage)

logger = logging.getLogger("memveil")

# A model is sent none of these.
_UNSENT = {"artifact", "response_metadata", "usage_metadata"}
_REPLY_FIELDS = ("content", "tool_calls", "invalid_tool_calls", "additional_kwargs")
# Within a tool's data, a key such as `id` or `type` is the tool's own.
_DATA_KEYS = {"args", "input", "arguments", "parsed"}
_STRUCTURE_KEY = re.compile(r"(.*_)?id|type|name|reasoning|thinking_blocks|.*(signature|encrypted).*")


@dataclass
class Turn:
    memveil: Memveil
    user_id: str | None
    session_id: str | None
    known_values: Sequence[str | KnownValue] | None
    # What the user has said since the model's last answer, masked.
    _said: list[BaseMessage] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._restorer = Restorer(self._unmask_json)

    def mask(self, messages: Sequence[M]) -> list[M]:
        """Masked copies of the messages. Raises if it cannot mask, so that nothing goes out unmasked."""
        masked: list[M] = []
        for start in range(0, len(messages), MESSAGES):
            batch = messages[start : start + MESSAGES]
            dumps = [message.model_dump(mode="json", exclude=_UNSENT) for message in batch]
            reply = self.memveil.mask(
                user_id=self.user_id,
                session_id=self.session_id,
                known_values=self.known_values,
                messages=dumps,
            )
            if "degraded" in reply:
                logger.warning("memveil masked a prompt without: %s.", ", ".join(reply["degraded"]))
            texts = [dict(leaves(dump)) for dump in dumps]
            for span in reply["spans"]:
                if value := _value_at(span, batch[span["message"]], texts[span["message"]]):
                    self._restorer.learn(span["token"], value)
            for message, dump, answer in zip(batch, dumps, reply["messages"], strict=True):
                masked.append(_with_masked(message, dump, answer))
                if not isinstance(message, AIMessage):
                    self._restorer.note_input("\n".join(text for _, text in leaves(answer)))
        return masked

    def recall(self, prompt: Sequence[BaseMessage], max_tokens: int | None, time_zone: str | None) -> str:
        """The context for a masked prompt, or "". Also notes what is new in the prompt, for `store`."""
        new = 1 + max((at for at, one in enumerate(prompt) if isinstance(one, AIMessage)), default=-1)
        # This is empty in the later steps of a tool loop, because the first step stored the user's messages.
        self._said = _speech(prompt[new:])
        latest = "\n".join(message.text for message in self._said or _speech(prompt)[-1:])
        if not latest:
            return ""
        context = self.memveil.recall(
            user_id=self.user_id,
            # A prompt that brings its own transcript needs none from the session.
            session_id=None if new else self.session_id,
            query=last_units(latest.strip(), QUERY_LENGTH),
            max_tokens=max_tokens,
            time_zone=time_zone,
        )["context"]
        self._restorer.note_input(context)
        # A stored secret's number belongs to an earlier call, and must not be taken for one of this call's.
        return re.sub(r"\[SECRET_[\d.]+\]", "[SECRET]", context)

    def restore(self, reply: Sequence[BaseMessage], data: object) -> tuple[list[BaseMessage], object]:
        """Copies of the reply's messages, and of its structured data, with the values restored."""
        fields = [{name: getattr(one, name) for name in _REPLY_FIELDS if hasattr(one, name)} for one in reply]
        whole = {"messages": fields, "parsed": data}
        texts = [str(message.text) for message in reply]

        def collect(text: str) -> str:
            texts.append(text)
            return text

        _map_texts(whole, collect)
        self._restorer.look_up(texts)
        restored = _map_texts(whole, self._restorer.restore)
        copies = [one.model_copy(update=own) for one, own in zip(reply, restored["messages"], strict=True)]
        return copies, restored["parsed"]

    def store(self, reply: Sequence[BaseMessage]) -> None:
        """Call it after `restore`. It does not raise, since the reply is worth having without it."""
        turn = [_stored("user", message, message.text) for message in self._said] + [
            # The server masks this again, which gives each token its exact form.
            _stored("assistant", message, self._restorer.without_secrets(message.text))
            for message in reply
            if isinstance(message, AIMessage) and message.text.strip()
        ]
        try:
            if turn:
                self.memveil.remember(
                    user_id=self.user_id, session_id=self.session_id, messages=turn[-MESSAGES:]
                )
        except MemveilError as error:
            if error.code not in CLOSED_TO_WRITES:
                logger.warning("memveil did not store an exchange: %s", error)

    def _unmask_json(self, text: str) -> str:
        where = {"user_id": self.user_id, "session_id": self.session_id}
        return self.memveil.unmask(**where, text=text, format="json")["text"]


def _speech(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    return [message for message in messages if isinstance(message, HumanMessage) and message.text.strip()]


def _stored(role: str, message: BaseMessage, text: str) -> dict[str, str]:
    """The source id keeps a step that is run again from being stored twice. An edited message is new."""
    stored = {"role": role, "content": units(text, 0, TEXT_LENGTH)}
    if message.id:
        stored["sourceId"] = hashlib.sha256(json.dumps([message.id, text]).encode()).hexdigest()[:32]
    return stored


def _value_at(span: MaskSpan, message: BaseMessage, texts: Mapping[str, str]) -> str | None:
    """None where the offsets do not index a string of the message: in a key, or within an encoded file."""
    path = span["path"]
    if "inKey" in span or path not in texts:
        return None
    is_data = bool(re.search(r"\.(args|input)\.", path))
    if not is_data and re.search(r"(data|base64|url)$", path) and re.fullmatch(r"\S+", texts[path]):
        return None
    value = units(texts[path], span["start"], span["end"])
    # Where a model or a tool wrote JSON as a string, the offsets cover the escaped value.
    if (
        "\\" in value
        and not is_data
        and isinstance(message, AIMessage | ToolMessage)
        and is_json(texts[path])
    ):
        return str(json.loads(f'"{value}"'))
    return value


def _with_masked(message: M, dump: Mapping[str, Any], masked: Mapping[str, Any]) -> M:
    changed = {name: masked[name] for name in dump if masked[name] != dump[name]}
    if "name" in changed:
        # Some providers allow no brackets in a name.
        changed["name"] = re.sub(r"[\[\]]", "", changed["name"]).replace(".", "_")
    if isinstance(changed.get("content"), list):
        # The provider would refuse signed thinking that masking has changed.
        changed["content"] = [
            new
            for old, new in zip(dump["content"], changed["content"], strict=True)
            if new == old or not (_is_thinking(old) and "signature" in {*old, *old.get("extras", ())})
        ]
    return message.model_copy(update=changed)


def _is_thinking(block: object) -> bool:
    return isinstance(block, dict) and bool(re.search("thinking|reasoning", str(block.get("type"))))


def _map_texts(value: Any, change: Callable[[str], str], *, is_data: bool = False) -> Any:
    """Leaves ids alone, and thinking, which providers sign and check when it comes back."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple | set | frozenset):
        return [_map_texts(inner, change, is_data=is_data) for inner in value]
    if not isinstance(value, dict) or (_is_thinking(value) and not is_data):
        return value
    if is_data:
        return {change(key): _map_texts(inner, change, is_data=True) for key, inner in value.items()}
    return {
        key: inner if _STRUCTURE_KEY.fullmatch(key) else _map_texts(inner, change, is_data=key in _DATA_KEYS)
        for key, inner in value.items()
    }
