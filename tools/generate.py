"""Writes what is derived from the rules: the TypeScript types and the command reference."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from d6table_rules.engine.rule_set import import_unlisted_files
from d6table_server.table.schema import schema

ROOT = Path(__file__).parent.parent
TYPESCRIPT = ROOT / "plugins/shared/src/generated/schema.ts"
REFERENCE = ROOT / "docs/commands.md"

Schema = dict[str, Any]
WHO = {"anyone": "anyone", "player": "any player", "owner": "its owner", "gm": "the GM"}
INTRODUCTION = """# Commands

Every op, with who may send it, its arguments and its result. The GM may send any of them for anyone, and the rules of
play still apply. Each also takes a `label` for its log entry, and the GM may add an `encounter` to have it work on that
one, backstage. One marked *query* is sent as a `query` and changes nothing.
A name with `?` may be absent, and an op with no result listed answers with an empty map. The last section
describes the [structures](#structures) that results are made of.
[The protocol](protocol.md) says how to send them, and the server gives the same as JSON Schema at `/schema.json`.

`make generate` writes this page from the code.
"""


def _name(reference: str) -> str:
    words = re.split(
        r"[._]+", reference.rpartition("/")[2].removeprefix("d6table_rules").removeprefix("d6table_server")
    )
    return "".join(word[:1].upper() + word[1:] for word in words)


def _type(of: Schema) -> str:
    if "$ref" in of:
        return _name(of["$ref"])
    if "anyOf" in of:
        return " | ".join(dict.fromkeys(map(_type, of["anyOf"])))
    if "enum" in of:
        return " | ".join(map(json.dumps, of["enum"]))
    match of.get("type"):
        case "array" if "prefixItems" in of:
            return f"[{', '.join(map(_type, of['prefixItems']))}]"
        case "array":
            return f"({_type(of.get('items') or {})})[]"
        case "object" if of.get("maxProperties") == 0:
            return "Record<string, never>"
        case "object":
            return f"{{ [key: string]: {_type(of.get('additionalProperties') or {})} }}"
        case "integer":
            return "number"
        case None:
            return "unknown"
    return str(of["type"])


def _without_null(of: Schema) -> str:
    """Nil and absent mean the same in arguments, and state holds no nil."""
    return " | ".join(each for each in _type(of).split(" | ") if each != "null")


def typescript(whole: Schema) -> Iterator[str]:
    yield "// Written by `make generate`."
    for name, definition in whole["$defs"].items():
        yield f"export interface {_name(name)} {{"
        for field, of in definition["properties"].items():
            if "description" in of:
                yield f"  /** {of['description']} */"
            yield f"  {field}: {_type(of)};" if field in definition["required"] else f"  {field}?: {_without_null(of)};"
        yield "}"
    for book in ("commands", "queries"):
        yield f"export interface {book.title()} {{"
        yield from (f"  {json.dumps(op)}: {_type(rule['args'])};" for op, rule in whole[book].items())
        yield "}"
    yield "export interface Results {"
    ops = whole["commands"] | whole["queries"]
    yield from (f"  {json.dumps(op)}: {_type(rule['result'])};" for op, rule in ops.items() if "result" in rule)
    yield "}"


def reference(whole: Schema) -> Iterator[str]:
    yield INTRODUCTION
    ops = [(op, rule, book == "queries") for book in ("commands", "queries") for op, rule in whole[book].items()]
    chapters = list(dict.fromkeys(rule["chapter"] for _, rule, _ in ops))
    described: dict[str, str] = {}
    for chapter, some in groupby(
        sorted(ops, key=lambda op: chapters.index(op[1]["chapter"])), lambda op: op[1]["chapter"]
    ):
        yield f"## {chapter}\n"
        for op, rule, is_query in some:
            yield f"### `{op}`\n\nFrom {WHO[rule['who']]}{', *query*' * is_query}. {rule['description']}\n"
            args = whole["$defs"][_key(rule["args"])]
            rows = "\n".join(
                _row(field, of, args["required"])
                for field, of in args["properties"].items()
                if field in args["required"] or field not in ("label", "encounter")
            )
            like = max((each for each in described if each in rows and each.count("\n") > 5), key=len, default="")
            if like:
                rows = rows.replace(like, "").strip()
                yield f"It takes the arguments of `{described[like]}`{', and these' * bool(rows)}.\n"
            if rows:
                described.setdefault(rows, op)
                yield f"| Argument | Type | |\n|---|---|---|\n{rows}\n"
            if "result" in rule:
                yield f"Result: {_result(whole, rule['result'])}.\n"
    yield from _structures(whole, [rule["result"] for _, rule, _ in ops if "result" in rule])


def _key(of: Schema) -> str:
    return str(of["$ref"].rpartition("/")[2])


def _result(whole: Schema, of: Schema) -> str:
    if "anyOf" in of:
        return ", or ".join(_result(whole, each) for each in of["anyOf"])
    if "$ref" not in of:
        return "an empty map"
    name, definition = _name(of["$ref"]), whole["$defs"][_key(of)]
    fields = ", ".join(_field(field, definition["required"]) for field in definition["properties"])
    return f"[{name}](#{name.lower()}) ({fields})"


def _mentioned(part: object) -> Iterator[str]:
    """The key of each definition that this part of the schema refers to directly."""
    if isinstance(part, dict) and "$ref" in part:
        yield _key(part)
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _mentioned(each)


def _structures(whole: Schema, results: list[Schema]) -> Iterator[str]:
    keys: set[str] = set()
    found = set(_mentioned(results))
    while found:
        keys |= found
        found = set(_mentioned([whole["$defs"][key] for key in found])) - keys
    yield "## Structures\n"
    for key in sorted(keys, key=_name):
        definition = whole["$defs"][key]
        rows = "\n".join(_row(field, of, definition["required"]) for field, of in definition["properties"].items())
        yield f"### {_name(key)}\n\n| Field | Type | |\n|---|---|---|\n{rows}\n"


def _field(field: str, required: list[str]) -> str:
    return f"`{field}`{'' if field in required else '?'}"


def _row(field: str, of: Schema, required: list[str]) -> str:
    shown = _type(of).replace("null", "nil") if field in required else _without_null(of)
    for pattern, words in (r"\{ \[key: string\]: (.*) \}", r"map of \1"), (r"\((.*)\)\[\]", r"list of \1"):
        while re.search(pattern, shown):
            shown = re.sub(pattern, words, shown)
    shown = shown.replace(" | ", ", ").replace('"', "`").replace("unknown", "any")
    default = f"Default `{of['default']}`. " if of.get("default") else ""
    return f"| {_field(field, required)} | {shown} | {default}{of.get('description', '')} |"


if __name__ == "__main__":
    import_unlisted_files()
    TYPESCRIPT.parent.mkdir(parents=True, exist_ok=True)
    TYPESCRIPT.write_text("\n".join(typescript(schema())) + "\n", "utf-8")
    REFERENCE.write_text("\n".join(reference(schema())), "utf-8")
