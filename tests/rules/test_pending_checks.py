"""Every pending check fits the one stored form."""

from typing import Literal, get_args, get_origin

import msgspec
import pytest
from msgspec.structs import fields

import d6table_rules.registry  # noqa: F401
from d6table_rules.campaign.common.magic import MagicCheck
from d6table_rules.checks.pending_checks import CHECK_KINDS, from_stored, to_stored
from d6table_rules.model.pending import StoredCheck


def plain_types(annotation):
    """The classes that a value of this type, or an item of it, can have."""
    if get_origin(annotation) is Literal:
        return {type(each) for each in get_args(annotation)}
    if get_origin(annotation) is tuple:
        return {(tuple, each) for each in plain_types(get_args(annotation)[0])}
    return {kind for each in get_args(annotation) for kind in plain_types(each)} or {annotation}


@pytest.mark.parametrize("kind", sorted(CHECK_KINDS))
def test_each_field_of_a_pending_check_has_a_stored_key_of_its_type(kind):
    stored = {each.name: plain_types(each.type) for each in fields(StoredCheck)}

    for field in fields(CHECK_KINDS[kind]):
        assert plain_types(field.type) <= stored.get(field.encode_name, set()), field.name


def test_a_pending_check_is_stored_as_in_format_1():
    check = MagicCheck(used="Sorcery", difficulty=2, successes=1, max_points=0, points_spent=1)
    stored = {
        "business": "trial",
        "kind": "magic",
        "difficulty": 2,
        "successes": 1,
        "points": 1,
        "limit": 0,
        "about": "Sorcery",
        "graded": True,
    }

    assert msgspec.to_builtins(to_stored(check)) == stored
    assert from_stored(msgspec.convert(stored, StoredCheck)) == check
