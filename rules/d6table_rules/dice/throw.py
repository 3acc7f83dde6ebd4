"""A roll kept die by die, so that karma and other modules can change some of its dice."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.dice.check import Check, score_check, with_supplement
from d6table_rules.dice.targets import Chains, faces_of, is_botch, reaching
from d6table_rules.values.bounded import Points, Value
from d6table_rules.values.limits import MAX_POINTS

Signed = Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]


class Throw(Value):
    """The dice of a check, or of a test if it has a target number."""

    regular: Chains
    wild: Chains = ()
    bought: Chains = ()
    """Dice bought with Character Points."""
    supplement: Chains = ()
    tn: Signed | None = None
    boosts: Signed = 0
    clumsy: bool = False
    at_risk: tuple[str, ...] = ()
    """The conditions that a Complication would cause, and the implants that it would disable."""
    added: Signed = 0
    """Successes that come from no die, as from burned karma."""
    rerolls: Points = 0
    averted: bool = False
    """Its Complication or botch has been cancelled."""

    def as_check(self) -> Check:
        """The dice scored as a check. It ignores `tn`, `added` and `averted`."""
        regular, supplement = [chain[0] for chain in self.regular], [chain[0] for chain in self.supplement]
        return score_check(regular, self.wild, self.clumsy, self.bought, supplement)

    @property
    def faces(self) -> tuple[int, ...]:
        return faces_of(self.regular + self.wild + self.bought + self.supplement)

    @property
    def successes(self) -> int:
        if self.tn:
            return with_supplement(reaching(self.regular, self.tn), reaching(self.supplement, self.tn)) + self.added
        return self.as_check().successes + self.added

    @property
    def complication(self) -> bool:
        """For a test, whether it is a botch. A test that has been rerolled cannot be one."""
        if self.averted:
            return False
        if self.tn:
            return not self.rerolls and is_botch(self.regular)
        return self.as_check().complication
