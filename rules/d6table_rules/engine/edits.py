"""What a command did to the records, field by field, in a form that can be stored, replayed and reverted."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from msgspec import Raw, Struct, ValidationError, msgpack

from d6table_rules.engine.nested_edits import NestedEdit, Path, Places, StructShape, edited, is_large, shape_at
from d6table_rules.engine.state import Difference, Draft
from d6table_rules.model.records import KINDS
from d6table_rules.values.refusal import Invalid
from d6table_rules.values.validation import wrong_value

Fields = dict[str, Any]
_encode = msgpack.Encoder().encode


@cache
def _shape(collection: str) -> StructShape:
    return StructShape(KINDS[collection])


@cache
def reader(collection: str) -> Callable[[Raw], Fields | None]:
    return msgpack.Decoder(_shape(collection).some | None).decode


@cache
def _plan(collection: str) -> tuple[frozenset[str], Callable[[Raw], Fields | None]]:
    """The fields that hold containers, and the reader."""
    return frozenset(filter(_shape(collection).inside, KINDS[collection].__struct_fields__)), reader(collection)


class Edit(Struct, array_like=True, omit_defaults=True, gc=False):
    """`before` and `after` hold the fields that differ, or all of them, or nil where the record does not exist."""

    collection: str
    id: str
    before: Raw
    after: Raw
    nested: tuple[NestedEdit, ...] = ()
    """What differs inside large fields, which are then in neither `before` nor `after`."""


class PlainEdit(Struct, array_like=True, omit_defaults=True):
    """An edit as an export holds it."""

    collection: str
    id: str
    before: Fields | None
    after: Fields | None
    nested: tuple[Any, ...] = ()


def checked_edit(difference: Difference) -> Edit:
    """Encode a difference, or refuse it if a new value is outside the bounds of its field."""
    before, after, changed = difference
    record = after or before
    assert record
    collection, whole = record.collection, changed
    containers, read = _plan(collection)
    nested: tuple[NestedEdit, ...] = ()
    was: Fields | None = None
    if before:
        was, has_large = {}, False
        for field in changed:
            was[field] = value = getattr(before, field)
            if field in containers and after and not has_large:
                has_large = is_large(value)
        if has_large:
            found, rest = _shape(collection).enter(before, after, list(changed), ())
            nested, was, whole = tuple(found), only(was, rest), only(changed, rest)
    made = Edit(collection, record.id, Raw(_encode(was)), Raw(_encode(after and whole)), nested)
    # Decoding is what checks the bounds, so nothing is ever stored that would not load.
    try:
        read(made.after)
        for each in nested:
            shape_at(_shape(collection), each.path).read(each.after)
    except ValidationError:
        values, shape = msgpack.decode(_encode(changed)), _shape(collection).some
        raise Invalid(str(wrong_value(values, shape, "That would go past a limit. ", name_keys=False))) from None
    return made


def only(values: Fields, fields: Iterable[str]) -> Fields:
    return {field: values[field] for field in fields}


def apply_edit(draft: Draft, edit: Edit) -> None:
    _set_fields(draft, edit, edit.after)
    for each in edit.nested:
        _set_inside(draft, edit, each.path, each.before, each.after, each.now_at)


def revert_edit(draft: Draft, edit: Edit) -> None:
    _set_fields(draft, edit, edit.before)
    for each in reversed(edit.nested):
        _set_inside(draft, edit, each.path, each.after, each.before, each.was_at)


def _set_fields(draft: Draft, edit: Edit, side: Raw) -> None:
    """Set a record to the edit's `before` or `after`, creating or removing it if need be."""
    kind, values = KINDS[edit.collection], reader(edit.collection)(side)
    record = draft.get(kind, edit.id)
    if values is None:
        if record:
            draft.remove(record)
    elif record:
        for field, value in values.items():
            setattr(record, field, value)
    elif "id" in values:
        draft.put(kind(**values))


def _set_inside(draft: Draft, edit: Edit, path: Path, old: Raw, new: Raw, places: Places) -> None:
    if record := draft.get(KINDS[edit.collection], edit.id):
        field, shape = str(path[0]), shape_at(_shape(edit.collection), path[:1])
        setattr(record, field, edited(shape, getattr(record, field), path[1:], old, new, places))


def edit_as_plain(edit: Edit) -> list[Any]:
    """The items of a `PlainEdit`, without `nested` if there are none."""
    plain: list[Any] = msgpack.decode(_encode(edit))
    return plain if edit.nested else plain[:4]


def edit_from_plain(plain: PlainEdit) -> Edit:
    """Raises `KeyError` or `ValidationError` if it does not fit its record."""
    edit = msgpack.decode(_encode(plain), type=Edit)
    for side in (edit.before, edit.after):
        reader(edit.collection)(side)
    for each in edit.nested:
        shape = shape_at(_shape(edit.collection), each.path)
        shape.read(each.before)
        shape.read(each.after)
    return edit
