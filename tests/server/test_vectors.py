"""The verifier against tests/vectors/dice.json, which the page's verifier is held to as well.

A case takes a recorded game and makes its `edits`: a path with a value sets it, and a path alone deletes it. Then it
keeps the updates in `order`, if given.
"""

import copy
import json
from pathlib import Path

import msgspec
import pytest

from d6table_rules.dice.counting import scored, summed
from d6table_rules.dice.draws import Scoring
from d6table_rules.values.refusal import Invalid
from d6table_server.fair_dice.verify.ledger import FAULTS
from support.sealed import audited

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/dice.json").read_text())


def each_of(name):
    return pytest.mark.parametrize("vector", VECTORS[name], ids=lambda vector: vector.get("name"))


@each_of("sums")
def test_sums(vector):
    assert summed(**vector["draw"]) == vector["result"]


@each_of("counts")
def test_counts(vector):
    try:
        count = scored(vector["faces"], msgspec.convert(vector["scoring"], Scoring), vector.get("add", 0))
    except Invalid:
        assert vector["count"] is None
    else:
        assert {"result": count.result, "scores": [*count.scores], "complication": count.complication} == vector[
            "count"
        ]


def edited(vector):
    updates = copy.deepcopy(VECTORS["games"][vector["game"]])
    for (*path, last), *value in vector["edits"]:
        parent = updates
        for key in path:
            parent = parent[key]
        if value:
            parent[last] = value[0]
        else:
            del parent[last]
    return [updates[index] for index in vector.get("order", range(len(updates)))]


@each_of("cases")
def test_cases(vector):
    updates, header = edited(vector), {"type": "public", "format": 1, "name": "Vectors", "seq": 99}
    result = audited([header, *updates, {"type": "end", "updates": len(updates)}])
    (seed,) = result.seeds
    found = {
        "faults": sorted({f"{each.kind} {each.seq}" for each in result.faults}),
        "notes": sorted({f"{each.kind} {each.seq}" for each in seed.findings if each.kind not in FAULTS}),
        "status": seed.status,
        "rolls": seed.rolls,
        "closing": result.closings[0].hash if result.closings else None,
    }
    assert vector == vector | {name: value for name, value in found.items() if name in vector}
