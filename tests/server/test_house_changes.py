"""Whatever house content changes under a game, connected clients stay true and the export restores."""

from contextlib import suppress

import msgspec
import pytest
from msgspec import inspect

from d6table_protocol.patches import apply
from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.gm.house import ENTRY_TYPES, OPEN_SECTIONS
from d6table_rules.model.records import KINDS, Prompt
from d6table_rules.values.refusal import Refusal
from d6table_server.stores import Head, Stored
from d6table_server.table.commands.exporting import all_records, opening
from d6table_server.table.importing import Importer
from d6table_server.table.table import Table
from support.chaos import staged
from support.house_content import as_toml, default_of
from support.play import Play


def restored_from_export(table):
    return Importer(opening("test", 0, all_records(table.state)).splitlines()).state


def test_a_trick_outlasts_a_change_to_its_skill_and_the_export_restores():
    play, _ = staged(0, modules=True)
    play.set("tricks", kestrel__known=["trick-shot:firearms"])
    play.do("content.load", toml="[skills.firearms]\ntags = []\n")
    assert all_records(restored_from_export(play.table)) == all_records(play.table.state)


@pytest.mark.parametrize("section", OPEN_SECTIONS)
def test_any_field_may_be_set_back_to_its_default_in_a_later_load(section):
    play, _ = staged(0, modules=True)
    seen, loaded = play.state("spectator"), 0
    for field in [each for each in inspect.type_info(ENTRY_TYPES[section]).fields if not each.required]:
        value = as_toml({field.name: msgspec.to_builtins(default_of(field))})
        with suppress(Refusal):
            play.do(
                "content.load",
                toml="\n".join([f"[{section}]", *(f"{id} = {value}" for id in getattr(rulebook(), section))]),
            )
            seen, loaded = apply(seen, play.update("spectator")["patch"]), loaded + 1
            assert seen == play.state("spectator")
    assert loaded
    assert all_records(restored_from_export(play.table)) == all_records(play.table.state)


def test_a_load_that_only_spells_out_a_default_is_shown_alike_live_and_after_a_restart():
    play = Play()
    empty, seen = play.table.snapshot(), play.state()
    for toml in ("[weapons.handgun]\ncost = 1", "[weapons.handgun]\nfalloff = 0\n[weapons.sword]\ncost = 1"):
        play.do("content.load", toml=toml)
        seen = apply(seen, play.update()["patch"])
    assert seen == play.state()
    play.table = Table.restored(Stored(play.table.listing, Head(2), empty, play.table.unstored_bytes()))
    assert seen == play.state()


def structs_in(shape, found):
    if isinstance(shape, inspect.StructType):
        if shape.cls not in found:
            found.add(shape.cls)
            for field in shape.fields:
                structs_in(field.type, found)
    else:
        inner = [getattr(shape, name) for name in ("type", "item_type", "value_type") if hasattr(shape, name)]
        for each in (*inner, *getattr(shape, "types", ()), *getattr(shape, "item_types", ())):
            structs_in(each, found)
    return found


def test_no_struct_in_a_view_shows_equal_values_differently():
    """A default is omitted by identity. So one that decodes to another object, as 0 does to 0.0, needs restoring."""
    found = set()
    for kind in set(KINDS.values()) - {Prompt}:
        structs_in(inspect.type_info(kind), found)
    unsafe = [
        f"{kind.__name__}.{field.name}"
        for kind in found
        if kind.__struct_config__.omit_defaults and not hasattr(kind, "__post_init__")
        for field in msgspec.structs.fields(kind)
        if isinstance(field.default, int | float | str)
        if msgspec.json.decode(msgspec.json.encode(field.default), type=field.type) is not field.default
    ]
    assert not unsafe
