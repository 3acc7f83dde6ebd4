"""`d6table verify`: its report, its exit status, and forgeries of a whole export."""

import json
from pathlib import Path

import pytest

from d6table_server.stores import FORMAT
from support.play import Play
from support.sealed import audited, closed_afresh, contribute, do, export, with_real_dice
from support.server import cli

FORMAT_1 = Path(__file__).parent / "format-1"


def faults(lines):
    return {(each.kind, each.seq) for each in audited(lines).faults}


def another_face(entry):
    """One that scores the same."""
    entry["faces"][0] += 1 if entry["faces"][0] % 2 else -1


def news(lines, field):
    return next(line["seal"][field] for line in lines if field in line.get("seal", ()))


def test_an_export_from_before_there_were_seals_has_nothing_to_verify():
    done = cli("verify", FORMAT_1 / "export.jsonl")
    assert "had no seal" in done.stdout
    assert "Nothing was verified" in done.stdout


def test_a_session_from_0_2_0_verifies_as_far_as_it_could_and_says_so(tmp_path):
    lines = list(map(json.loads, (FORMAT_1 / "sealed.jsonl").read_text().splitlines()))
    hash = news([line.get("public") or {} for line in lines], "hash")
    report = cli("verify", FORMAT_1 / "sealed.jsonl", "--hash", hash).stdout
    assert "with no fault" in report
    assert report.endswith("were checked only as far as that version could.\n")

    another_face(labelled(lines, "The door")["public"]["log"][0])
    assert verify(tmp_path, written(lines)).returncode == 1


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
    hash = news(lines, "hash")
    done = verify(tmp_path, b"\xef\xbb\xbf" + written(lines).replace(b"\n", b" \r\n\r\n"), "--hash", hash.upper())

    assert (done.returncode, done.stderr) == (0, "")
    for words in (
        f"Session 1, public dice, hash {hash}",
        "Entropy from Ana. 1 roll came before any.",
        "Typed in, change 8: [By hand]",
        "Undone, change 10: [Taken back]",
        f"Session 1, closing hash {news(lines, 'closing')}",
        "from change 2 to 12",
        "1 roll had no seal",
        "Verified 3 rolls, with no fault.",
    ):
        assert words in done.stdout
    assert b"Unseen" not in written(lines)

    other = verify(tmp_path, written(lines), "--hash", "0" * 64, "--json")
    assert (other.returncode, json.loads(other.stdout)["ok"]) == (1, False)
    another_face(labelled(lines, "The door")["log"][0])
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
    assert faults(closed_afresh(lines)) == {("altered", 8)}


def test_a_full_export_answers_for_the_secret_dice_too(evening):
    lines = export(evening.table, public=False)
    secret = labelled(lines, "Unseen")
    assert faults([line for line in lines if line is not secret]) == {("dropped", 12)}
    another_face(secret["private"][0][1]["log"][0])
    labelled(lines, "Early")["done"]["result"]["faces"].append(6)
    assert faults(lines) == {("altered", 7), ("altered", 3)}


def with_99_successes(door):
    del door["log"][0]["scores"]
    door["log"][0]["successes"] = door["draws"][0]["result"] = 99


def as_typed(door):
    door["log"][0]["typed"], door["draw"][2] = True, ["typed"]
    door["draws"][0] |= {"source": "typed", "position": None}


def as_unlisted_faces(door):
    door["log"], door["draw"][2] = [], []
    del door["draws"]


def without_its_entry(door):
    door["log"], door["draw"][2] = [], []
    del door["draws"][0]["entry"]


@pytest.mark.parametrize("forge", [with_99_successes, as_typed, as_unlisted_faces, without_its_entry])
def test_a_roll_cannot_be_forged_even_by_one_who_mends_the_closing_hash(evening, forge):
    lines = export(evening.table, public=True)
    forge(labelled(lines, "The door"))
    assert {seq for _, seq in faults(closed_afresh(lines))} == {6}


def test_only_the_closing_hash_seen_at_the_table_answers_for_the_words(evening, tmp_path):
    lines = export(evening.table, public=True)
    closing = news(lines, "closing")
    assert "It is the one you gave." in verify(tmp_path, written(lines), "--hash", closing).stdout

    labelled(lines, "The door")["log"][0]["text"] = "GM rolls 5D: 99 successes."
    assert verify(tmp_path, written(lines)).returncode == 1
    assert faults(closed_afresh(lines)) == set()
    assert verify(tmp_path, written(lines), "--hash", closing).returncode == 1


def test_a_session_cannot_be_passed_off_as_one_from_0_2_0(evening):
    lines = export(evening.table, public=True)
    for line in lines:
        line.pop("draws", None)
        line.get("seal", {}).pop("version", None)
        line.get("seal", {}).pop("closing", None)
    assert faults(lines) == {("altered", 12)}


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


def test_damage_that_waits_on_a_prompt_is_shown_when_it_is_drawn():
    play = Play()
    play.character("ann", owners=[ana := play.join()], body_points=900)
    play.set("options", strength_soak=True)
    with_real_dice(play)
    do(play, "session.start")
    do(play, "damage", target="ann", dice="20D")
    assert [len(entry["faces"]) for entry in play.log()] == [3, 20]
    contribute(play, ana, "ab" * 8)
    do(play, "roll", dice="60D")
    do(play, "prompt.answer", prompt=play.prompt.id, choice="keep")
    do(play, "session.end")
    (seed,) = audited(export(play.table, public=True)).seeds
    assert (seed.rolls, seed.findings) == (3, [])


def test_any_update_given_another_number_is_a_fault(evening):
    lines = export(evening.table, public=True)
    for place, line in list(enumerate(lines))[2:-1]:
        assert faults([*lines[:place], line | {"seq": 0}, *lines[place + 1 :]]), place


@pytest.mark.parametrize("public", [True, False])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        pytest.param(lambda data: b"", "it is empty", id="empty"),
        pytest.param(
            lambda data: data.replace(b'"format": %d' % FORMAT, b'"format": "1"'), "$.format", id="a spoilt header"
        ),
        pytest.param(lambda data: b'{"name": "Anvil"}', "not a d6table export", id="something else"),
        pytest.param(lambda data: data[:-9], "cut short", id="cut in a line"),
        pytest.param(lambda data: b"\n".join(data.split(b"\n")[:-2]), "cut short", id="cut between lines"),
        pytest.param(lambda data: data + data, "does not belong", id="twice over"),
        pytest.param(lambda data: data.replace(b'"format": %d' % FORMAT, b'"format": 99'), "newer", id="newer"),
        pytest.param(lambda data: data.replace(b'"faces": [', b'"faces": ["x", '), "faces", id="not numbers"),
        pytest.param(lambda data: data.decode().encode("utf-16"), "UTF-8", id="UTF-16"),
    ],
)
def test_a_file_that_cannot_be_read_gives_its_cause(evening, tmp_path, public, spoil, cause):
    refused = verify(tmp_path, spoil(written(export(evening.table, public=public))))
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr
