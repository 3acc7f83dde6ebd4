"""What a command did to the records, field by field, in a form that can be stored, replayed and reverted."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypedDict

from msgspec import Raw, Struct, ValidationError, msgpack
from msgspec.structs import fields

from d6table_rules.engine.state import Difference, Draft
from d6table_rules.model.records import KINDS
from d6table_rules.values.refusal import Invalid
from d6table_rules.values.validation import wrong_value

Fields = dict[str, Any]
_encode = msgpack.Encoder().encode


@cache
def _some_fields(collection: str) -> Any:
    kind = KINDS[collection]
    make: Any = TypedDict
    return make(kind.__name__, {each.name: each.type for each in fields(kind)}, total=False) | None


@cache
def reader(collection: str) -> Callable[[Raw], Fields | None]:
    return msgpack.Decoder(_some_fields(collection)).decode


class Edit(Struct, array_like=True, gc=False):
    """`before` and `after` hold the fields that differ, or all of them, or nil where the record does not exist."""

    collection: str
    id: str
    before: Raw
    after: Raw


def checked_edit(difference: Difference) -> Edit:
    """Encode a difference, or refuse it if a new value is outside the bounds of its field."""
    before, after, changed = difference
    record = after or before
    assert record
    was = before and {field: getattr(before, field) for field in changed}
    made = Edit(record.collection, record.id, Raw(_encode(was)), Raw(_encode(after and changed)))
    # Decoding is what checks the bounds, so nothing is ever stored that would not load.
    try:
        reader(made.collection)(made.after)
    except ValidationError:
        shape = _some_fields(made.collection)
        refusal = wrong_value(msgpack.decode(made.after), shape, "That would go past a limit. ", name_keys=False)
        raise Invalid(str(refusal)) from None
    return made


def apply_edit(draft: Draft, edit: Edit, side: Raw) -> None:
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
