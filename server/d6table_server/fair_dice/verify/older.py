"""Seeds from d6table 0.2.0, whose updates have no `draws`. They say only where each log entry's faces are."""

from d6table_protocol.messages import Map, Span
from d6table_rules.dice.hindsight import complicates, scores_fit
from d6table_server.fair_dice.luck import is_legend_check
from d6table_server.fair_dice.verify.exports import Seen
from d6table_server.fair_dice.verify.ledger import Kind, Ledger, Report, named

MOST_LEFT_OVER = 300
"""That version looked no further back. It also bounds what a forged count can cost."""


class OlderLedger(Ledger):
    def __init__(self, report: Report, mix: str) -> None:
        super().__init__(report, mix)
        self._left_over: set[int] = set()
        """Positions that no entry has listed. Damage that waited on a prompt may list them later."""

    def account_for(self, seen: Seen, span: Span) -> None:
        (position, count, places), rolls, listed = span, seen.rolls, set[int]()
        if len(places) != len(rolls):
            kind: Kind = "dropped" if len(places) > len(rolls) else "altered"
            self.find(kind, seen.seq, named(*rolls), "The rolls shown are not those that were drawn.")
            return
        for entry, place in zip(rolls, places, strict=True):
            faces = entry["faces"]
            overruns = isinstance(place, int) and place + len(faces) > position + count
            if overruns or (place == "typed") != entry.get("typed", False) or not _adds_up(entry):
                self.find("altered", seen.seq, named(entry), "That does not follow from its faces.")
            taken = range(place, place + len(faces)) if isinstance(place, int) else None
            if taken and (taken.start >= position or ("scores" not in entry and self._left_over.issuperset(taken))):
                self.claim(seen.seq, taken.start, faces, named(entry))
                self._left_over.difference_update(taken)
                listed.update(each for each in taken if each >= position)
            elif self.report.stream == "public":
                self.find("typed" if place == "typed" else "unchecked", seen.seq, named(entry))
        if count > len(listed):
            self._left_over |= set(range(position, position + count)[-MOST_LEFT_OVER:]) - listed
            self.find("unlisted", seen.seq, f"It drew {count} and lists {len(listed)}.")


def _adds_up(entry: Map) -> bool:
    if "scores" not in entry:
        return "successes" not in entry
    if not is_legend_check(entry):
        return True
    faces, scores, successes = entry["faces"], entry["scores"], entry.get("successes", 0)
    counted = max(sum(scores), 0)
    return (
        scores_fit(faces, scores, entry.get("regular", 0))
        # A Character Point's entry has the new total, and only the bought die's faces.
        and (successes >= counted if entry["kind"] == "points" else successes == counted)
        and entry.get("complication", False) == complicates(faces, scores)
        and ("difficulty" not in entry or entry.get("effect") == successes - entry["difficulty"])
    )
