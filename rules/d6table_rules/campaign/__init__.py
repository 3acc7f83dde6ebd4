"""The campaign modules, adapted from house rules for Shadowrun 3rd edition. Hooks run in the order of these imports."""

# isort: off
from d6table_rules.campaign.common import purposes, petitions, karma, entries, declarations, living, missions
from d6table_rules.campaign.common import (
    boxes,
    goods,
    magic,
    edges_and_essence,
    sheet,
    sustaining,
    target_numbers,
    incapacity,
)
from d6table_rules.campaign import alternates, harmony, limit_break, gambling, base, factions, alignment
from d6table_rules.campaign import robots, mutants, fame, backgrounds, sidekicks, tricks
# isort: on

SHARED = target_numbers, karma, purposes, edges_and_essence, boxes, entries, declarations, sustaining, magic, petitions
CAMPAIGN = {
    "Campaign": (*SHARED, living, goods, missions, incapacity, sheet),
    "Campaign modules": (
        *(alternates, harmony, limit_break, gambling, base.running, sidekicks),
        *(factions.roster, factions.growth, factions.advantages, factions.goods),
        *(alignment.scores, alignment.saints, robots.building, robots.handling),
        *(mutants.building, mutants.wielding, mutants.telepathy, tricks.learning, tricks.on_shots),
        *(backgrounds.taking, backgrounds.dry_land, fame.renown, fame.standing, fame.world),
    ),
}
