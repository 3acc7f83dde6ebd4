"""The account of one seed: every face drawn from it, in order, against what the log showed."""

from bisect import bisect_right
from functools import lru_cache
from hashlib import sha256
from typing import Literal

from msgspec import Struct

from d6table_protocol.messages import Draw, Map
from d6table_server.fair_dice.dice_streams import BLOCK, block, mixed
from d6table_server.fair_dice.verify.counting import miscount
from d6table_server.fair_dice.verify.exports import Seen

Stream = Literal["public", "secret"]
FAULTS = ("altered", "dropped", "reordered")
_block = lru_cache(64)(block)


class Finding(Struct, frozen=True):
    kind: Literal["altered", "dropped", "reordered", "typed", "undone", "unchecked", "unlisted"]
    seq: int
    text: str


class Report(Struct):
    session: int
    stream: Stream
    hash: str
    status: Literal["sealed", "revealed", "lost"] = "sealed"
    contributors: list[str] = []
    rolls: int = 0
    """Those that say they are from this seed."""
    unmixed: int = 0
    """How many of them came before any seat's entropy."""
    findings: list[Finding] = []


def named(entry: Map) -> str:
    return f"[{entry['label']}] {entry['text']}" if entry.get("label") else str(entry["text"])


def unsealed(seq: int, entry: Map) -> Finding:
    return Finding("typed" if entry.get("typed") else "unchecked", seq, named(entry))


def _spelt(faces: list[int]) -> str:
    return " ".join(map(str, faces))


class Ledger:
    def __init__(self, report: Report, mix: str) -> None:
        self.report = report
        self._position = 0
        self._mixes, self._mixed_at = [mix], [0]
        self._gaps: list[tuple[int, int, int]] = []
        self._late: list[tuple[int, int]] = []
        self._unlisted: list[tuple[range, set[int]]] = []
        """The draws that have faces to spare, each with the positions that it did list."""
        self._claims: list[tuple[int, int, Map]] = []

    def find(self, finding: Finding) -> None:
        self.report.findings.append(finding)

    def mix_in(self, entropy: str, by: str) -> None:
        self._mixes.append(mixed(self._mixes[-1], entropy))
        self._mixed_at.append(self._position)
        self.report.contributors.append(by)

    def enter(self, seen: Seen, draw: Draw | None, *, is_copy: bool = False) -> None:
        """A copy is the same change as another seat saw it, which is checked but not counted twice."""
        rolls, seq = seen.rolls, seen.seq
        position, count, places = draw or (self._position, 0, [])
        if not is_copy:
            self._advance(seq, position, count, rolls)
        if len(places) > len(rolls):
            self.find(Finding("dropped", seq, f"It had {len(places)} rolls, and shows {len(rolls)}."))
        elif len(places) < len(rolls):
            self.find(Finding("altered", seq, f"{' '.join(map(named, rolls))} No draw accounts for all of that."))
        if len(places) != len(rolls):
            return
        for entry in seen.log:
            if entry.get("scores") and not entry.get("faces"):
                self.find(Finding("altered", seq, f"{named(entry)} But its faces are gone."))
        listed: set[int] = set()
        for entry, place in zip(rolls, places, strict=True):
            if cause := _misplaced(seen, entry, place, position, count) or miscount(entry):
                self.find(Finding("altered", seq, f"{named(entry)} But {cause}."))
            elif isinstance(place, int):
                self._claims.append((seq, place, entry))
            if is_copy:
                continue
            if isinstance(place, int) and self._may_list(span := range(place, place + len(entry["faces"])), position):
                listed.update(each for each in span if each >= position)
                self.report.rolls += 1
                self.report.unmixed += len(self._mixes) == 1
            elif self.report.stream == "public":
                self.find(unsealed(seq, entry))
        if not is_copy and count > len(listed):
            self._unlisted.append((range(position, position + count), listed))
            self.find(Finding("unlisted", seq, f"It drew {count} and lists {len(listed)}."))

    def _may_list(self, span: range, position: int) -> bool:
        """Damage that waited may have faces that an earlier change left over. With any others it had its pick."""
        return span.start >= position or any(
            span[0] in drawn and span[-1] in drawn and listed.isdisjoint(span)
            for drawn, listed in reversed(self._unlisted)
        )

    def _advance(self, seq: int, position: int, count: int, rolls: list[Map]) -> None:
        if position > self._position:
            self._gaps.append((self._position, position, seq))
        elif position < self._position:
            self._late.append((position, position + count))
            what = " ".join(map(named, rolls)) or "Its draw."
            self.find(Finding("reordered", seq, f"{what} It is at position {position}, which had been passed."))
        self._position = max(self._position, position + count)

    def close(self, seq: int, seed: str | None = None) -> None:
        for start, end, before in self._gaps:
            if sum(max(min(end, last) - max(start, first), 0) for first, last in self._late) < end - start:
                text = f"A roll is missing before it: nothing accounts for positions {start} to {end - 1}."
                self.find(Finding("dropped", before, text))
            else:
                self.find(Finding("reordered", before, f"It comes before the roll at position {start}."))
        if seed is None:
            return
        self.report.status = "revealed"
        try:
            key = bytes.fromhex(seed)
        except ValueError:
            key = b""
        if sha256(key).hexdigest() != self.report.hash:
            self.find(Finding("altered", seq, "The revealed seed does not have the hash that was published."))
            return
        for change, place, entry in self._claims:
            faces = [self._face(key, place + index) for index in range(len(entry["faces"]))]
            if faces != entry["faces"]:
                text = f"{named(entry)} It shows {_spelt(entry['faces'])}, and the seed gives {_spelt(faces)}."
                self.find(Finding("altered", change, text))

    def _face(self, seed: bytes, position: int) -> int:
        mix = self._mixes[bisect_right(self._mixed_at, position) - 1]
        return _block(seed, mix, position // BLOCK)[position % BLOCK]


def _misplaced(seen: Seen, entry: Map, place: int | str, position: int, count: int) -> str | None:
    if entry["seq"] != seen.seq:
        return f"it belongs to change {entry['seq']}"
    if (place == "typed") != bool(entry.get("typed")):
        return "it was typed in" if place == "typed" else "it was not typed in"
    if count == len(entry["faces"]) and _is_lone_check(seen) and not any(seen.placed):
        return "the server drew faces for it, and it does not show them"
    if isinstance(place, int) and (
        place + len(entry["faces"]) > position + count or (place < position and "scores" in entry)
    ):
        return "its faces are not among those that its change drew"
    return None


def _is_lone_check(seen: Seen) -> bool:
    return len(seen.log) == 1 and "scores" in seen.log[0] and not seen.patch
