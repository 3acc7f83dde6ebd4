/** What players call things, and what the catalogue and the manual do. */
const SLANG = new Map(
  Object.entries({
    smg: "submachine gun",
    nade: "grenade",
    frag: "grenade",
    c4: "plastic explosive",
    mech: "landmate",
    mecha: "landmate",
    medkit: "first aid kit",
    armor: "armour",
    defense: "defence",
  }),
);

/** The words of a text, with no capitals, accents or slang. */
export const wordsIn = (text: string): string[] =>
  (
    text
      .normalize("NFD")
      .replace(/\p{M}|['’]/gu, "")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  ).flatMap((word) => SLANG.get(word)?.split(" ") ?? word);
