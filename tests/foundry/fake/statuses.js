// client/config: the status effects that Foundry starts with, as far as they bear on ours.
const CORE = {
  dead: ["Dead", "skull"],
  unconscious: ["Unconscious", "unconscious"],
  stun: ["Stunned", "daze"],
  prone: ["Prone", "falling"],
  burning: ["Burning", "fire"],
  bleeding: ["Bleeding", "blood"],
  degen: ["Degenerating", "degen"],
  downgrade: ["Weakened", "downgrade"],
};

export const coreStatuses = Object.entries(CORE).map(([id, [name, icon]]) => ({ id, name, img: `icons/svg/${icon}.svg` }));

// As dnd5e's are: with pictures of its own, and fixed ids.
export const otherStatuses = ["Dead", "Stunned"].map((name) => {
  const id = name.toLowerCase();
  return { id, name, img: `systems/other/${id}.svg`, _id: `other${id}`.padEnd(16, "0") };
});

/** What the token HUD offers for an actor. */
export const statusesFor = ({ type }) =>
  Object.values(CONFIG.statusEffects).filter(({ hud }) => hud !== false && (hud?.actorTypes?.includes(type) ?? true));
