"""Whether each draw's result follows from its faces, and each log entry from its draws."""

from collections import defaultdict
from collections.abc import Iterator

from d6table_protocol.messages import Map
from d6table_rules.dice.counting import scored, summed
from d6table_rules.dice.draws import Draw
from d6table_rules.values.refusal import Invalid
from d6table_server.fair_dice.verify.exports import Seen
from d6table_server.fair_dice.verify.ledger import described, named

UNLOGGED = frozenset({"knock-out", "fuse", "roll-off", "funds", "discarded"})
"""The only purposes whose draws need no log entry."""
BLANK: Map = {
    "faces": [],
    "typed": False,
    "scores": [],
    "successes": None,
    "complication": False,
    "supplement": 0,
    "tn": None,
    "totals": [],
}
"""What an entry may say of its dice, and what it means by leaving each out."""


def miscounts(seen: Seen) -> Iterator[str]:
    """For an update that has every draw its reader may see: the spectators' or the GM's."""
    shown: defaultdict[int, list[Draw]] = defaultdict(list)
    for draw in (*seen.draws, *seen.secret_draws):
        if draw.entry is not None and 0 <= draw.entry < len(seen.log):
            shown[draw.entry].append(draw)
        elif draw.entry is not None or draw.purpose not in UNLOGGED or draw.scoring or _facts([draw]) is None:
            yield f"{described(draw)} No log entry shows that draw."
    for index, entry in enumerate(seen.log):
        if draws := shown.get(index):
            facts = _facts(draws)
            if facts and "amount" in entry and not draws[0].scoring:
                facts["amount"] = sum(each.result + each.adjusted for each in draws)
            if not facts or any(entry.get(name, BLANK.get(name)) != value for name, value in facts.items()):
                yield f"{named(entry)} That does not follow from its draw."
        elif entry.get("faces") or entry.get("scores"):
            yield f"{named(entry)} No draw accounts for its dice."
        if "difficulty" in entry and entry.get("effect") != entry.get("successes", 0) - entry["difficulty"]:
            yield f"{named(entry)} Its Effect Value is not its successes less its difficulty."


def _facts(draws: list[Draw]) -> Map | None:
    """What the entry that shows these draws must say. None if one of them does not add up."""
    if not all(map(_is_possible, draws)):
        return None
    first, faces = draws[0], [face for draw in draws for face in draw.faces]
    facts = BLANK | {"faces": faces, "typed": any(draw.source == "typed" for draw in draws)}
    if not any(draw.scoring for draw in draws):
        adds_up = all(each.result == summed(each.faces, each.add, each.times, each.less, each.worth) for each in draws)
        return facts if adds_up else None
    if len(draws) > 1 or not (scoring := first.scoring) or first.less:
        return None
    try:
        count = scored(first.faces, scoring, first.add)
    except Invalid:
        return None
    facts |= {"scores": list(count.scores), "regular": count.regular, "supplement": count.supplement}
    facts |= {"complication": count.complication, "tn": scoring.tn, "totals": list(count.totals)}
    facts["amount" if scoring.tn == 0 else "successes"] = count.result
    return facts if count.result == first.result else None


def _is_possible(draw: Draw) -> bool:
    dice = draw.scoring
    return (
        all(1 <= face <= 6 for face in draw.faces + draw.less)
        and len(draw.worth) in (0, 6)
        and (not dice or min(dice.regular, dice.wild, dice.bought, dice.supplement) >= 0)
    )
