"""Going through a table's changes, from each seal to its seed."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from d6table_server.fair_dice.verify.exports import Export, Seen, Told
from d6table_server.fair_dice.verify.ledger import FAULTS, Finding, Ledger, Report, Stream, named, unsealed


class Audit(Struct):
    table: str
    seeds: list[Report] = []
    unsealed: int = 0
    """Rolls in the open that were made with no seal, which nothing can check."""
    findings: list[Finding] = []
    """About the file as a whole."""

    @property
    def faults(self) -> list[Finding]:
        findings = (*self.findings, *(each for seed in self.seeds for each in seed.findings))
        return [each for each in findings if each.kind in FAULTS]


def audit(export: Export) -> Audit:
    result, changes = Audit(export.name), list(export.changes())
    for earlier, later in pairwise(changes):
        if later.seq <= earlier.seq:
            for told, where in ((earlier, f"before change {later.seq}"), (later, f"after change {earlier.seq}")):
                result.findings.append(Finding("reordered", told.seq, f"{_rolls(told.gm)} It comes {where}.".strip()))
    changes.sort(key=lambda told: told.seq)
    _follow(result, changes, "public")
    if not export.is_public:
        _follow(result, changes, "secret")
        result.findings += filter(None, map(_answered_otherwise, changes))
        result.findings += (finding for told in changes for finding in _shown_otherwise(told))
    if export.count != len(changes) and not result.faults:
        text = f"The export should have {export.count} changes, and has {len(changes)}."
        result.findings.append(Finding("dropped" if len(changes) < (export.count or 0) else "altered", 0, text))
    for seed in result.seeds:
        seed.findings = sorted(dict.fromkeys(seed.findings), key=lambda each: each.seq)
    return result


def _rolls(seen: Seen | None) -> str:
    return " ".join(map(named, seen.rolls if seen else ()))


def _shown_otherwise(told: Told) -> Iterator[Finding]:
    """The GM sees every roll, so the GM's copy answers for everyone's."""
    known = [entry["faces"] for entry in told.gm.rolls] if told.gm else []
    for seen in filter(None, (told.public, *(seen for _, seen in told.private))):
        for entry in seen.rolls:
            if entry["faces"] not in known:
                yield Finding("altered", told.seq, f"{named(entry)} The GM was shown other faces.")


def _unsealed_secrets(told: Told, seen: Seen) -> Iterator[Finding]:
    """Rolls from neither seed, other than those that the public account has named."""
    public = [entry["faces"] for entry in told.public.rolls] if told.public else []
    for entry, is_placed in zip(seen.rolls, seen.placed, strict=True):
        if not is_placed and entry["faces"] not in public:
            yield unsealed(told.seq, entry)


def _answered_otherwise(told: Told) -> Finding | None:
    result = told.done.get("result") if told.done and told.op == "roll" else None
    faces = result.get("faces") if isinstance(result, dict) else None
    if faces and told.gm and all(entry.get("faces") != faces for entry in told.gm.log):
        return Finding("altered", told.seq, f"{_rolls(told.gm)} Its sender was told other faces.".strip())
    return None


def _follow(result: Audit, changes: list[Told], stream: Stream) -> None:
    is_public = stream == "public"
    undone = {entry["undone"] for told in changes if told.gm for entry in told.gm.log if "undone" in entry}
    ledger: Ledger | None = None
    for told in changes:
        if seen := told.public if is_public else told.gm:
            draw = seen.draw if is_public else seen.secret_draw
            if ledger and (draw or is_public):
                ledger.enter(seen, draw)
                if told.seq in undone and (rolls := _rolls(seen)):
                    ledger.find(Finding("undone", told.seq, rolls))
            elif draw:
                text = f"{_rolls(seen)} The seal that it was drawn under is missing.".strip()
                result.findings.append(Finding("dropped", told.seq, text))
            elif is_public:
                result.unsealed += len(seen.rolls)
            if ledger and not is_public:
                ledger.report.findings += _unsealed_secrets(told, seen)
        for _, copy in told.private if ledger and is_public else ():
            if copy and ledger:
                ledger.enter(copy, copy.draw, is_copy=True)
        if seen and seen.seal:
            ledger = _after_news(result, ledger, seen, stream)
    if ledger:
        ledger.close(0)


def _after_news(result: Audit, ledger: Ledger | None, seen: Seen, stream: Stream) -> Ledger | None:
    news = seen.seal
    assert news
    seed = news.seed if stream == "public" else news.secret_seed
    if ledger and news.entropy is not None:
        ledger.mix_in(news.entropy, news.by)
    elif ledger:
        ledger.close(seen.seq, seed)
        if news.lost:
            ledger.report.status = "lost"
        elif seed is None:
            ledger.find(Finding("dropped", seen.seq, "The seed should have been revealed by now."))
        ledger = None
    if news.hash is None:
        return ledger
    result.seeds.append(Report(news.session, stream, news.hash if stream == "public" else news.secret_hash))
    return Ledger(result.seeds[-1], news.hash)
