"""Normalises the names and numbers in a hand-written file: `Laser Rifle` becomes `laser-rifle`."""

import re
from contextlib import suppress
from typing import Any

from msgspec import ValidationError, convert, inspect

from d6table_rules.values.bounded import Id, Ref, SkillId, plain_id
from d6table_rules.values.refusal import Invalid
from d6table_rules.values.validation import quoted, shape_of

REFERENCES = tuple(shape_of(kind) for kind in (Id, SkillId, Ref))


def field_name(text: str) -> str:
    """`Armour Value` is `armor_value`."""
    return plain_id(text).replace("-", "_").replace("armour", "armor").replace("specialization", "specialisation")


def tidied(value: Any, shape: inspect.Type, where: str) -> Any:
    """The value with its fields, ids and choices spelled as the catalogue has them. What does not fit is left alone."""
    match shape, value:
        case inspect.Metadata(), _:
            return tidied(value, shape.type, where)
        case inspect.UnionType(), _:
            return tidied(value, next(each for each in shape.types if not isinstance(each, inspect.NoneType)), where)
        case inspect.StructType(), dict():
            types = {field.name: field.type for field in shape.fields}
            fields = _renamed(value, [field_name(key) for key in value], where)
            return {name: tidied(each, types.get(name, inspect.AnyType()), where) for name, each in fields.items()}
        case inspect.DictType(), dict():
            entries = _renamed(value, [tidied(key, shape.key_type, where) for key in value], where)
            return {key: tidied(each, shape.value_type, where) for key, each in entries.items()}
        case inspect.CollectionType(), list():
            return [tidied(each, shape.item_type, where) for each in value]
        case inspect.LiteralType(), str():
            return next((each for each in shape.values if field_name(str(each)) == field_name(value)), value)
        case inspect.StrType(), str() if shape in REFERENCES:
            # A colon starts a specialisation, and a plus joins tags.
            return re.sub(r"[^:+]+", lambda part: plain_id(part[0]), value)
        case inspect.IntType() | inspect.FloatType(), str() | float():
            with suppress(ValidationError):
                return convert(value, int if isinstance(shape, inspect.IntType) else float, strict=False)
    return value


def _renamed(table: dict[str, Any], names: list[str], where: str) -> dict[str, Any]:
    renamed: dict[str, Any] = {}
    for name, (typed, value) in zip(names, table.items(), strict=True):
        if name in renamed:
            raise Invalid(f"{where} has {quoted(typed)} twice, in different spellings.")
        renamed[name] = value
    return renamed
