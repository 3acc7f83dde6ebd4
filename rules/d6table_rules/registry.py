"""The rule set: every file that declares a rule, a hook handler or a campaign module, in order.

A hook's handlers run in this order, and the command reference lists each chapter's rules in it. A file that declares
one of these and is not listed raises an error. Importing this file loads all the rules.
"""

from d6table_rules.engine.rule import COMMANDS, QUERIES
from d6table_rules.engine.rule_set import Section, install

RULE_SET: list[Section] = [
    (
        "Checks",
        [
            "checks.plain",
            "checks.second_chances",
            "checks.opposed",
            "checks.requests",
            "engine.prompts",
        ],
    ),
    (
        "Characters",
        [
            "lifecycle.creation",
            "lifecycle.players",
            "lifecycle.portraits",
            "lifecycle.sheet",
            "lifecycle.advancement",
            "characters.conditions",
            "lifecycle.traits",
        ],
    ),
    (
        "Combat",
        [
            "combat.order",
            "combat.turns",
            "combat.attack",
            "combat.attack_odds",
            "combat.target_odds",
            "combat.damage",
            "combat.manoeuvres",
            "combat.squads",
            "combat.blasts",
            "combat.distances",
        ],
    ),
    (
        "The map",
        [
            "maps.drawing",
            "maps.importing",
            "maps.doors",
            "maps.moving",
            "maps.fog",
            "maps.measuring",
        ],
    ),
    (
        "Gear",
        [
            "gear.weapons",
            "gear.armor",
            "gear.landmates",
            "gear.repairs",
            "gear.trade",
            "gear.giving",
            "gear.clinic",
            "gear.approvals",
            "gear.offers",
        ],
    ),
    (
        "The GM's table",
        [
            "gm.override",
            "gm.scene",
            "gm.groups",
            "gm.encounters",
            "gm.staging",
            "gm.encounter_files",
            "engine.clock",
            "gm.sessions",
            "gm.house",
            "engine.modules",
        ],
    ),
    (
        "The journal",
        [
            "gm.journal",
            "gm.pins",
        ],
    ),
    (
        "The tactician",
        [
            "tactics.knowledge",
            "tactics.stances",
            "tactics.proposals",
            "tactics.playing",
        ],
    ),
    (
        "Campaign",
        [
            "campaign.common.shared",
            "campaign.common.target_numbers",
            "campaign.common.purposes",
            "campaign.common.petitions",
            "campaign.common.karma",
            "campaign.common.edges_and_essence",
            "campaign.common.entries",
            "campaign.common.declarations",
            "campaign.common.living",
            "campaign.common.missions",
            "campaign.common.boxes",
            "campaign.common.goods",
            "campaign.common.magic",
            "campaign.common.sheet",
            "campaign.common.sustaining",
            "campaign.common.incapacity",
        ],
    ),
    (
        "Campaign modules",
        [
            "campaign.alternates",
            "campaign.harmony",
            "campaign.limit_break",
            "campaign.gambling",
            "campaign.base.premises",
            "campaign.base.running",
            "campaign.base.panel",
            "campaign.factions.roster",
            "campaign.factions.growth",
            "campaign.factions.advantages",
            "campaign.factions.goods",
            "campaign.factions.panel",
            "campaign.alignment.scores",
            "campaign.alignment.saints",
            "campaign.alignment.sinners",
            "campaign.alignment.panel",
            "campaign.robots.machines",
            "campaign.robots.building",
            "campaign.robots.handling",
            "campaign.robots.sheet",
            "campaign.robots.panel",
            "campaign.mutants.powers",
            "campaign.mutants.innate",
            "campaign.mutants.building",
            "campaign.mutants.wielding",
            "campaign.mutants.telepathy",
            "campaign.mutants.sheet",
            "campaign.mutants.panel",
            "campaign.fame.world",
            "campaign.fame.renown",
            "campaign.fame.recognition",
            "campaign.fame.standing",
            "campaign.fame.panel",
            "campaign.backgrounds.entries",
            "campaign.backgrounds.dry_land",
            "campaign.backgrounds.effects",
            "campaign.backgrounds.taking",
            "campaign.backgrounds.panel",
            "campaign.sidekicks",
            "campaign.tricks.learning",
            "campaign.tricks.on_rolls",
            "campaign.tricks.on_shots",
            "campaign.tricks.performed",
            "campaign.tricks.sustained",
            "campaign.tricks.panel",
        ],
    ),
    # Healing resumes only after every campaign module has reacted to one being switched on or off.
    (
        "Characters",
        [
            "lifecycle.healing",
            "lifecycle.dying",
            "lifecycle.transfer",
        ],
    ),
]

install(__name__, "d6table_rules", RULE_SET)

__all__ = ["COMMANDS", "QUERIES"]
