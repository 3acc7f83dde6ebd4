import os
from contextlib import suppress

import msgpack
from hypothesis import given, settings
from hypothesis import strategies as st

from d6table_protocol.codec import Malformed, encode, from_client
from d6table_protocol.messages import Command
from d6table_rules.dice.codes import damage_code, pool_code
from d6table_rules.values.refusal import Invalid, Refusal
from d6table_server.table.registry import COMMANDS
from support.play import Play

EXAMPLES = 5000 if os.environ.get("D6TABLE_TEST_LONG") else 600

leaves = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text(max_size=5)
    | st.binary(max_size=3)
)
leaves |= st.builds(msgpack.ExtType, st.integers(0, 127), st.binary(max_size=4)) | st.just(msgpack.Timestamp(0))
anything = st.recursive(
    leaves,
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3) | st.integers(0, 3), inner),
    max_leaves=8,
)
VALID = msgpack.packb(
    {"type": "command", "id": "a", "op": "override", "args": {"target": "x", "field": "notes", "value": "hi"}}
)


@st.composite
def mutations(draw):
    at = draw(st.integers(0, len(VALID)))
    return VALID[:at] + draw(st.binary(max_size=4)) + VALID[at + draw(st.integers(0, 3)) :]


@st.composite
def overrides(draw):
    field = draw(st.sampled_from(["notes", "body_points", "skills", "weapons.handgun", "owners", "conditions.x"]))
    args = {"target": "x", "field": field, "value": draw(anything)}
    return msgpack.packb({"type": "command", "id": "a", "op": "override", "args": args})


@st.composite
def commands(draw):
    op = draw(st.sampled_from(sorted(COMMANDS)))
    args = draw(st.dictionaries(st.sampled_from(COMMANDS[op].args.__struct_fields__), anything, max_size=3))
    return msgpack.packb({"type": "command", "id": "a", "op": op, "args": args})


@settings(max_examples=EXAMPLES)
@given(st.binary(max_size=40) | anything.map(msgpack.packb) | mutations() | overrides() | commands())
def test_any_bytes_are_applied_or_refused_and_a_refusal_changes_nothing(data):
    play = Play()
    play.character("x")
    before = play.table.snapshot()
    try:
        if isinstance(message := from_client(data), Command):
            play.table.command(play.seat("gm"), message, 0)
    except (Malformed, Refusal) as refusal:
        encode(str(refusal))
        assert play.table.snapshot() == before


@settings(max_examples=EXAMPLES)
@given(st.text(max_size=12) | st.text("0123456789dD+- \t٣²", max_size=8))
def test_any_text_is_a_dice_code_within_the_limits_or_is_refused(text):
    with suppress(Invalid):
        assert 1 <= pool_code(text) <= 100
    with suppress(Invalid):
        assert 0 <= damage_code(text).dice <= 100
