/** An emblem for each template and model. Each is one path in a box of 24 by 24, to be filled by the even-odd rule. */

const disc = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const box = (x: number, y: number, width: number, height: number) => `M${x} ${y}h${width}v${height}h${-width}z`;
const wheel = (x: number, y: number) => disc(x, y, 2.7) + disc(x, y, 1);

/** A polygon from x and y by turns, and its mirror image. */
function pair(...corners: number[]): string {
  return `M${corners.join(" ")}zM${corners.map((each, place) => (place % 2 ? each : 24 - each)).join(" ")}z`;
}

const character = {
  person: `${disc(12, 7, 4.6)}M3 22c0-6 3.5-9 9-9s9 3 9 9z`,
  "badside-scout": [
    "M5 3h4.5l1 5h3l1-5H19l3.7 12.5a5 5 0 1 1-9.7 1.5v-3h-2v3a5 5 0 1 1-9.7-1.5z",
    disc(6.1, 16.8, 2.9),
    disc(17.9, 16.8, 2.9),
  ].join(""),
  bureaucrat: `M8 3h8v4h6v6h-8v-1.5h-4V13H2V7h6z${box(9.8, 4.8, 4.4, 2.2)}M2 14.4h8V16h4v-1.6h8V21H2z${box(11, 12.5, 2, 2.5)}`,
  cop: "M12 1c3 2 6 2.6 9 2.6V12c0 5.5-4 9-9 11-5-2-9-5.5-9-11V3.6C6 3.6 9 3 12 1zM12 5.6l-1.7 4.1-4.4.3 3.4 2.9-1.1 4.3 3.8-2.4 3.8 2.4-1.1-4.3 3.4-2.9-4.4-.3z",
  crook:
    "M4 8.5a8 7 0 0 1 16 0zM1.5 10h21c0 4.5-2.5 7-6 7-2 0-3.2-1.8-4.5-1.8S9.5 17 7.5 17c-3.5 0-6-2.5-6-7zM4.8 12c.4 3 4 3.3 5.4 1.3zM19.2 12c-.4 3-4 3.3-5.4 1.3zM5 18c4 1 5.5-1.2 7-1.2s3 2.2 7 1.2c-1.3 3.3-4 5-7 5s-5.7-1.7-7-5zM10 19.5h4v1.2h-4z",
  "cyborg-mercenary": [
    "M7.5 1.5h9L21 6v9l-3.5 2.5V22h-2.3v-3.5h-1.3V22h-3.8v-3.5H8.8V22H6.5v-4.5L3 15V6z",
    "M5.2 9l5.3 1.5v2.3H5.2zM12 13.7l1.3 2.5h-2.6z",
    disc(15.9, 10.2, 3.4),
    disc(15.9, 10.2, 1.5),
  ].join(""),
  "government-agent": [
    "M7.5 1.5 12 2.7l4.5-1.2L18 7H6zM1 8.2h22l-2 2H3z",
    "M4.5 11.5h15l-.8 3.7h-4.9l-1-2.2h-1.6l-1 2.2H5.3z",
    pair(3, 16.5, 8, 17, 11.2, 23, 6, 22),
  ].join(""),
  medtech: "M8 2h8v6h6v3.2h-5.8l-1.7 2.6-3.7-7.3-3.3 4.7H2V8h6zM2 13h6.4l2.2-3 3.7 7.4 2.9-4.4H22v3h-6v6H8v-6H2z",
  "mutant-weirdo": [
    "M12 1c5.5 0 8.5 4 8.5 9 0 3-1 6 2.5 8.5-3 1.5-5.5 0-6.5-2.5-.5 2.5 0 4.5 1 6.5-3.5 0-5-2.5-5.5-5.5-.5 3-2 5.5-5.5 5.5 1-2 1.5-4 1-6.5-1 2.5-3.5 4-6.5 2.5C4.5 16 3.5 13 3.5 10c0-5 3-9 8.5-9z",
    ...[
      [12, 6, 2.5],
      [8, 11, 2.2],
      [16, 11, 2.2],
    ].map(([x = 0, y = 0, r = 0]) => disc(x, y, r) + disc(x, y, 0.9)),
  ].join(""),
  robot: [
    "M11 5.2a2.1 2.1 0 1 1 2 0V7.5h5l2 2V20l-2 2H6l-2-2V9.5l2-2h5z",
    pair(0.8, 12, 3, 12, 3, 17.5, 0.8, 17.5),
    disc(8.6, 12.8, 2),
    disc(15.4, 12.8, 2),
    box(8, 17.3, 8, 2),
  ].join(""),
  smuggler:
    "M12 1l3.3 1.7-9.3 4.7-3.2-1.7zM17.8 4l3.4 1.7L12 10.4 8.6 8.7zM2 7.2l3.2 1.6v4.5l2.6 1.3v-4.5l3.4 1.7V23L2 18.2zM22 7.2v11L12.8 23V11.8z",
  soldier:
    "M12 1l9 5.5v4.2L12 5.2 3 10.7V6.5zM12 7.2l9 5.5v4.2l-9-5.5-9 5.5v-4.2zM12 13.4l9 5.5v4.2l-9-5.5-9 5.5v-4.2z",
  technician: `M18.5 2a6.5 6.5 0 0 0-8.5 8l-7.6 7.6a2.8 2.8 0 0 0 4 4L14 14a6.5 6.5 0 0 0 8-8.5l-4 4-3-.5-.5-3z${disc(4.6, 19.4, 1.1)}`,
  terrorist:
    "M12.5 7.2l1.7-1.7 4.3 4.3-1.7 1.7a8 8 0 1 1-4.3-4.3zM4 15h1.8A3.8 3.8 0 0 1 9.5 11V9.2A5.6 5.6 0 0 0 4 15zM19.8 0l.9 2.6 2.7-.9-1.5 2.4 2 1.9-2.8.1-.2 2.7-1.8-2.1-1.1 1.1-1.6-1.6 1.2-1.2-2-1.7 2.9-.4z",
  zealot:
    "M12.5 .5c0 5 7.5 7.5 7.5 14.5a8 8 0 0 1-16 0c0-3 1.3-5.2 3.2-7 .1 1.7.7 2.8 1.6 3.3C8 7 9.5 3 12.5.5zM12.2 12.5c-1 2-3.5 3.2-3.5 5.5a3.3 3.3 0 0 0 6.6 0c0-2.2-2.3-3.2-3.1-5.5z",
};

const LEGS = pair(8, 15.3, 11.3, 15.3, 10.3, 23, 5, 23, 6.8, 20.8);
const ARMS = pair(1, 7.5, 3, 5.5, 6.3, 5.5, 6.3, 10, 5, 11, 5, 17, 1, 17);
const HULL = `M9.5 3h5l2.3 2.5V11l-2 3.4H9.2l-2-3.4V5.5z${box(9.3, 6, 5.4, 1.9)}`;
/** The three GUGES share an egg of a hull, with one eye. */
const EGG = `M12 3.5c3.2 0 5 3.5 5 6.5s-2 4.6-5 4.6S7 13 7 10s1.8-6.5 5-6.5z${disc(12, 8.3, 2)}`;
const ROUND_ARM = "M6 6.5C2.5 6.5 1 8.5 1 11v6.5h4V12l1-1z";
const OTHER_ROUND_ARM = "M18 6.5c3.5 0 5 2 5 4.5v6.5h-4V12l-1-1z";

const landmate = {
  landmate: HULL + ARMS + LEGS,
  "domestic-landmate": [
    box(7.2, 3, 9.6, 11.4),
    box(9, 4.8, 6, 5),
    pair(
      2.3,
      6,
      6.3,
      6,
      6.3,
      8.5,
      4.5,
      8.5,
      4.5,
      12.5,
      6,
      14,
      6,
      18,
      4.4,
      18,
      4.4,
      15,
      2.2,
      15,
      2.2,
      18,
      0.6,
      18,
      0.6,
      14,
      2.3,
      12.5,
    ),
    LEGS,
  ].join(""),
  "combat-landmate":
    HULL + ARMS + LEGS + pair(2, 4.6, 2, 0.5, 3.3, 0.5, 3.3, 2.4, 4.6, 2.4, 4.6, 0.5, 5.9, 0.5, 5.9, 4.6),
  guges: EGG + ROUND_ARM + OTHER_ROUND_ARM + LEGS,
  "guges-p": `${EGG}${ROUND_ARM}${LEGS}${pair(8, 0.6, 11.5, 0.6, 11.5, 2.6, 8, 2.6)}M17.8 6H24v8.5c0 2-1.3 3.5-3.1 4.5-1.8-1-3.1-2.5-3.1-4.5z${box(19.2, 9, 3.4, 1.8)}`,
  "guges-d": EGG + ROUND_ARM + OTHER_ROUND_ARM + LEGS + pair(0, 0.5, 9.5, 3, 7.3, 5.6, 2.5, 4.6),
  car: `M7 5.5h8.5l3.5 5 4.5 1.2V16.5h-2a3.6 3.6 0 0 0-7 0h-5a3.6 3.6 0 0 0-7 0h-2v-5l3-1zM7.9 7.2l-2 3.3h4.9V7.2zM12.2 7.2v3.3h4.7l-2.3-3.3z${wheel(6, 17.2)}${wheel(18, 17.2)}`,
  van: `M.5 4H18l5.5 7.5V17h-2a3.6 3.6 0 0 0-7 0h-5a3.6 3.6 0 0 0-7 0h-2zM14.5 6v5.2h6.4L17.1 6z${box(3, 9.7, 9, 1.5)}${wheel(6, 17.7)}${wheel(18, 17.7)}`,
  helicopter:
    "M5 3.5h18.5v1.7H15V7.5c4.5 0 8 3 8 6.5 0 2-1.5 3-4 3v2h3v1.7H9.5V19H12v-2.2c-2-.5-3-2-4-3.8l-6.5-1L0 7h2l1.5 2.7H9c1-1.3 2.5-2.2 4.2-2.2V5.2H5zM16 9.3v3.9h5c-.5-2-2.5-3.7-5-3.9zM13.6 17v2h3.8v-2z",
  tank: `M6.5 5.5H13l1.3 1.5H24v2h-9v1.5H4.5zM2.5 11.4h17l3 2.2H.8zM.8 14.4h21.7c0 3.5-2 5.6-4.5 5.6H5.3C2.8 20 .8 17.9.8 14.4z${[5.2, 9.5, 13.8, 18.1].map((x) => disc(x, 17.1, 1.4)).join("")}`,
};

const DOOR = box(5, 1.5, 14, 21);

const cover = {
  crate: `${box(3, 3, 18, 18)}M7 5.2l5 5 5-5zM7 18.8l5-5 5 5zM5.2 7l5 5-5 5zM18.8 7l-5 5 5 5z`,
  "flimsy-wooden-door": `M5 2.5l4-1v21H5zM10.2 1.5h3.7V8l-1.7 2-2-1.5zM10.2 13l1.8-1 1.9 2v8.5h-3.7zM15.1 3l3.9-1v20.5h-3.9z${disc(17, 13, 1)}`,
  "wooden-door":
    DOOR +
    pair(7.3, 4, 11.2, 4, 11.2, 10.5, 7.3, 10.5) +
    pair(7.3, 15, 11.2, 15, 11.2, 20, 7.3, 20) +
    disc(16.4, 12.8, 1.1),
  "metal-door": `M3 1h18v22h-1.6V2.6H4.6V23H3z${box(5.6, 3.6, 12.8, 19.4)}${box(8.5, 6.5, 7, 2.2)}${box(15, 12, 1.6, 5)}`,
  "reinforced-door": [
    box(5, 1.5, 14, 4),
    box(5, 10.5, 14, 3),
    box(5, 18.5, 14, 4),
    ...[6.4, 14.4].map((y) => box(2.5, y, 19, 3.2) + [5, 12, 19].map((x) => disc(x, y + 1.6, 0.9)).join("")),
  ].join(""),
  "blast-door": `M6 2h12l4 4v12l-4 4H6l-4-4V6z${disc(12, 12, 7)}${disc(12, 12, 5.4)}${pair(11.1, 11.1, 8.2, 11.1, 9.1, 9.1, 11.1, 8.2)}${pair(11.1, 12.9, 8.2, 12.9, 9.1, 14.9, 11.1, 15.8)}`,
};

export type Kind = "character" | "landmate" | "cover";

/** The first of each kind stands in for anything that has none of its own. */
export const EMBLEMS: Record<Kind, Record<string, string>> = { character, landmate, cover };
