"""Random house content: a field or two of any kind of entry, set to another entry's value, its default or anything."""

import json

import msgspec
from msgspec import inspect

from d6table_rules.gm.house import ENTRY_TYPES, OPEN_SECTIONS


def as_toml(value):
    if isinstance(value, dict):
        pairs = (f"{json.dumps(str(key))} = {as_toml(each)}" for key, each in value.items() if each is not None)
        return f"{{{', '.join(pairs)}}}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list | tuple) else json.dumps(value)


def default_of(field):
    return field.default_factory() if callable(field.default_factory) else field.default


def random_content(chaos):
    """It favours the entries that the table's records name, and those that it has changed before."""
    chance, state = chaos.random, chaos.play.table.state
    records = msgspec.json.encode([list(some.values()) for some in state.maps.values()]).decode()
    section = chance.choice([*OPEN_SECTIONS, "skills", "skills", "weapons"])
    entries = getattr(state.in_force, section)
    named = [id for id in entries if f'{id}"' in records]
    id = chance.choice(named if named and chance.random() < 0.8 else list(entries))
    fields = {}
    if chance.random() < 0.2:
        id, fields = f"{section}-{chance.randrange(3)}", msgspec.to_builtins(entries[id])
    for field in chance.sample(inspect.type_info(ENTRY_TYPES[section]).fields, chance.choice([1, 1, 2])):
        others = getattr(chance.choice(list(entries.values())), field.name)
        value = chance.choice([default_of(field), others, others, chaos.value(field.name, field.type)])
        if value is not msgspec.NODEFAULT:
            fields[field.name] = msgspec.to_builtins(value)
    return f"[{section}]\n{id} = {as_toml(fields)}\n"
