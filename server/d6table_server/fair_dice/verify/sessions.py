"""Going through a table's changes, from each seal to its seed and on to the session's closing hash."""

from msgspec import Struct

from d6table_server.fair_dice.closing import chained, closing_hash
from d6table_server.fair_dice.verify.copies import disagreements
from d6table_server.fair_dice.verify.entries import miscounts
from d6table_server.fair_dice.verify.exports import Export, Seen
from d6table_server.fair_dice.verify.ledger import FAULTS, Finding, Kind, Ledger, Report, Stream, named
from d6table_server.fair_dice.verify.older import OlderLedger


class Closing(Struct):
    """A closing hash that the updates in the file do give."""

    session: int
    hash: str
    first: int
    last: int
    """The changes that it covers."""


class Audit(Struct):
    table: str
    seeds: list[Report] = []
    closings: list[Closing] = []
    unsealed: int = 0
    """Rolls in the open that were made with no seal, which nothing can check."""
    findings: list[Finding] = []
    """Those that are not about one seed."""

    def find(self, kind: Kind, seq: int, *words: str) -> None:
        self.findings.append(Finding(kind, seq, " ".join(words).strip()))

    @property
    def faults(self) -> list[Finding]:
        findings = (*self.findings, *(each for seed in self.seeds for each in seed.findings))
        return [each for each in findings if each.kind in FAULTS]


def audit(export: Export) -> Audit:
    result, latest, count = Audit(export.name), 0, 0
    public, secret, chain = _Seeds(result, "public"), _Seeds(result, "secret"), _Chain(result)
    for told in export.changes():
        if told.seq <= latest:
            result.find(
                "reordered", told.seq, named(*told.gm.rolls if told.gm else ()), f"It comes after change {latest}."
            )
        latest, count = told.seq, count + 1
        if told.public:
            chain.add(told.public, told.frame)
            public.follow(told.public)
        if not export.is_public:
            if told.gm:
                secret.follow(told.gm, is_public=told.gm is told.public)
            for words in disagreements(told):
                result.find("altered", told.seq, words)
    if export.count != count and not result.faults:
        words = f"The export should have {export.count} changes, and has {count}."
        result.find("dropped" if count < (export.count or 0) else "altered", 0, words)
    for seed in result.seeds:
        seed.findings = sorted(dict.fromkeys(seed.findings), key=lambda each: each.seq)
    return result


class _Seeds:
    """One stream of dice, through the seeds that it has had."""

    def __init__(self, result: Audit, stream: Stream) -> None:
        self.result, self.stream = result, stream
        self.ledger: Ledger | None = None
        self.rolled: dict[int, str] = {}
        """The rolls of each change under this seed, in case it is undone."""

    def follow(self, seen: Seen, *, is_public: bool = False) -> None:
        """`is_public` says that the GM's copy is the one that the public account has checked already."""
        has_drawn = bool(
            (seen.draw or seen.draws) if self.stream == "public" else seen.secret_draw or seen.secret_draws
        )
        if ledger := self.ledger:
            if has_drawn or self.stream == "public":
                ledger.enter(seen)
                self.rolled[seen.seq] = named(*seen.rolls)
            for words in miscounts(seen) if ledger.report.version > 1 and not is_public else ():
                ledger.find("altered", seen.seq, words)
            for entry in seen.log:
                if "undone" in entry and (rolls := self.rolled.get(entry["undone"])):
                    ledger.find("undone", entry["undone"], rolls)
                if entry["seq"] != seen.seq:
                    ledger.find("altered", seen.seq, named(entry), f"It belongs to change {entry['seq']}.")
                if self.stream == "secret" and entry.get("typed") and entry.get("private") and "seen_as" not in entry:
                    ledger.find("typed", seen.seq, named(entry))
        elif has_drawn:
            self.result.find("dropped", seen.seq, named(*seen.rolls), "The seal that it was drawn under is missing.")
        elif self.stream == "public":
            self.result.unsealed += len(seen.rolls)
        if seen.seal:
            self._read_news(seen)

    def _read_news(self, seen: Seen) -> None:
        news, ledger = seen.seal, self.ledger
        assert news
        seed, hash = (news.seed, news.hash) if self.stream == "public" else (news.secret_seed, news.secret_hash)
        if ledger and news.entropy is not None:
            ledger.mix_in(news.entropy, news.by)
            return
        if ledger and news.lost:
            ledger.report.status = "lost"
        elif ledger and seed is None:
            ledger.find("dropped", seen.seq, "The seed should have been revealed by now.")
        elif ledger and seed is not None:
            ledger.reveal(seen.seq, seed)
        self.ledger, self.rolled = None, {}
        if news.hash is not None:
            self.result.seeds.append(report := Report(news.session, self.stream, hash or "", news.version))
            self.ledger = (Ledger if news.version > 1 else OlderLedger)(report, news.hash)


class _Chain:
    """The hash of the public updates of the game session in hand."""

    def __init__(self, result: Audit) -> None:
        self.result, self.chain, self.session, self.first = result, b"", 0, 0

    def add(self, seen: Seen, frame: bytes) -> None:
        news = seen.seal
        if news and news.closing is not None:
            if news.closing == closing_hash(self.chain, frame):
                self.result.closings.append(Closing(self.session, news.closing, self.first, seen.seq))
            else:
                self.result.find("altered", seen.seq, "The session's updates do not give its closing hash.")
            self.chain = b""
        elif news and self.chain and news.entropy is None and news.hash is None:
            self.result.find("dropped", seen.seq, "The session's closing hash is missing.")
            self.chain = b""
        starts = not self.chain and news and news.hash is not None and news.version > 1
        if news and starts:
            self.session, self.first = news.session, seen.seq
        if self.chain or starts:
            self.chain = chained(self.chain, frame)
