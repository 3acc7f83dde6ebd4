/** The wound states and landmate statuses that a token shows, each with one of Foundry's own icons. */
export const ICONS: Record<string, string> = {
  stunned: "daze",
  wounded: "blood",
  "seriously-wounded": "degen",
  "mortally-wounded": "unconscious",
  dying: "bones",
  dead: "skull",
  disabled: "downgrade",
  exploding: "fire",
  destroyed: "explosion",
};

export const isLandmateState = (state: string): boolean => ["disabled", "exploding", "destroyed"].includes(state);

/** `dead` is Foundry's own, so that the tracker's skull and other modules agree with the table. */
export const statusId = (state: string): string => (state === "dead" ? state : `d6table-${state}`);

export const statesAmong = (statuses: ReadonlySet<string>): string[] =>
  Object.keys(ICONS).filter((state) => statuses.has(statusId(state)));
