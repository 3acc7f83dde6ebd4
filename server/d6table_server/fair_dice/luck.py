"""How a check in the log compares with what its dice could be expected to give."""

from collections.abc import Mapping

from d6table_protocol.messages import Map
from d6table_rules.dice.hindsight import ROLLS_ON, expected_successes, wild_dice


def is_legend_check(entry: Map) -> bool:
    """The campaign's own kinds of roll are counted in other ways."""
    return (
        "scores" in entry and entry["kind"] not in ("karma", "result") and entry.keys().isdisjoint(("tn", "supplement"))
    )


def luck(entry: Map, players: Mapping[str, str]) -> Map | None:
    """It goes to whoever plays the character, since a Dodge is rolled by the attacker's command."""
    if not is_legend_check(entry) or not entry.get("faces") or entry.get("typed"):
        return None
    if entry["kind"] == "points":
        successes, expected = sum(entry["scores"]), ROLLS_ON
    else:
        boosts, regular = max(sum(each.get("boosts", 0) for each in entry.get("modifiers", ())), 0), entry["regular"]
        lucky = wild_dice(entry["faces"][regular:], boosts) > 1
        successes, expected = entry["successes"], expected_successes(regular, boosts, lucky=lucky)
    player = players.get(entry.get("actor", ""), entry["by"])
    return {"seq": entry["seq"], "player": player, "successes": successes, "expected": expected}
