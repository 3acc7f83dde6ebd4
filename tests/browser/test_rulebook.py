"""Looking things up, asking what a modifier means, and attacking from the command line."""

import ast
import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.async_api import expect

from browser.axe import AXE
from d6table_protocol.client import Client
from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import QUERIES
from support.chaos import Chaos, staged
from support.play import RulesPlay

pytestmark = pytest.mark.asyncio(loop_scope="session")

ROOT = Path(__file__).parents[2]
GAMES, STEPS = 40 if os.environ.get("D6TABLE_TEST_LONG") else 2, 400
UNLISTED = "This is not in the rulebook"
HOUSE = """
[traits.moonlighter]
advantage = true
text = "Has a <b>second</b> job."
modifiers = [{ source = "Night shifts", when = ["search"], dice = 1 }]
"""
FINDINGS = """async (within) => (await axe.run(within, { preload: false })).violations.map(({ help }) => help)"""
EXPLAIN = """(anyTerm, sources) => Promise.all(sources.map(async (source) => {
    const { table } = anyTerm;
    const explanation = Object.assign(document.createElement("d6-explanation"), { table, subject: { source } });
    await document.body.appendChild(explanation).updateComplete;
    const { shadowRoot } = explanation;
    return shadowRoot.querySelector("d6-markdown")?.text ?? shadowRoot.textContent.trim();
}))"""


def open_topic(seat):
    return seat.dialog.get_by_role("listitem").filter(has=seat.page.get_by_role("button", expanded=True)).first


async def test_the_rulebook_loads_when_asked_for_and_has_the_manuals_words(player):
    before = len(player.requests)
    assert not await player.page.evaluate("customElements.get('d6-rulebook')")
    await player.enter("/help cover")
    sentence = "There is no shot through a wall."
    assert sentence in (ROOT / "docs/reference.md").read_text()
    await expect(open_topic(player)).to_contain_text(sentence)
    assert len(player.requests) > before

    await player.dialog.get_by_role("link", name="badly holed").press("Enter")
    await expect(open_topic(player)).to_contain_text("Damage dice are summed")
    await player.page.evaluate(AXE.read_text())
    assert await player.page.locator("d6-rulebook").evaluate(FINDINGS) == []
    await player.dialog.get_by_role("searchbox").fill("xqzzyv")
    await expect(player.dialog).to_contain_text("Nothing in the rulebook matches")


async def test_markdown_runs_no_markup_and_fetches_no_picture(player):
    await player.enter("/help cover")
    markdown = player.dialog.locator("d6-markdown")
    text = (
        "<script>alert(1)</script> <b>a</b> [b](javascript:alert(1)) [c](data:text/html,x) [d](/healthz) "
        "![e](/icon.svg) ![f](https://example.org/f.png) https://example.org/g\n\n| h |\n|--:|\n| i |"
    )
    await markdown.evaluate("(markdown, text) => markdown.text = text", text)
    await expect(markdown).to_contain_text("<script>alert(1)</script> <b>a</b>")
    await expect(markdown.get_by_role("cell")).to_have_text("i")
    await expect(markdown.locator("script, b, img, [style]")).to_have_count(0)
    await expect(markdown.locator("[href]")).to_have_text(["f", "https://example.org/g"])


async def test_house_content_is_found_and_explains_itself_as_text(links, player):
    await player.press("Rulebook")
    await player.dialog.get_by_role("searchbox").fill("moonlighter")
    async with Client(links["gm"]) as gm:
        await gm.command("content.load", toml=HOUSE)
        await expect(open_topic(player)).to_contain_text("Has a <b>second</b> job.")
        await player.press("Close")
        await gm.command("override", target="kestrel", field="traits", value={"moonlighter": 1, "hawkeye": 1})
        await gm.command("condition.add", character="kestrel", condition="cursed", modifiers=[{"dice": -1}])

    await player.press("Hawkeye", player.sheet)
    await expect(player.sheet.get_by_role("note")).to_contain_text("A Boost to Throwing")
    await player.enter("search")
    roll = player.entry("Kestrel rolls Search")
    await player.press("Night shifts +1D", roll)
    await player.press("Cursed −1D", roll)  # noqa: RUF001
    await expect(roll.get_by_role("note")).to_contain_text(["second", UNLISTED])


async def test_an_explanation_leaves_a_form_as_it_was(player):
    await player.press("Attack Gunman 1")
    await player.fill({"Distance (m)": 15, "Mode": "Burst"})
    await player.press(re.compile("^Burst"), player.dialog)
    await expect(player.dialog.get_by_role("note")).to_contain_text("Three rounds")
    await player.page.keyboard.press("Escape")
    await expect(player.dialog.get_by_role("note")).to_have_count(0)
    await expect(player.dialog.get_by_label("Distance (m)")).to_have_value("15")


def sources_in(value):
    if isinstance(value, dict):
        yield from (each["source"] for each in value.get("modifiers", ()) if "source" in each)
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from sources_in(each)


def sources_in_random_games():
    """House content and conditions are left out where they would bring names of their own."""
    for seed in range(GAMES):
        play, seats = staged(seed, modules=seed % 2 == 1)
        chaos = Chaos(play, seats, seed)
        for by, op, args in (chaos.next() for _ in range(STEPS)):
            if op == "content.load" or args.keys() & {"modifiers"} or (op == "condition.add" and "name" in args):
                continue
            with suppress(Refusal):
                yield from sources_in((play.ask if op in QUERIES else play.do)(op, by=by, **args))
        yield from sources_in(play.log())


def sources_in_random_fights():
    """Well-equipped people who shoot at each other, since few of a random game's commands are legal attacks."""
    book = rulebook()
    for seed in range(GAMES * 20):
        play, chance = RulesPlay(seed), random.Random(seed)

        def any_of(section, chance=chance):
            return chance.choice(list(section))

        for id in ("ann", "bob"):
            traits = {any_of(book.traits): 2, any_of(book.traits): 2}
            play.character(id, template=any_of(book.templates), npc=True, traits=traits, armor=any_of(book.armor))
            with suppress(Refusal):
                play.do("implant.install", character=id, implant=any_of(book.implants), price=0)
            play.do("condition.add", character=id, condition=any_of(book.conditions))
            yield from sources_in(play.ask("sheet", character=id))
        for attacker, target in [("ann", "bob"), ("bob", "ann")] * 4:
            weapon, mode = any_of([*play[attacker].weapons, "brawling"]), any_of(["single", "single", "burst", "auto"])
            how = {"weapon": weapon, "mode": mode, "situation": [any_of(book.situations)], "chi": seed % 5 == 0}
            with suppress(Refusal):
                play.do("attack", attacker=attacker, target=target, **how)
        yield from sources_in(play.log())


def sources_in_the_code():
    """Random games seldom reach a rare rule, so this reads the names that are written out."""
    for path in ROOT.glob("rules/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(ast.Name("Modifier" | "Effect" | "Plating"), [ast.Constant(str(name)), *_]):
                    yield name
                case ast.Call(ast.Name("Modifier" | "Effect"), [ast.JoinedStr([ast.Constant(str(start)), *_]), *_]):
                    yield f"{start}1"
                case ast.Call(ast.Name("shrug_off" | "soak") | ast.Attribute(attr="shrug_off" | "soak"), arguments):
                    yield from (each.value for each in arguments if isinstance(each, ast.Constant))


async def test_every_modifier_that_the_rules_emit_has_an_explanation(links, player):
    played, written = {*sources_in_random_games(), *sources_in_random_fights()}, set(sources_in_the_code())
    assert len(played) > 50
    assert len(written) > 50
    async with Client(links["gm"]) as gm:
        await gm.command("module.set", module="tricks", on=True)
    await expect(player.page.get_by_role("button", name="Campaign", exact=True)).to_be_visible()
    term = player.sheet.locator("d6-term").first
    await term.click()
    await expect(player.sheet.locator("d6-explanation")).to_be_visible()

    sources = sorted(played | written)
    *texts, control = await term.evaluate(EXPLAIN, [*sources, "No such thing"])
    assert UNLISTED in control
    assert [source for source, text in zip(sources, texts, strict=True) if not text or UNLISTED in text] == []


async def test_an_attack_is_typed_in_any_order_and_enter_never_guesses(player, spectator):
    first = player.page.get_by_role("listbox").get_by_role("option").first
    for line, cause in {
        "attack gunman burst": "“gunman” could be Gunman 1 or Gunman 2.",
        "attack gunman 1 bazooka": "“bazooka” is not a target, a weapon of Kestrel's or a fire mode.",
        "attack burst": "Say whom Kestrel attacks.",
    }.items():
        await player.enter(line)
        await expect(first).to_contain_text(cause)
        await expect(player.line).to_have_value(line)

    await player.line.fill("attack burst rifle gunman 1")
    await expect(first).to_have_text("Kestrel attacks Gunman 1: Automatic Rifle, burst")
    await expect(player.page.locator("d6-command-line").get_by_role("status")).to_contain_text("% to hit")
    await player.enter("attack gunman 1 burst")
    await expect(spectator.entry("Gunman 1").filter(has_text="Burst")).to_have_count(1)
    await expect(spectator.entry("attack gunman")).to_have_count(0)


async def test_an_address_in_chat_is_a_link_and_nothing_else_is(player, spectator):
    said = "<img src=x onerror=alert(1)> [a](javascript:alert(1)) **b** (see https://example.org/a_(b)?c=1)."
    await player.enter(said)
    entry = spectator.entry("example.org")
    await expect(entry).to_contain_text(said)
    await expect(entry.get_by_role("link")).to_have_attribute("href", "https://example.org/a_(b)?c=1")
    await expect(entry.get_by_role("link")).to_have_attribute("rel", "noopener noreferrer")
