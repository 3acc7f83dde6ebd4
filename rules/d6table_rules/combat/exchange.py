"""An attack from start to finish: reaction, attack roll, attacker's points, defender's points, damage.

Each step goes on to the next unless it has to ask a player. The answer then takes up where it left off.
"""

from d6table_rules.characters.points import ON_A_CHECK, ON_A_DEFENCE, buy_successes, may_be_offered_points, offer
from d6table_rules.checks.open_rolls import OpenRoll, waits_on_a_roll
from d6table_rules.checks.rolling import follow_up, kept, roll_pool
from d6table_rules.combat import reactions
from d6table_rules.combat.blasts import band_at
from d6table_rules.combat.grenades import come_down, metres_from_blast
from d6table_rules.combat.hits import resolve_attack
from d6table_rules.combat.reaction_prompt import STAND_STILL, gain_from_diving, reaction_choices, reaction_question
from d6table_rules.combat.reactions import Extras, defender_of, difficulty, is_hit, standing_dodge
from d6table_rules.dice.check import verdict
from d6table_rules.dice.sources import TypedDice
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import Answer, PromptKind, close, has_player, holding_up
from d6table_rules.model.pending import Exchange, Reaction
from d6table_rules.model.records import Character, Prompt
from d6table_rules.values.bounded import counted
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

REACTION = PromptKind("reaction", Exchange)
ATTACK_POINTS = PromptKind("attack-points", Exchange)
DEFENCE_POINTS = PromptKind("defence-points", Exchange)
HIT_OR_MISS = "a hit", "a miss"


def _with_reaction(exchange: Exchange, reaction: Reaction | None) -> Exchange:
    marks = list(exchange.marks)
    marks[exchange.mark] = replace(marks[exchange.mark], reaction=reaction)
    return replace(exchange, marks=tuple(marks))


def _next_mark(exchange: Exchange) -> Exchange:
    return replace(exchange, mark=exchange.mark + 1)


def begin(game: Game, attacker: Character, exchange: Exchange) -> None:
    if exchange.lob:
        _roll_attack(game, attacker, exchange)
    else:
        take_reactions(game, exchange)


def take_reactions(game: Game, exchange: Exchange) -> None:
    attacker = game.get(Character, exchange.attacker)
    if not attacker:
        return
    while exchange.mark < len(exchange.marks):
        mark = exchange.marks[exchange.mark]
        defender, stance = defender_of(game, mark), reactions.stance(game, exchange, mark)
        if isinstance(stance, Reaction):
            exchange = _with_reaction(exchange, stance)
        elif defender and isinstance(stance, reactions.Option):
            exchange = _with_reaction(exchange, reactions.react(game, defender, mark, stance, Extras()))
        elif defender and stance == "ask" and (choices := reaction_choices(game, defender, exchange, mark)):
            REACTION.ask(game, defender, reaction_question(game, exchange, mark), choices, exchange, attacker.id)
            return
        exchange = _next_mark(exchange)
    if exchange.lob:
        _offer_defenders(game, replace(exchange, mark=0))
    else:
        _roll_attack(game, attacker, replace(exchange, mark=0))


@REACTION.on_answer
def _decide_reaction(game: Game, defender: Character, exchange: Exchange, answer: Answer | None) -> None:
    mark = exchange.marks[exchange.mark]
    if standing := standing_dodge(game, defender, exchange):
        take_reactions(game, _next_mark(_with_reaction(exchange, standing)))
        return
    if answer:
        option = next((each for each in reactions.options(game, defender, exchange) if each.id == answer.choice), None)
        if not option and answer.choice != STAND_STILL:
            raise AgainstRules(f"{defender.name} can no longer react that way. Choose again.")
    else:
        option = reactions.instinct(game, defender, exchange, mark)
    extras = Extras(answer.chi, answer.lucky, answer.actions, answer.faces) if answer else Extras()
    reaction = reactions.react(game, defender, mark, option, extras) if option else None
    take_reactions(game, _next_mark(_with_reaction(exchange, reaction)))
    _review_reactions(game, defender)


def _review_reactions(game: Game, defender: Character) -> None:
    """Keep true the prompts of a squad's other attacks, after a reaction or a wound. Some need no answer any more."""
    for id in [each.id for each in holding_up(game, defender.id) if REACTION.matches(each)]:
        prompt = game.get(Prompt, id)
        if not prompt or prompt.character != defender.id or not (shot := REACTION.pending_in(prompt)):
            continue
        if standing_dodge(game, defender, shot):
            close(game, prompt, None)
        elif len(choices := reaction_choices(game, defender, shot, shot.marks[shot.mark])) > 1:
            prompt.choices = tuple(choices)
        else:
            close(game, prompt, Answer(prompt=id, choice=STAND_STILL))


def _roll_attack(game: Game, attacker: Character, exchange: Exchange) -> None:
    first = exchange.marks[0]
    target = game.thing(first.target)
    dice = game.dice(attacker, target)
    rolled = roll_pool(game, exchange.pool, dice if exchange.faces is None else TypedDice(exchange.faces))
    throw = kept(game, attacker, rolled)
    successes, needed = rolled.check.successes, difficulty(game, exchange, first, first.reaction)
    facts = rolled.facts()
    facts["modifiers"] += first.modifiers
    facts["difficulty"], facts["effect"] = needed, successes - needed
    facts["weapon"] = exchange.weapon
    detail = f" with {exchange.weapon} ({exchange.pool.dice}D)"
    if not exchange.melee and (metres := exchange.lob.metres if exchange.lob else first.metres):
        detail += f" at {metres:g} m"
    if exchange.overruled:
        detail += f", with the GM's {' and '.join(exchange.overruled)} in place of the map's"
    detail += f": {verdict(successes, needed, rolled.check.complication, HIT_OR_MISS)}"
    game.log("attack", attacker, "attacks" if target else "attacks a spot", target, detail, facts=facts)
    follow_up(game, attacker, rolled, throw)
    go_on = _offer_attacker if may_be_offered_points(attacker) else _keep_attack_roll
    go_on(game, attacker, replace(exchange, successes=successes, throw=throw))


def _offer_attacker(game: Game, attacker: Character, exchange: Exchange) -> None:
    aimed_at = exchange.marks[:1] if exchange.harm.blast else [each for each in exchange.marks if not each.bystander]
    needed = [difficulty(game, exchange, each, each.reaction) for each in aimed_at]
    nearest = min((each for each in needed if each > exchange.successes), default=max(needed))
    short, may_spend = nearest - exchange.successes, exchange.points < ON_A_CHECK
    if choices := offer(game, attacker, short, may_spend=may_spend, losing=short > 0, throw=exchange.throw):
        text = f"Your attack has {verdict(exchange.successes, nearest, words=HIT_OR_MISS)}."
        ATTACK_POINTS.ask(game, attacker, text, choices, exchange, exchange.marks[0].target or None)
    else:
        _keep_attack_roll(game, attacker, exchange)


def _keep_attack_roll(game: Game, attacker: Character, exchange: Exchange) -> None:
    if exchange.lob:
        take_reactions(game, come_down(game, attacker, exchange, exchange.lob))
    else:
        _offer_defenders(game, exchange)


@ATTACK_POINTS.on_answer
def _decide_attack_points(game: Game, attacker: Character, exchange: Exchange, answer: Answer | None) -> None:
    if answer and answer.choice == "spend":
        successes, throw = buy_successes(game, attacker, answer.faces, exchange.successes, exchange.throw, "the attack")
        _offer_attacker(game, attacker, replace(exchange, successes=successes, throw=throw, points=exchange.points + 1))
    else:
        _keep_attack_roll(game, attacker, exchange)


@waits_on_a_roll(ATTACK_POINTS)
def _reopen_attack(game: Game, attacker: Character, exchange: Exchange) -> OpenRoll:
    def amend(throw: Throw) -> None:
        _offer_attacker(game, attacker, replace(exchange, successes=throw.successes, throw=throw))

    return OpenRoll(exchange.throw, None, amend)


def _with_latest_dodge(game: Game, exchange: Exchange) -> Exchange:
    """Points spent on a Dodge against another shot count against this one too."""
    mark = exchange.marks[exchange.mark]
    defender = defender_of(game, mark) if mark.reaction else None
    standing = standing_dodge(game, defender, exchange) if defender else None
    return _with_reaction(exchange, standing) if standing and standing is not mark.reaction else exchange


def _shortfall(game: Game, exchange: Exchange) -> int:
    """How many more successes the reaction in hand needs, or 0 if none could matter."""
    mark, bands = exchange.marks[exchange.mark], exchange.harm.blast
    if not (reaction := mark.reaction):
        return 0
    if bands and not band_at(bands, metres_from_blast(game, exchange, mark, exchange.successes)):
        return 0
    short = 0
    while is_hit(game, exchange, mark, replace(reaction, successes=reaction.successes + short)):
        short += 1
    return short


def _asks_defender(game: Game, defender: Character, exchange: Exchange, reaction: Reaction) -> bool:
    """A reaction that has stopped the attack is still open if it has a Complication to be rid of."""
    short = _shortfall(game, exchange)
    if not short and not _is_complicated(reaction):
        return False
    may_spend = short > 0 and reaction.points < ON_A_DEFENCE
    if choices := offer(game, defender, short, may_spend=may_spend, losing=True, throw=reaction.throw):
        text = _defence_question(game, exchange, short)
        DEFENCE_POINTS.ask(game, defender, text, choices, exchange, exchange.attacker)
    return bool(choices)


def _defence_question(game: Game, exchange: Exchange, short: int) -> str:
    if not short:
        return "Your reaction has a Complication."
    more = counted(short, "more success", "es")
    if not (bands := exchange.harm.blast):
        return f"You are about to be hit. Your reaction needs {more} to stop it."
    metres = metres_from_blast(game, exchange, exchange.marks[exchange.mark], exchange.successes)
    return f"The blast is about to catch you. Your Dodge needs {more} {gain_from_diving(bands, metres)}."


def _is_complicated(reaction: Reaction) -> bool:
    return reaction.throw is not None and reaction.throw.complication


def _offer_defenders(game: Game, exchange: Exchange) -> None:
    while exchange.mark < len(exchange.marks):
        exchange = _with_latest_dodge(game, exchange)
        mark = exchange.marks[exchange.mark]
        reaction = mark.reaction
        defender = defender_of(game, mark) if reaction else None
        if defender and reaction and has_player(defender) and _asks_defender(game, defender, exchange, reaction):
            return
        exchange = _next_mark(exchange)
    if attacker := game.get(Character, exchange.attacker):
        stopped = resolve_attack(game, attacker, exchange)
        if exchange.then and not stopped:
            take_reactions(game, exchange.then)
        for mark in exchange.marks if game.peek_all(Prompt) else ():
            if defender := defender_of(game, mark):
                _review_reactions(game, defender)


@DEFENCE_POINTS.on_answer
def _decide_defence_points(game: Game, defender: Character, exchange: Exchange, answer: Answer | None) -> None:
    exchange = _with_latest_dodge(game, exchange)
    reaction = exchange.marks[exchange.mark].reaction
    spends = answer and answer.choice == "spend" and _shortfall(game, exchange)
    if spends and answer and reaction and reaction.points < ON_A_DEFENCE:
        successes, throw = buy_successes(
            game, defender, answer.faces, reaction.successes, reaction.throw, "the reaction"
        )
        _improve(
            game, defender, exchange, replace(reaction, successes=successes, throw=throw, points=reaction.points + 1)
        )
        return
    if reaction and _is_complicated(reaction) and not exchange.melee:
        # The Complication stands, so the round's other shots do not ask about it again.
        reactions.keep_dodge(defender, replace(reaction, throw=None))
    _offer_defenders(game, _next_mark(exchange))


@waits_on_a_roll(DEFENCE_POINTS)
def _reopen_reaction(game: Game, defender: Character, exchange: Exchange) -> OpenRoll:
    exchange = _with_latest_dodge(game, exchange)
    reaction = exchange.marks[exchange.mark].reaction
    assert reaction

    def amend(throw: Throw) -> None:
        _improve(game, defender, exchange, replace(reaction, successes=throw.successes, throw=throw))

    return OpenRoll(reaction.throw, None, amend)


def _improve(game: Game, defender: Character, exchange: Exchange, reaction: Reaction) -> None:
    """A better Dodge stands for the rest of the round."""
    if not exchange.melee:
        reactions.keep_dodge(defender, reaction)
    _offer_defenders(game, _with_reaction(exchange, reaction))
