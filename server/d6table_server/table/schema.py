"""The JSON Schema of every op's arguments and result, of the records and of the catalogue, made from their types."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Any

import msgspec

from d6table_rules.catalog.rulebook import Catalog
from d6table_rules.engine.backstage import ask_backstage, do_backstage
from d6table_rules.engine.pages import module_kinds
from d6table_rules.engine.panels import Block
from d6table_rules.engine.rule import Rule
from d6table_rules.engine.rule_set import CHAPTER_OF, position
from d6table_rules.model.records import Character, Choice, Clock, Cover, Landmate, Options
from d6table_rules.tactics.rehearsal import SampleLine
from d6table_rules.tactics.rehearsal_report import RehearsalReport
from d6table_rules.tactics.rehearsal_scene import CastMember
from d6table_rules.values.bounded import Value
from d6table_rules.values.labels import label
from d6table_server.table.registry import COMMANDS, QUERIES

RECORDS = (Character, Landmate, Cover, Options, Clock, Choice, Catalog)
OF_A_REHEARSAL = (CastMember, RehearsalReport, SampleLine)
EMPTY = {"type": "object", "maxProperties": 0}
"""What is sent when a handler returns None."""


@cache
def _field_notes(module: Any) -> dict[tuple[str, str], str]:
    """The string under each field of each class. Python keeps these only in the source."""
    return {
        (each.name, field.target.id): inspect.cleandoc(str(note.value.value))
        for each in ast.parse(inspect.getsource(module)).body
        if isinstance(each, ast.ClassDef)
        for field, note in pairwise(each.body)
        if isinstance(field, ast.AnnAssign) and isinstance(field.target, ast.Name)
        if isinstance(note, ast.Expr) and isinstance(note.value, ast.Constant)
    }


def _describe(kind: type, properties: dict[str, Any]) -> None:
    for base in kind.__mro__[::-1]:
        if base.__module__.startswith("d6table"):
            notes = _field_notes(inspect.getmodule(base))
            for field, described in properties.items():
                if note := notes.get((base.__name__, field)):
                    described["description"] = note


def _in_order(rules: dict[str, Rule]) -> list[Rule]:
    """By chapter, and within one as the rule set lists their files."""
    chapters = list(dict.fromkeys(CHAPTER_OF.values()))
    listed = sorted(rules.values(), key=lambda rule: position(rule.handler.__module__))
    return sorted(listed, key=lambda rule: chapters.index(CHAPTER_OF[rule.handler.__module__]))


def _structs(rule: Rule) -> list[type[Value]]:
    """A rule that passes on another's result is annotated with `Value` itself, which describes nothing."""
    return [each for each in rule.results if each and each is not Value]


def _result(rule: Rule, references: dict[type, dict[str, Any]]) -> dict[str, Any]:
    choices = [references[each] for each in _structs(rule)] + [EMPTY] * (None in rule.results)
    return {"anyOf": choices} if len(choices) > 1 else choices[0]


def schema() -> dict[str, Any]:
    commands, queries = _in_order(COMMANDS), _in_order(QUERIES)
    shown = *RECORDS, Block, *OF_A_REHEARSAL, *module_kinds().values()
    of_ops = (kind for rule in (*commands, *queries) for kind in (rule.args, *_structs(rule)))
    kinds: list[Any] = list(dict.fromkeys((*shown, *of_ops)))
    refs, definitions = msgspec.json.schema_components(kinds)
    references = dict(zip(kinds, refs, strict=True))
    for kind, reference in references.items():
        _describe(kind, definitions[reference["$ref"].rpartition("/")[2]]["properties"])
    for definition in definitions.values():
        for field, described in definition.get("properties", {}).items():
            described["label"] = label(field)
    ops = {
        name: {
            rule.op: {
                "who": rule.who,
                **({"module": rule.module} if rule.module else {}),
                **({"backstage": True} if rule.backstage in (ask_backstage, do_backstage) else {}),
                "chapter": CHAPTER_OF[rule.handler.__module__],
                "description": inspect.getdoc(rule.handler),
                "args": references[rule.args],
                **({"result": _result(rule, references)} if _structs(rule) else {}),
            }
            for rule in rules
        }
        for name, rules in (("commands", commands), ("queries", queries))
    }
    records = {kind.__name__: references[kind] for kind in RECORDS}
    records |= {collection: references[kind] for collection, kind in module_kinds().items()}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **ops,
        "records": records,
        "$defs": definitions,
    }
