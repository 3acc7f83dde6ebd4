"""A character's dice pools, actions, wounds, conditions and belongings."""
