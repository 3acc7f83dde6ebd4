"""Joining, leaving, and losing the connection."""

import asyncio
import re
from datetime import datetime, timedelta

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_spectator_behind_a_proxy_drops_and_catches_up(link, links, visit, gm):
    spectator = await visit(link.to(links["spectator"]))
    await gm.enter("2D")
    await expect(spectator.entry("rolls 2D")).to_be_visible()

    link.cut()
    await expect(spectator.offline).to_be_visible()
    await gm.select("GUGES-D")
    await gm.press("Damage")
    await gm.submit({"Amount": 50})
    await expect(spectator.card("GUGES-D")).to_contain_text("75/75")
    link.restore()

    await expect(spectator.card("GUGES-D")).to_contain_text("65/75")
    await expect(spectator.offline).to_be_hidden()
    await expect(spectator.log.get_by_role("article")).to_contain_text(["rolls 2D", "is hit for 50"])
    await expect(spectator.log.get_by_role("article")).to_have_count(2)


async def test_a_killed_server_costs_nothing(server, player, everyone):
    await player.enter("3D vs 2")
    await everyone(lambda seat: expect(seat.entry("rolls 3D")).to_contain_text("against 2"))

    server.stop()
    await everyone(lambda seat: expect(seat.offline).to_be_visible())
    await player.enter("5D")
    await player.enter("4D8")
    await expect(player.offline).to_contain_text("waiting to be sent: 2")
    await asyncio.to_thread(server.start)

    await expect(player.page.get_by_role("alert").filter(has_text="4D8")).to_be_visible()
    await everyone(lambda seat: expect(seat.offline).to_be_hidden())
    await everyone(lambda seat: expect(seat.entry("Mina rolls")).to_have_count(2))


async def test_commands_typed_offline_outlive_the_page_and_land_once(server, player, links):
    server.stop()
    await expect(player.offline).to_be_visible()
    for line in ("5D", "4D8", "6D"):
        await player.enter(line)
    await expect(player.offline).to_contain_text("waiting to be sent: 3")
    await player.page.goto("about:blank")
    await asyncio.to_thread(server.start)

    await player.page.goto(links["invite"])
    await expect(player.page.get_by_role("alert")).to_contain_text("4D8")
    await expect(player.entry("Mina rolls")).to_contain_text(["5D", "6D"])
    await player.page.reload()
    await player.enter("7D")
    await expect(player.entry("Mina rolls")).to_contain_text(["5D", "6D", "7D"])
    await expect(player.entry("Mina rolls")).to_have_count(3)
    await expect(player.page.get_by_role("alert")).to_have_count(0)


async def test_a_command_left_overnight_fails_in_plain_sight(server, player, links):
    server.stop()
    await expect(player.offline).to_be_visible()
    await player.enter("5D")
    await expect(player.offline).to_contain_text("waiting to be sent: 1")
    await player.page.goto("about:blank")
    await asyncio.to_thread(server.start)
    await player.page.clock.set_fixed_time(datetime.now() + timedelta(hours=12))

    await player.page.goto(links["invite"])
    await expect(player.page.get_by_role("alert")).to_contain_text("too old to send again")
    await player.enter("6D")
    await expect(player.entry("Mina rolls")).to_have_text([re.compile("6D")])


async def test_the_players_link_returns_to_the_seat_and_another_link_changes_it(player, links):
    await player.page.reload()
    await expect(player.sheet).to_contain_text("Kestrel")
    await expect(player.entry("joins the table")).to_have_count(1)

    await player.page.goto(links["spectator"])
    await expect(player.page.get_by_text("Spectator")).to_be_visible()
    await expect(player.page.get_by_role("button", name="All commands")).to_have_count(0)
    await expect(player.line).to_have_count(0)

    await player.page.goto(links["invite"])
    await player.press("Release")
    await player.go_ahead("You stop playing")
    await expect(player.page.get_by_text("Take a character")).to_be_visible()


async def test_a_removed_player_is_told_and_may_join_again(gm, player):
    await gm.command("Seat remove", {"Seat": "Mina"})

    await expect(player.page.get_by_role("alert")).to_contain_text("revoked")
    await player.join("Mina again")
    await expect(gm.entry("Mina again joins")).to_be_visible()


async def test_a_wrong_link_says_so_and_the_right_one_can_be_pasted(visit, server, links):
    seat = await visit(server.link("nonsense"))
    await expect(seat.page.get_by_role("alert")).to_contain_text("does not open any table")

    await seat.page.get_by_label("The link from your GM").fill(links["spectator"])
    await seat.page.keyboard.press("Enter")
    await expect(seat.card("Kestrel")).to_be_visible()
