"""The starter raid's pages: a briefing that everyone has, and a note for the GM."""

from d6table_server.table.starter_scenes import Steps

BRIEFING = """\
**ESWAT dispatch, priority one**

An armed cell has taken a city clerk and is holding out in a warehouse by the canal. Talks broke off at 03:40.

## What we know

- At least three people with automatic weapons, under one leader.
- A combat landmate was stolen last week. Assume that it is inside, and that it runs.
- The loading door is open. There is a side door to the south of it, and a window on the yard.

## Orders

1. Bring the hostage out alive.
2. Take the leader alive if you can. We want their supplier.
3. Keep clear of a wrecked landmate. It may go up.
"""

NOTES = """\
No player has this page. To open the briefing on every screen, choose it and press **Show everyone**.

- The leader stays with the hostage, in the far corner to the north.
- A sniper is hidden in the dark corner to the south. Reveal them when they fire.
- Behind the sniper is a secret door.

If anyone is made to talk, the guns came from **the canal dock**, which is ready under Scenes.
"""

JOURNAL: Steps = [
    ("journal.write", {"id": "briefing", "title": "Briefing: the warehouse", "text": BRIEFING}),
    ("journal.show", {"page": "briefing"}),
    ("journal.pin", {"page": "briefing", "at": (4.5, 3.75)}),
    ("journal.write", {"id": "gm-notes", "title": "Running the raid", "text": NOTES}),
    ("journal.pin", {"page": "gm-notes"}),
]
