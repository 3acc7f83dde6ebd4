"""Turns a value that does not fit its type into a sentence for a person.

msgspec decides what fits. Only once it has refused is the value walked here, to find the part at fault.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from d6table_rules.values.bounded import MINUS
from d6table_rules.values.labels import label
from d6table_rules.values.refusal import Invalid

T = TypeVar("T")
LONGEST_QUOTE = 40
MOST_CHOICES = 12


class Key(str):
    """A map's key in a path. Unlike a field name it is user data, and may be secret."""

    __slots__ = ()


Path = tuple[str | int, ...]
Fault = tuple[Path, str]
"""The path to a wrong value, and what is wrong with it, such as "must be a list"."""


class WrongValue(Invalid):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.field = ".".join(str(step)[:64] for step in path) or None
        """The dotted path of the wrong argument, for programs to read."""


def checked(value: Any, kind: type[T], preface: str = "") -> T:
    """The value as that type, or a refusal that starts with `preface`."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise wrong_value(value, kind, preface) from None


def wrong_value(value: Any, kind: Any, preface: str = "", *, name_keys: bool = True) -> WrongValue:
    """The refusal for a value that msgspec has rejected. Without `name_keys`, map keys are left out of it."""
    path, complaint = next(_faults(value, shape_of(kind), ()), ((), "cannot be read"))
    if not name_keys:
        path = tuple(Key() if isinstance(step, Key) else step for step in path)
    place = " in ".join(map(_step, reversed(path))) or "that"
    return WrongValue(f"{preface}{place[0].upper()}{place[1:]} {complaint}.", path)


@cache
def shape_of(kind: Any) -> inspect.Type:
    return inspect.type_info(kind)


def quoted(text: object) -> str:
    whole = " ".join(str(text).split())
    return f"“{whole[:LONGEST_QUOTE]}{'…' * (len(whole) > LONGEST_QUOTE)}”"


def _step(step: str | int) -> str:
    if isinstance(step, int):
        return f"entry {step + 1}"
    return label(step[:LONGEST_QUOTE]) or "an entry"


def _faults(value: Any, shape: inspect.Type, path: Path) -> Iterator[Fault]:
    match shape:
        case inspect.Metadata():
            yield from _faults(value, shape.type, path)
        case inspect.UnionType():
            found = [next(_faults(value, each, path), None) for each in shape.types]
            if all(found):
                deeper = (each for each in found if each and each[0] != path)
                wanted = [each for each in shape.types if not isinstance(each, inspect.NoneType)]
                alone = _faults(value, wanted[0], path) if len(wanted) == 1 else deeper
                yield next(alone, (path, f"must be {_expected(shape)}"))
        case inspect.StructType() | inspect.TypedDictType() if isinstance(value, dict):
            yield from _field_faults(value, shape, path)
        case inspect.DictType() if isinstance(value, dict):
            yield from _length_faults(value, shape.min_length, shape.max_length, path)
            for key, each in value.items():
                if any(_faults(key, shape.key_type, path)):
                    yield path, f"cannot have {quoted(key)}: each must be {_expected(shape.key_type)}"
                yield from _faults(each, shape.value_type, (*path, Key(key)))
        case inspect.CollectionType() if isinstance(value, list | tuple):
            yield from _length_faults(value, shape.min_length, shape.max_length, path)
            for place, each in enumerate(value):
                yield from _faults(each, shape.item_type, (*path, place))
        case inspect.TupleType() if isinstance(value, list | tuple) and len(value) == len(shape.item_types):
            for place, (each, item) in enumerate(zip(value, shape.item_types, strict=True)):
                yield from _faults(each, item, (*path, place))
        case _ if not _fits(value, shape):
            yield path, f"must be {_expected(shape)}"


def _field_faults(
    value: dict[Any, Any], shape: inspect.StructType | inspect.TypedDictType, path: Path
) -> Iterator[Fault]:
    fields = {field.encode_name: field for field in shape.fields}
    for name, each in value.items():
        if name in fields:
            yield from _faults(each, fields[name].type, (*path, name))
        elif getattr(shape, "forbid_unknown_fields", False) and name != getattr(shape, "tag_field", None):
            close = get_close_matches(str(name)[:LONGEST_QUOTE].lower(), fields, n=1)
            yield (*path, str(name)), "does not belong here" + (f". The nearest is {label(close[0])}" if close else "")
    for name, field in fields.items():
        if field.required and name not in value:
            yield (*path, name), "is missing"


def _length_faults(value: Any, least: int | None, most: int | None, path: Path) -> Iterator[Fault]:
    if least is not None and len(value) < least:
        yield path, f"must have at least {least:,}"
    if most is not None and len(value) > most:
        yield path, f"can have {most:,} at most"


def _fits(value: Any, shape: inspect.Type) -> bool:
    match shape:
        case inspect.IntType() | inspect.FloatType():
            numbers = (int, float) if isinstance(shape, inspect.FloatType) else (int,)
            return (
                type(value) in numbers
                and (shape.ge is None or value >= shape.ge)
                and (shape.le is None or value <= shape.le)
            )
        case inspect.StrType():
            return (
                isinstance(value, str)
                and (shape.min_length or 0) <= len(value) <= (shape.max_length or len(value))
                and bool(re.search(shape.pattern or "", value))
            )
        case inspect.LiteralType():
            return any(type(value) is type(each) and value == each for each in shape.values)
        case inspect.BoolType():
            return isinstance(value, bool)
        case inspect.NoneType():
            return value is None
    return isinstance(shape, inspect.AnyType | inspect.RawType | inspect.BytesType)


def _expected(shape: inspect.Type) -> str:
    match shape:
        case inspect.Metadata():
            return _expected(shape.type)
        case inspect.UnionType():
            return ", or ".join(_expected(each) for each in shape.types if not isinstance(each, inspect.NoneType))
        case inspect.IntType():
            return f"a whole number{_bounds(shape.ge, shape.le)}"
        case inspect.FloatType():
            return f"a number{_bounds(shape.ge, shape.le)}"
        case inspect.StrType():
            return _expected_text(shape)
        case inspect.LiteralType():
            return _list_of_choices(shape.values)
        case inspect.BoolType():
            return "true or false"
        case inspect.TupleType():
            return f"a list of {len(shape.item_types)}"
        case inspect.CollectionType():
            return "a list"
    return "a set of names with their values"


def _bounds(least: float | None, most: float | None) -> str:
    low, high = (f"{each or 0:,.10g}" if isinstance(each, float) else f"{each or 0:,}" for each in (least, most))
    if least is None:
        return "" if most is None else f" up to {high}".replace("-", MINUS)
    return (f" from {low} up" if most is None else f" from {low} to {high}").replace("-", MINUS)


def _expected_text(shape: inspect.StrType) -> str:
    pattern, length = shape.pattern or "", f" of up to {shape.max_length:,} characters" if shape.max_length else ""
    if pattern in ("", r"\S"):
        return f"text{length}{', and not blank' if pattern else ''}"
    if counts := re.match(r"\^\[0-9a-f\]\{([\d,]+)\}", pattern):
        return f"{counts[1].replace(',', ' to ')} of the digits 0 to 9 and letters a to f"
    return f"a name of up to 64 {'' if 'A-Z' in pattern else 'small '}letters a to z, digits and hyphens"


def _list_of_choices(choices: Iterable[object]) -> str:
    *others, last = (str(each).replace("_", " ") for each in choices)
    if len(others) >= MOST_CHOICES:
        return f"one of its choices, such as {others[0]} or {last}"
    return f"{', '.join(others)} or {last}" if others else last
