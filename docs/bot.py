"""Answers `!odds 5D 3` in the chat, and calls out each turn. Run it as `python bot.py LINK`."""

import asyncio
import sys

from d6table_protocol.client import Client, Refusal


async def odds(table: Client, words: list[str]) -> str:
    try:
        dice, difficulty = words
        answer = await table.query("odds.check", dice=dice, difficulty=int(difficulty))
    except (ValueError, OverflowError, Refusal):
        return "Give me a pool and a difficulty, as in !odds 5D 3"
    return f"{dice} against {difficulty} succeeds {answer['chance']:.0%} of the time."


async def main(link: str) -> None:
    async with Client(link, name="Odds bot") as table:
        print(f"Seated. To keep this seat, use this link next time: {link.partition('#')[0]}#{table.key}", flush=True)
        async for update in table.updates():
            for entry in update.log:
                if (words := entry.get("said", "").split())[:1] == ["!odds"]:
                    whisper = [id for id, seat in table.state["seats"].items() if seat["name"] == entry["by"]]
                    await table.command("chat", text=await odds(table, words[1:]), to=whisper * ("private" in entry))
            if character := table.state["characters"].get((update.patch.get("combat") or {}).get("turn")):
                await table.command("chat", text=f"{character['name']}, you're up.")


asyncio.run(main(sys.argv[1]))
