"""Every rule. Importing a module is what enters its commands, queries and timed events in it."""

from d6table_rules.campaign import CAMPAIGN
from d6table_rules.characters import conditions
from d6table_rules.checks import opposed, plain, requests, second_chances
from d6table_rules.combat import attack, attack_odds, blasts, damage, distances, manoeuvres, order, squads, turns
from d6table_rules.engine import clock, modules, prompts
from d6table_rules.engine.rule import COMMANDS, QUERIES
from d6table_rules.gear import approvals, armor, clinic, cybernetics, giving, landmates, offers, repairs, trade, weapons
from d6table_rules.gm import encounters, house, override, scene, sessions
from d6table_rules.lifecycle import advancement, creation, dying, healing, players, sheet, traits, transfer

CHAPTERS = {
    "Checks": (plain, second_chances, opposed, requests, prompts),
    "Characters": (creation, players, sheet, advancement, conditions, traits, healing, dying, transfer),
    "Combat": (order, turns, attack, attack_odds, damage, manoeuvres, squads, blasts, distances),
    "Gear": (weapons, armor, landmates, repairs, trade, giving, cybernetics, clinic, approvals, offers),
    "The GM's table": (override, scene, encounters, clock, sessions, house, modules),
    **CAMPAIGN,
}

__all__ = ["CHAPTERS", "COMMANDS", "QUERIES"]
