"""`d6table verify`: the dice in an export, checked against the seeds it reveals."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from d6table_rules.values.bounded import counted
from d6table_server.cli.common import AsJson, Failure, File, print_json, reading

if TYPE_CHECKING:
    from d6table_server.fair_dice.verify.ledger import Finding, Report
    from d6table_server.fair_dice.verify.sessions import Audit

HEADINGS = {
    "typed": "Typed in",
    "undone": "Undone",
    "unlogged": "Drawn with no log entry",
    "unchecked": "Not from this seed",
    "unlisted": "Unlisted faces",
}
STATUSES = {
    "revealed": "checked against the revealed seed",
    "sealed": "not checked: the seed is revealed when the session ends",
    "lost": "not checked: the seed stayed with the table that this one was exported from",
}
COMPARE = "Compare it with the one you saw at the table: only that rules out a forgery that agrees with itself."


def verify(
    file: File,
    hashes: Annotated[
        list[str] | None,
        typer.Option(
            "--hash", metavar="HASH", help="A hash you saw at the table: a session's closing hash, or its seed's."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the dice in an export. Exit status 1 if anything in a session was altered, dropped or reordered."""
    from msgspec import to_builtins

    from d6table_server.fair_dice.verify.exports import Export
    from d6table_server.fair_dice.verify.sessions import audit

    seen = [each.strip().lower() for each in hashes or ()]
    if any(len(each) != 64 or each.strip("0123456789abcdef") for each in seen):
        raise Failure("--hash takes the 64 hex digits of a hash, as the page shows it under Verify.")
    with reading(file) as text:
        result = audit(Export(text))
    revealed = {seed.hash for seed in result.seeds if seed.status == "revealed"}
    for each in seen:
        if each not in revealed and all(each != closing.hash for closing in result.closings):
            result.find(
                "dropped", 0, f"The export reveals no seed with the hash {each}, and no session closes with it."
            )
    if as_json:
        print_json({"ok": not result.faults} | to_builtins(result))
    else:
        for line in _report_lines(result, seen):
            # The file is untrusted. Control characters in it could overwrite the verdict on a terminal.
            print("".join(each if each.isprintable() else " " for each in line))
    if result.faults:
        raise typer.Exit(1)


def _finding(finding: "Finding") -> str:
    where = f", change {finding.seq}" if finding.seq else ""
    return f"{HEADINGS.get(finding.kind, finding.kind.upper())}{where}: {finding.text}"


def _seed(seed: "Report") -> Iterator[str]:
    yield f"Session {seed.session}, {seed.stream} dice, hash {seed.hash}"
    yield f"  {counted(seed.rolls, 'roll')}, {STATUSES[seed.status]}."
    if seed.version == 1:
        yield "  It is from d6table 0.2.0, which recorded less, so it is checked only as far as that version could."
    early = f" {counted(seed.unmixed, 'roll')} came before any." if seed.unmixed else ""
    yield f"  Entropy from {', '.join(seed.contributors)}.{early}" if seed.contributors else "  No seat gave entropy."
    yield from (f"  {_finding(each)}" for each in seed.findings)


def _report_lines(result: "Audit", given: list[str]) -> Iterator[str]:
    yield result.table
    for seed in result.seeds:
        yield from _seed(seed)
    for each in result.closings:
        yield f"Session {each.session}, closing hash {each.hash}"
        whose = "It is the one you gave." if each.hash in given else COMPARE
        yield f"  It covers every public update from change {each.first} to {each.last}. {whose}"
    if result.unsealed:
        yield f"{counted(result.unsealed, 'roll')} had no seal, and cannot be checked."
    yield from map(_finding, result.findings)
    yield _verdict(result)


def _verdict(result: "Audit") -> str:
    checked = [seed.rolls for seed in result.seeds if seed.status == "revealed"]
    if result.faults:
        return f"FAILED: {counted(len(result.faults), 'fault')}."
    if not checked:
        return "Nothing was verified: the export reveals no seed."
    notes = [each.kind for seed in result.seeds for each in seed.findings]
    others = notes.count("unchecked") + sum(seed.rolls for seed in result.seeds if seed.status != "revealed")
    words = f"Verified {counted(sum(checked), 'roll')}, with no fault."
    if others:
        words += f" {counted(others, 'other roll')} under a seal could not be checked."
    if unlisted := notes.count("unlisted"):
        words += f" {counted(unlisted, 'change')} drew faces that no roll there lists."
    if any(seed.version == 1 for seed in result.seeds):
        words += " Sessions from d6table 0.2.0 were checked only as far as that version could."
    return words
