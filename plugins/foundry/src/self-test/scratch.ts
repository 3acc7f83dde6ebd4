/** How the self-test's own things are told from the game's. */

/** Of its scene in Foundry, and of its encounter backstage at the table. */
export const SCRATCH_NAME = "d6table self-test";
export const SCRATCH_ENCOUNTER = "d6table-self-test";

export const scratchId = (name: string): string => `${SCRATCH_ENCOUNTER}-${name}`;
export const isScratch = (thing?: string | null): boolean => thing?.startsWith(scratchId("")) ?? false;
