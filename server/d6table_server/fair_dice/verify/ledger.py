"""Checks that the draws under one seed take its faces in order, with none altered or left out."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Literal

from msgspec import Struct

from d6table_protocol.messages import Map, Span
from d6table_rules.dice.draws import Draw
from d6table_server.fair_dice.dice_streams import BLOCK, MARK, block, mixed
from d6table_server.fair_dice.verify.exports import Seen

Stream = Literal["public", "secret"]
Kind = Literal["altered", "dropped", "reordered", "typed", "undone", "unlogged", "unchecked", "unlisted"]
"""The last two are found only under a seed of version 1."""
FAULTS = ("altered", "dropped", "reordered")
_block = lru_cache(64)(block)


class Finding(Struct, frozen=True):
    kind: Kind
    seq: int
    text: str


class Report(Struct):
    session: int
    stream: Stream
    hash: str
    version: int
    status: Literal["sealed", "revealed", "lost"] = "sealed"
    contributors: list[str] = []
    rolls: int = 0
    """Those that say they are from this seed."""
    unmixed: int = 0
    """How many of them came before any seat's entropy."""
    findings: list[Finding] = []


def named(*entries: Map) -> str:
    return " ".join(f"[{each['label']}] {each['text']}" if each.get("label") else each["text"] for each in entries)


def described(draw: Draw) -> str:
    return f"{draw.purpose}: {_spelt(draw.faces)}."


def _spelt(faces: Sequence[int]) -> str:
    return " ".join(map(str, faces))


class Ledger:
    def __init__(self, report: Report, mix: str) -> None:
        self.report = report
        self._position = 0
        self._mixes, self._mixed_at = [mix], [0]
        self._claims: list[tuple[int, int, Sequence[int], str]] = []

    def find(self, kind: Kind, seq: int, *words: str) -> None:
        self.report.findings.append(Finding(kind, seq, " ".join(words).strip()))

    def mix_in(self, entropy: str, by: str) -> None:
        self._mixes.append(mixed(self._mixes[-1], entropy))
        self._mixed_at.append(self._position)
        self.report.contributors.append(by)

    def enter(self, seen: Seen) -> None:
        span = (seen.draw if self.report.stream == "public" else seen.secret_draw) or (self._position, 0, [])
        position, count, _ = span
        if position > self._position:
            gap = f"A roll is missing before it: nothing accounts for positions {self._position} to {position - 1}."
            self.find("dropped", seen.seq, gap)
        elif position < self._position:
            self.find("reordered", seen.seq, named(*seen.rolls), f"Position {position} had been passed.")
        self._position = max(self._position, position + count)
        self.account_for(seen, span)

    def account_for(self, seen: Seen, span: Span) -> None:
        """The change's draws must take up its faces exactly, one after another."""
        position, end = span[0], span[0] + span[1]
        for draw in seen.draws if self.report.stream == "public" else seen.secret_draws:
            entry = seen.entry_of(draw)
            words = named(entry) if entry else described(draw)
            if draw.source == "typed" and draw.position is None:
                self.find("typed", seen.seq, words)
                continue
            if (draw.source, draw.position) != (self.report.stream, position):
                self.find("altered", seen.seq, words, f"The next draw is from position {position}.")
            if not entry:
                self.find("unlogged", seen.seq, words)
            self.claim(seen.seq, position, draw.faces + draw.less, words)
            position += draw.count
        if position != end:
            words = f"It drew {span[1]} faces, and its draws have {position - span[0]}."
            self.find("dropped" if position < end else "altered", seen.seq, named(*seen.rolls), words)

    def claim(self, seq: int, position: int, faces: Sequence[int], words: str) -> None:
        """Note faces to compare with the seed's, once it is revealed."""
        self._claims.append((seq, position, faces, words))
        self.report.rolls += 1
        self.report.unmixed += len(self._mixes) == 1

    def reveal(self, seq: int, seed: str) -> None:
        self.report.status = "revealed"
        key = bytes.fromhex(seed) if len(seed) == 64 and not seed.strip("0123456789abcdef") else None
        if not key or sha256(key).hexdigest() != self.report.hash:
            self.find("altered", seq, "The revealed seed does not have the hash that was published.")
            return
        if key.startswith(MARK) != (self.report.version > 1):
            self.find("altered", seq, "The revealed seed is not of the version that was published.")
        for change, position, shown, words in self._claims:
            faces = [self._face(key, position + index) for index in range(len(shown))]
            if faces != list(shown):
                self.find("altered", change, words, f"It shows {_spelt(shown)}, and the seed gives {_spelt(faces)}.")

    def _face(self, seed: bytes, position: int) -> int:
        mix = self._mixes[bisect_right(self._mixed_at, position) - 1]
        return _block(seed, mix, position // BLOCK)[position % BLOCK]
