"""What the campaign modules cost inside the server: a check, and a year at a table of 50."""

import gc

from measuring import print_table

from rules import microseconds
from support.campaign import switch_all_on, versed
from support.play import Play

CHECK = {"character": "cop", "skill": "search", "difficulty": 3}
LIVES = (("citizen", []), ("socialite", []), ("doctor", []), ("ganger", ["firearms"]), ("celebrity", []))


def table_of_one(*, modules, equipped):
    play = Play()
    seat = play.join()
    if modules:
        switch_all_on(play)
    if equipped:
        versed(play, "cop", seat)
    else:
        play.character("cop", template="cop", owners=[seat])
    return play, seat


def table_of_fifty(*, modules):
    """Fifty players, each with a salaried character. With modules, also a background, a lifestyle and a faction."""
    play, ids = Play(), [f"cop-{number}" for number in range(50)]
    if modules:
        switch_all_on(play)
    for id in ids:
        play.character(id, template="cop", owners=[play.join(id)], money=10**6)
    if modules:
        for id, (background, choices) in zip(ids, LIVES * 10, strict=True):
            play.do("tag.set", character=id, tag="sin")
            play.do("background.take", character=id, background=background, choices=choices)
            play.do("lifestyle.set", character=id, lifestyle="middle")
        for first in range(0, 50, 10):
            play.do("faction.create", name=f"Precinct {first}", leaders=ids[first : first + 10])
        play.do("base.pay", character=ids[0], money=500_000)
        play.do("base.propose", lifestyle="high", stats={"living-space": 3})
        play.do("base.agree")
        for id in ids[:6]:
            play.do("base.move_in", character=id)
    return play, "gm"


def main():
    checks = [table_of_one(modules=on, equipped=equipped) for on, equipped in ((0, 0), (1, 0), (1, 1))]
    years = [table_of_fifty(modules=on) for on in (False, True)]
    gc.freeze()
    plain, on, equipped = (microseconds(*table, "roll", CHECK) for table in checks)
    year = [microseconds(*table, "clock.advance", {"days": 365}, batches=5, each=1) / 1000 for table in years]
    rows = [
        ["A check, in microseconds", plain, on],
        ["The same by a mutant with every trick and power", "", equipped],
        ["A year at a table of 50, in milliseconds", *year],
    ]
    print_table(["CPU", "No modules", "All thirteen"], rows)


if __name__ == "__main__":
    main()
