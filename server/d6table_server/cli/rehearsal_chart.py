"""A rehearsal's report as text, for a terminal of 80 columns."""

from collections.abc import Iterator
from itertools import groupby

from d6table_rules.tactics.rehearsal import SampleLine
from d6table_rules.tactics.rehearsal_report import CharacterReport, RehearsalReport
from d6table_rules.values.bounded import counted

BAR, NAME = 30, 18
WINNERS = {"friend": "Friends win", "foe": "Foes win", "draw": "Draw"}
GROUPS = {"friend": "Friends", "foe": "Foes", "neutral": "Neutrals"}
CAVEAT = "Real players fight differently: they plan, talk, retreat and spend their points."


def _printable(text: str) -> str:
    """Players choose names, and a control character in one must not reach the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text)


def _share(share: float, margin: float) -> str:
    return f"{share:>6.1%} ±{margin * 100:<4.1f}"


def _wins(report: RehearsalReport, before: RehearsalReport | None) -> Iterator[str]:
    for winner, label in WINNERS.items():
        share, margin = getattr(report.wins, winner), getattr(report.margins.wins, winner)
        was = f"was {getattr(before.wins, winner):.1%}" if before else ""
        yield f"{label:<{NAME}}{_share(share, margin)}  {'#' * round(share * BAR):<{BAR}}  {was}"


def _rounds(report: RehearsalReport, before: RehearsalReport | None) -> Iterator[str]:
    was = f"was {before.rounds:.1f}" if before else ""
    yield f"{'Rounds':<{NAME}}{report.rounds:>5.1f}  ±{report.margins.rounds:<4.1f}  {'':<{BAR}}  {was}"
    shares = [each.friend + each.foe + each.draw for each in report.by_round]
    for round_, share in enumerate(shares, 1):
        if share:
            label = f"{round_:>4}{'+' if round_ == len(shares) else ' '}"
            yield f"{label}{share:>{NAME + 1}.1%}{'':8}{'#' * round(share / max(shares) * BAR)}"


def _character(each: CharacterReport, before: CharacterReport | None) -> str:
    margins, was = each.margins, f"  down was {before.down:.0%}" if before else ""
    figures = f"{_share(each.down, margins.down)}  {_share(each.dead, margins.dead)}"
    return f"  {_printable(each.name)[: NAME - 3]:<{NAME - 2}}{figures}  {each.harm:>6.1f} ±{margins.harm:<5.1f}{was}"


def _characters(report: RehearsalReport, before: RehearsalReport | None) -> Iterator[str]:
    for side, label in GROUPS.items():
        if some := {id: each for id, each in report.characters.items() if each.side == side}:
            yield f"{label:<{NAME}}{'Down':>6}{'Dead':>14}{'Harm':>14}"
            yield from (_character(each, before.characters.get(id) if before else None) for id, each in some.items())
            yield ""


def _weapons(report: RehearsalReport) -> Iterator[str]:
    for each in report.characters.values():
        for weapon, use in each.weapons.items():
            if use.never_through:
                yield _printable(f"{each.name}'s {weapon} never gets through to {', '.join(use.never_through)}.")


def report_lines(report: RehearsalReport, before: RehearsalReport | None, seed: int) -> list[str]:
    weapons = list(_weapons(report))
    lines = [
        f"{counted(report.fights, 'fight')}, seed {seed}. Margins are at 95% confidence.",
        "",
        *_wins(report, before),
        "",
        *_rounds(report, before),
        "",
        *_characters(report, before),
        *weapons,
        *[""] * bool(weapons),
        "Harm is the points taken from enemies in a fight. The dead are counted",
        "ten minutes after it, once the winners have given first aid.",
        CAVEAT,
    ]
    return [line.rstrip() for line in lines]


def sample_lines(lines: list[SampleLine]) -> Iterator[str]:
    for round_, some in groupby(lines, lambda line: line.round):
        yield f"Round {round_}" if round_ else "Afterwards"
        yield from (f"  {_printable(line.text)}" for line in some)
        yield ""
