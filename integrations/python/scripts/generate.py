"""Writes the client's types and methods from the server's OpenAPI document. Run it as `check --generate`."""

import json
import keyword
import re
import tempfile
import textwrap
from pathlib import Path
from typing import Any

import httpx
from routes import LEFT_OUT, METHODS, QUERY_FLAGS, TYPE_NAMES, Method
from server import serving

Schema = dict[str, Any]

NOTICE = "Written by scripts/generate.py from the OpenAPI document. Do not edit."
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}


def snake(name: str) -> str:
    name = re.sub(r"[A-Z]", lambda capital: f"_{capital[0].lower()}", name)
    return f"{name}_" if keyword.iskeyword(name) else name


def pascal(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.split(r"[._]", name))


def members(schema: Schema) -> list[Schema]:
    if isinstance(schema.get("type"), list):
        return [schema | {"type": one} for one in schema["type"]]
    return schema.get("anyOf") or schema.get("oneOf") or []


def shape(schema: Schema) -> str:
    """The document repeats a type wherever it is used. Equal shapes get one name."""
    return json.dumps([schema.get("properties"), sorted(schema.get("required", []))], sort_keys=True)


def wrapped(text: str, first: str, later: str) -> list[str]:
    return textwrap.wrap(text, 106, initial_indent=first, subsequent_indent=later)


class Types:
    """Turns schemas into annotations, and collects the definitions that those need."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.definitions: dict[str, str] = {}

    def reserve(self, schema: Schema, name: str) -> None:
        if " | " in name:
            for member, member_name in zip(members(schema), name.split(" | "), strict=True):
                self.reserve(member, member_name)
        elif "properties" in schema:
            self.names.setdefault(shape(schema), name)

    def annotation(self, schema: Schema, name: str, *, given: bool = False) -> str:
        """`given` is for what the caller passes, which may be any sequence or mapping."""
        if members(schema):
            return self._union(members(schema), name, given)
        if "enum" in schema:
            return f"Literal[{', '.join(map(repr, schema['enum']))}]"
        if schema["type"] == "array":
            singular = re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", name))
            item = self.annotation(schema["items"], singular, given=given)
            return f"{'Sequence' if given else 'list'}[{item}]"
        if schema["type"] != "object":
            return "str | date" if given and schema.get("format") == "date" else SCALARS[schema["type"]]
        # A message may be in any client's format.
        if "properties" not in schema or "tool_calls" in schema["properties"]:
            values = schema.get("additionalProperties")
            if isinstance(values, dict) and "type" in values:
                return f"dict[str, {self.annotation(values, name)}]"
            return "Mapping[str, object]" if given else "dict[str, Any]"
        name = self.names.setdefault(shape(schema), TYPE_NAMES.get(name, name))
        if list(self.names.values()).count(name) > 1:
            raise ValueError(f"Two different types would be named {name}.")
        if name not in self.definitions:
            self.definitions[name] = self._typed_dict(schema, name, given)
        return name

    def _union(self, schemas: list[Schema], name: str, given: bool) -> str:
        is_ambiguous = sum("properties" in schema for schema in schemas) > 1
        found: list[str] = []
        for index, schema in enumerate(schemas):
            [tag, *_] = schema.get("properties", {}).get("type", {}).get("enum", [str(index)])
            own = name.removesuffix("Line") + pascal(tag) if is_ambiguous else name
            found += self.annotation(schema, own, given=given).split(" | ")
        return " | ".join(dict.fromkeys(found))

    def _typed_dict(self, schema: Schema, name: str, given: bool) -> str:
        fields = {}
        for key, value in schema["properties"].items():
            own = self.annotation(value, name.removesuffix("Reply") + pascal(key), given=given)
            fields[key] = own if key in schema.get("required", []) else f"NotRequired[{own}]"
        if any(map(keyword.iskeyword, fields)):
            pairs = "".join(f"{key!r}: {value}," for key, value in fields.items())
            return f"{name} = TypedDict({name!r}, {{{pairs}}})"
        lines = [f"class {name}(TypedDict):"]
        for key, value in fields.items():
            lines += wrapped(schema["properties"][key].get("description", ""), "    # ", "    # ")
            lines.append(f"    {key}: {value}")
        return "\n".join(lines)


def reply_of(method: Method, operation: Schema) -> tuple[str, Schema | None]:
    """The class of the method's request, and the schema of its reply, item or line."""
    content = operation["responses"][min(operation["responses"])].get("content")
    if method.form == "lines":
        return "Download", content["application/x-ndjson"]["schema"]
    if method.form != "json" or content is None:
        return "Call", None
    schema = content["application/json"]["schema"]
    if schema.get("properties", {}).keys() == {"items", "nextCursor"}:
        return "Pages", schema["properties"]["items"]["items"]
    return "Call", schema


def fields_of(operation: Schema) -> tuple[dict[str, Schema], list[str]]:
    """The fields of the body or the query, and the names of those that must be given."""
    if "requestBody" in operation:
        body = operation["requestBody"]["content"]["application/json"]["schema"]
        fields, required = body["properties"], body.get("required", [])
    else:
        query = [one for one in operation.get("parameters", []) if one["in"] == "query"]
        fields = {
            one["name"]: ({"type": "boolean"} if one["name"] in QUERY_FLAGS else one["schema"])
            | {"description": one.get("description", "")}
            for one in query
        }
        required = [one["name"] for one in query if one["required"]]
    return fields, [name for name in required if "default" not in fields[name]]


def function_of(method: Method, operation: Schema, types: Types) -> str:
    kind, schema = reply_of(method, operation)
    reply = {"text": "str", "report": "Report"}.get(method.form, "None")
    if schema is not None:
        reply = types.annotation(schema, method.reply)
        if members(schema) and " | " not in method.reply:
            types.definitions[method.reply] = f"{method.reply} = {reply}"
            reply = method.reply

    fields, required = fields_of(operation)
    if unknown := method.fixed.keys() - fields.keys():
        raise ValueError(f"{method.route} has no field {', '.join(unknown)}.")
    parameters, notes, nullable = [], [], []
    sent = {name: repr(value) for name, value in method.fixed.items() if value is not None}
    for name, field in fields.items():
        if name in method.fixed or (kind == "Pages" and name == "cursor"):
            continue
        own = types.annotation(field, pascal(method.name) + pascal(name), given=True)
        if own.endswith(" | None"):
            nullable.append(name)
            own = own.removesuffix("None") + "EllipsisType | None = ..."
        elif name not in required:
            own += " | None = None"
        parameters.append(f"{snake(name)}: {own}")
        sent[name] = snake(name)
        if field.get("description"):
            notes += wrapped(f"{snake(name)}: {field['description']}", "    ", "        ")

    arguments = [
        repr(method.route),
        "{" + ", ".join(f"{key!r}: {value}" for key, value in sent.items()) + "}",
    ]
    has_id = "{id}" in method.route
    arguments += ["id=id"] * has_id + [f"nullable={nullable}"] * bool(nullable)
    takes_key = any(one["name"] == "Idempotency-Key" for one in operation.get("parameters", []))
    if takes_key and not method.fixed.get("dryRun"):
        parameters.append("idempotency_key: str | None = None")
        arguments += ["repeat='keyed'", "idempotency_key=idempotency_key"]
    elif not method.repeatable:
        arguments.append("repeat='never'")
    request = f"Request({', '.join(arguments)})"
    if kind == "Call":
        request += ", read_" + ("json" if schema else "nothing" if method.form == "json" else method.form)

    signature = ", ".join(["id: str, /"] * has_id + ["*"] * bool(parameters) + parameters)
    summary = wrapped(f'"""{method.summary or operation["summary"]}.', "    ", "    ")
    docstring = "\n".join([*summary, "", *notes, '    """']) if notes else "\n".join(summary) + '"""'
    result = f"{kind}[{method.returns or reply}]"
    name = method.name.replace(".", "_")
    return f"def {name}({signature}) -> {result}:\n{docstring}\n    return {kind}({request})"


def classes_of(prefix: str, kinds: dict[str, str]) -> list[str]:
    """The groups of one client, and `Methods`, which holds them. `prefix` is "" or "Async"."""
    groups: dict[str, list[str]] = {}
    for name, kind in kinds.items():
        group, _, own = name.rpartition(".")
        binding = f"self.{own} = transport.{kind.lower()}(routes.{name.replace('.', '_')})"
        groups.setdefault(group, []).append(binding)
    top = groups.pop("")
    groups["methods"] = top + [f"self.{group} = {prefix}{pascal(group)}(transport)" for group in groups]
    return [
        f"class {prefix}{pascal(group)}:\n    def __init__(self, transport: {prefix}Transport) -> None:\n"
        + textwrap.indent("\n".join(lines), " " * 8)
        for group, lines in groups.items()
    ]


def generate(document: Schema) -> dict[str, str]:
    """The text of each generated module, before it is formatted."""
    operations = {
        f"{verb.upper()} {path}": operation
        for path, verbs in document["paths"].items()
        for verb, operation in verbs.items()
    }
    if differing := operations.keys() ^ {*LEFT_OUT, *(method.route for method in METHODS)}:
        raise ValueError(f"scripts/routes.py and the server differ in: {', '.join(sorted(differing))}.")

    types, kinds = Types(), {}
    for method in METHODS:
        kinds[method.name], schema = reply_of(method, operations[method.route])
        types.reserve(schema or {}, method.reply)
    functions = [function_of(method, operations[method.route], types) for method in METHODS]
    words = set(re.findall(r"\w+", " ".join(function.splitlines()[0] for function in functions)))
    used = sorted(words & types.definitions.keys(), key=str.lower)

    modules = {
        "types.py": [
            (
                f'"""The API\'s replies, and the objects within its requests.\n\n{NOTICE}\n"""\n\n'
                "from collections.abc import Mapping, Sequence\nfrom datetime import date\n"
                "from typing import Any, Literal\n\nfrom typing_extensions import NotRequired, TypedDict"
            ),
            *types.definitions.values(),
        ],
        "_routes.py": [
            (
                f'"""The request that each method makes.\n\n{NOTICE}\n"""\n\n'
                "from collections.abc import Mapping, Sequence\nfrom datetime import date\n"
                "from types import EllipsisType\nfrom typing import Literal\n\n"
                "from ._replies import Report, read_json, read_nothing, read_report, read_text\n"
                "from ._requests import Call, Download, Pages, Request\n"
                f"from .types import {', '.join(used)}"
            ),
            *functions,
        ],
        "_methods.py": [
            (
                f'"""The methods of both clients, in their groups.\n\n{NOTICE}\n"""\n\n'
                "from . import _routes as routes\nfrom ._transport import AsyncTransport, Transport"
            ),
            *classes_of("", kinds),
            *classes_of("Async", kinds),
        ],
    }
    return {name: "\n\n\n".join(parts) + "\n" for name, parts in modules.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, serving(Path(data)) as (url, _):
        generated = generate(httpx.get(f"{url}/openapi.json", trust_env=False).json())
    for file, text in generated.items():
        (Path(__file__).parents[1] / "src" / "memveil" / file).write_text(text, encoding="utf-8")
