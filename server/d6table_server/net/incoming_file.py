"""A file that arrives in pieces over a websocket, and waits in the system's temporary folder."""

from contextlib import suppress
from tempfile import TemporaryFile
from typing import Literal

from d6table_protocol.messages import FromServer
from d6table_rules.values.refusal import Invalid

REPORT_BYTES = 1 << 18


class Progress(FromServer):
    stage: Literal["sending", "reading", "storing"]
    done: int
    of: int
    note: str | None = None


class IncomingFile:
    def __init__(self, size: int) -> None:
        self.size, self.received = size, 0
        self.file = TemporaryFile()  # noqa: SIM115 (`close` closes it)

    @property
    def is_whole(self) -> bool:
        return self.received >= self.size

    def add(self, piece: bytes | None) -> Progress | None:
        """Returns what to tell the sender, who waits for it before sending more. A whole file is ready to be read."""
        if piece is None:
            raise Invalid("A file is sent in binary frames, not text.")
        before, self.received = self.received, self.received + len(piece)
        if self.received > self.size or 0 < self.size == before:
            raise Invalid(f"That is more than the {self.size:,} bytes that were announced.")
        self.file.write(piece)
        if self.is_whole:
            self.file.seek(0)
            return Progress("reading", 0, 1)
        is_due = before // REPORT_BYTES < self.received // REPORT_BYTES
        return Progress("sending", self.received, self.size) if is_due else None

    def close(self) -> None:
        with suppress(OSError):
            self.file.close()
