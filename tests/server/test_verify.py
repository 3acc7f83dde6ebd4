"""Any honest game verifies, and tampering with it is named."""

import copy
import json
import random
from pathlib import Path

import pytest

from d6table_protocol.messages import Command
from support import simulation
from support.play import Play
from support.sealed import (
    CountedStreams,
    audited,
    changes,
    contribute,
    do,
    export,
    random_game,
    with_real_dice,
)
from support.server import cli

SEEDS, STEPS = range(8), 400


@pytest.fixture(scope="module", params=SEEDS)
def game(request):
    return random_game(request.param, STEPS)


def sealed_rolls(lines):
    """Each as the number of its line and of its entry there."""
    for number, line in enumerate(lines):
        rolls = [index for index, entry in enumerate(line.get("log", ())) if entry.get("faces")]
        if "draw" in line:
            yield from ((number, index) for index, at in zip(rolls, line["draw"][2], strict=True) if type(at) is int)


def faults(lines):
    return {(each.kind, each.seq) for each in audited(lines).faults}


@pytest.mark.parametrize("public", [True, False])
def test_an_honest_game_verifies_with_every_face_accounted_for(game, public):
    lines = export(game.table, public=public)
    result = audited(lines)

    assert result.faults == []
    assert sum(seed.rolls for seed in result.seeds if seed.status == "revealed") > 10
    assert {seed.stream for seed in result.seeds} == ({"public"} if public else {"public", "secret"})


@pytest.mark.parametrize("seed", range(3))
def test_an_honest_game_with_the_campaign_modules_verifies(seed):
    result = audited(export(random_game(seed, 800, modules=True).table, public=False))
    assert result.faults == []
    assert sum(seed.rolls for seed in result.seeds) > 10


@pytest.mark.parametrize("seed", range(3))
def test_a_game_verifies_through_rival_nodes_failed_commits_and_restarts(monkeypatch, tmp_path, seed):
    restart = simulation.Node.restart

    def restart_with_real_dice(node):
        restart(node)
        table = node.room.table
        table.chance = CountedStreams(node.world.ids, table.drawn, table.chance.random_bytes)

    monkeypatch.setattr(simulation.Node, "restart", restart_with_real_dice)
    world = simulation.World(tmp_path / "store.db", seed)
    for step in range(3000):
        if step % 50 == 0:
            world.clients[0].send(Command(f"s{step}", "session.start" if step % 1000 < 950 else "session.end"))
        world.step()
    result = audited(export(world.truth, public=False, store=world.store))
    world.finish()

    assert result.faults == []
    assert sum(seed.rolls for seed in result.seeds if seed.status == "revealed") > 10


def test_an_export_from_before_there_were_seals_has_nothing_to_verify():
    done = cli("verify", Path(__file__).parent / "format-1/export.jsonl")
    assert "had no seal" in done.stdout
    assert "Nothing was verified" in done.stdout


def test_no_public_face_is_drawn_out_of_the_spectators_sight(game):
    lines = export(game.table, public=True)
    drawing = [line for line in lines if line.get("draw", (0, 0))[1]]
    assert drawing
    assert [line for line in drawing if not line["log"] and not line["patch"]] == []
    assert not any("secret_draw" in line or "secret_seed" in line.get("seal", ()) for line in lines)


def another_face(entry, luck):
    index = luck.randrange(len(entry["faces"]))
    entry["faces"][index] = luck.choice([face for face in range(1, 7) if face != entry["faces"][index]])


ALTERATIONS = {
    "faces": another_face,
    "seq": lambda entry, luck: entry.update(seq=entry["seq"] + 1),
    "typed": lambda entry, luck: entry.update(typed=True),
    "successes": lambda entry, luck: entry.update(successes=entry["successes"] + luck.choice([-1, 1, 2])),
    "complication": lambda entry, luck: entry.update(complication=not entry["complication"]),
    "effect": lambda entry, luck: entry.update(effect=entry["effect"] + 1),
}


@pytest.mark.parametrize("fact", ALTERATIONS)
def test_an_altered_roll_is_named_and_no_other(game, fact):
    lines, luck = export(game.table, public=True), random.Random(fact)
    rolls = [
        (number, index)
        for number, index in sealed_rolls(lines)
        if fact in (entry := lines[number]["log"][index])
        and (fact == "faces" or ("scores" in entry and not {"tn", "supplement"} & entry.keys()))
        and entry["kind"] != "karma"
    ]
    assert rolls
    for number, index in luck.sample(rolls, min(len(rolls), 8)):
        line = copy.deepcopy(lines[number])
        ALTERATIONS[fact](line["log"][index], luck)
        assert faults([*lines[:number], line, *lines[number + 1 :]]) == {("altered", line["seq"])}


def test_a_dropped_roll_is_named_even_when_the_count_is_made_to_fit(game):
    lines = export(game.table, public=True)
    shorter = {"type": "end", "updates": lines[-1]["updates"] - 1}
    for number, index in random.Random(0).sample(list(sealed_rolls(lines)), 10):
        line = copy.deepcopy(lines[number])
        del line["log"][index]
        assert faults([*lines[:number], line, *lines[number + 1 :]]) == {("dropped", line["seq"])}
        if line["draw"][1]:
            following = next(each["seq"] for each in lines[number + 1 :] if "draw" in each)
            assert ("dropped", following) in faults([*lines[:number], *lines[number + 1 : -1], shorter])


def test_two_rolls_that_change_places_are_named_even_when_renumbered(game):
    lines, luck = export(game.table, public=True), random.Random(0)
    numbers = sorted({number for number, _ in sealed_rolls(lines) if lines[number]["draw"][1]})
    for _ in range(8):
        first, second = sorted(luck.sample(numbers, 2))
        seqs, swapped = (lines[first]["seq"], lines[second]["seq"]), list(lines)
        swapped[first], swapped[second] = lines[second], lines[first]
        assert faults(swapped) >= {("reordered", seq) for seq in seqs}

        for number, seq in zip((first, second), seqs, strict=True):
            swapped[number] = swapped[number] | {
                "seq": seq,
                "log": [each | {"seq": seq} for each in swapped[number]["log"]],
            }
        assert {seq for _, seq in faults(swapped)} & set(seqs)


@pytest.fixture
def evening():
    play = with_real_dice(Play())
    do(play, "roll", dice="3D")
    do(play, "session.start")
    do(play, "roll", dice="4D", label="Early")
    contribute(play, play.join("Ana"), "ab" * 8)
    do(play, "roll", dice="5D", label="The door")
    do(play, "roll", dice="9D", label="Unseen", visibility="gm")
    do(play, "roll", dice="2D", faces=[3, 4], label="By hand")
    do(play, "character.create", id="ann", name="Ann", body_points=900)
    do(play, "damage", target="ann", dice="6D", label="Taken back")
    do(play, "undo")
    do(play, "session.end")
    return play


def verify(tmp_path, data, *options):
    (file := tmp_path / "export").write_bytes(data)
    return cli("verify", file, *options, check=False)


def written(lines):
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def labelled(lines, label):
    return next(line for line in lines if f'"label": "{label}"' in json.dumps(line))


def test_the_report_says_what_was_checked_and_what_could_not_be(evening, tmp_path):
    lines = export(evening.table, public=True)
    hash = next(line["seal"]["hash"] for line in lines if "seal" in line)
    done = verify(tmp_path, b"\xef\xbb\xbf" + written(lines).replace(b"\n", b" \r\n\r\n"), "--hash", hash.upper())

    assert (done.returncode, done.stderr) == (0, "")
    for words in (
        f"Session 1, public dice, hash {hash}",
        "Entropy from Ana. 1 roll came before any.",
        "Typed in, change 8: [By hand]",
        "Undone, change 10: [Taken back]",
        "1 roll had no seal",
        "Verified 3 rolls, with no fault.",
    ):
        assert words in done.stdout
    assert b"Unseen" not in written(lines)

    other = verify(tmp_path, written(lines), "--hash", "0" * 64, "--json")
    assert (other.returncode, json.loads(other.stdout)["ok"]) == (1, False)
    another_face(labelled(lines, "The door")["log"][0], random.Random(0))
    altered = verify(tmp_path, written(lines))
    assert altered.returncode == 1
    assert "ALTERED, change 6: [The door]" in altered.stdout


def test_the_seal_cannot_be_tampered_with_either(evening):
    lines = export(evening.table, public=True)
    start, gift, end = (line for line in lines if "seal" in line)
    for line, field in ((start, "hash"), (gift, "entropy"), (end, "seed")):
        assert faults([each | {"seal": each["seal"] | {field: "0" * 64}} if each is line else each for each in lines])
        assert faults([each for each in lines if each is not line])
    labelled(lines, "By hand")["log"][0]["typed"] = False
    assert faults(lines) == {("altered", 8)}


def test_a_full_export_answers_for_the_secret_dice_too(evening):
    lines = export(evening.table, public=False)
    secret = labelled(lines, "Unseen")
    assert faults([line for line in lines if line is not secret]) == {("dropped", 12)}
    another_face(secret["private"][0][1]["log"][0], random.Random(0))
    labelled(lines, "Early")["done"]["result"]["faces"].append(6)
    assert faults(lines) == {("altered", 7), ("altered", 3)}


def as_typed(update, draw):
    update["log"][0]["typed"], draw[2] = True, ["typed"]


def as_another_seeds(update, draw):
    draw[2] = ["other"]


def without_faces(update, draw):
    del update["log"][0]["faces"], draw[2][0]


@pytest.mark.parametrize("excuse", [as_typed, as_another_seeds, without_faces])
def test_a_check_cannot_be_taken_out_of_the_seeds_reach(evening, excuse):
    lines = export(evening.table, public=True)
    excuse(door := labelled(lines, "The door"), door["draw"])
    assert faults(lines) == {("altered", 6)}

    lines = export(evening.table, public=False)
    excuse(unseen := labelled(lines, "Unseen")["private"][0][1], unseen["secret_draw"])
    unseen["draw"][2] = ["typed"] if excuse is as_typed else unseen["secret_draw"][2]
    assert faults(lines) == {("altered", 7)}


def test_the_verdict_owns_up_to_faces_that_no_roll_lists(evening, tmp_path):
    lines = export(evening.table, public=True)
    door = labelled(lines, "The door")
    door["log"], door["draw"][2] = [], []
    report = verify(tmp_path, written(lines)).stdout
    assert "Unlisted faces, change 6" in report
    assert report.endswith("1 change drew faces that no roll there lists.\n")


def test_damage_cannot_pass_off_another_rolls_faces_as_its_own(evening):
    lines = export(evening.table, public=True)
    door, damage = labelled(lines, "The door"), labelled(lines, "Taken back")
    damage["log"][0]["faces"], damage["draw"][2] = door["log"][0]["faces"], door["draw"][2]
    (seed,) = audited(lines).seeds
    assert (seed.rolls, [each.seq for each in seed.findings if each.kind == "unchecked"]) == (2, [10])


def test_a_full_export_shows_secret_typed_rolls_and_holds_each_copy_to_the_gms():
    play = with_real_dice(Play())
    ana = play.join("Ana")
    do(play, "session.start")
    do(play, "roll", dice="2D", faces=[3, 4], visibility="gm")
    do(play, "roll", by=ana, dice="9D", visibility="gm", label="Hers")
    do(play, "session.end")
    lines = export(play.table, public=False)
    assert [[(each.kind, each.seq) for each in seed.findings] for seed in audited(lines).seeds] == [[], [("typed", 3)]]

    (hers,) = (update for seats, update in labelled(lines, "Hers")["private"] if seats == [ana])
    faces = hers["log"][0]["faces"]
    faces[0] += 1 if faces[0] % 2 else -1
    assert faults(lines) == {("altered", 4)}


def test_damage_that_waited_on_a_prompt_is_tied_to_the_change_that_drew_it():
    play = Play()
    play.character("ann", owners=[play.join()], body_points=900)
    play.set("options", strength_soak=True)
    with_real_dice(play)
    do(play, "session.start")
    do(play, "damage", target="ann", dice="20D")
    do(play, "roll", dice="60D")
    do(play, "prompt.answer", prompt=play.prompt.id, choice="keep")
    assert play.update()["draw"][1:] == [0, [0]]
    do(play, "session.end")

    lines = export(play.table, public=True)
    assert not faults(lines)
    another_face(lines[-3]["log"][0], random.Random(0))
    assert faults(lines) == {("altered", changes(play.table)[-2].seq)}


@pytest.mark.parametrize("public", [True, False])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        pytest.param(lambda data: b"", "it is empty", id="empty"),
        pytest.param(lambda data: data.replace(b'"format": 1', b'"format": "1"'), "$.format", id="a spoilt header"),
        pytest.param(lambda data: b'{"name": "Anvil"}', "not a d6table export", id="something else"),
        pytest.param(lambda data: data[:-9], "cut short", id="cut in a line"),
        pytest.param(lambda data: b"\n".join(data.split(b"\n")[:-2]), "cut short", id="cut between lines"),
        pytest.param(lambda data: data + data, "does not belong", id="twice over"),
        pytest.param(lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer", id="newer"),
        pytest.param(lambda data: data.replace(b'"faces": [', b'"faces": ["x", '), "faces", id="not numbers"),
        pytest.param(lambda data: data.decode().encode("utf-16"), "UTF-8", id="UTF-16"),
    ],
)
def test_a_file_that_cannot_be_read_gives_its_cause(evening, tmp_path, public, spoil, cause):
    refused = verify(tmp_path, spoil(written(export(evening.table, public=public))))
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr
