"""Whether what an entry says of a check follows from its faces."""

import re

from d6table_protocol.messages import Map
from d6table_rules.dice.hindsight import complicates, scores_fit
from d6table_server.fair_dice.luck import is_legend_check

SAID = re.compile(r"(\d{1,9}) success")


def miscount(entry: Map) -> str | None:
    if not is_legend_check(entry):
        return None
    faces, scores, successes = entry["faces"], entry["scores"], entry.get("successes", 0)
    if not scores_fit(faces, scores, entry.get("regular", 0)):
        return "its faces do not score as it says"
    # A Character Point's entry has the new total, and only the bought die's faces.
    counted, adds = max(sum(scores), 0), entry["kind"] == "points"
    if successes < counted if adds else successes != counted:
        return f"its successes are {successes}, and its faces make {counted}"
    if (said := SAID.findall(entry["text"])) and successes not in map(int, said):
        return f"its words do not agree with its successes, which are {successes}"
    if entry.get("complication", False) != complicates(faces, scores):
        return "its faces do not agree with it about a Complication"
    if "difficulty" in entry and entry.get("effect") != successes - entry["difficulty"]:
        return "its Effect Value is not its successes less its difficulty"
    return None
