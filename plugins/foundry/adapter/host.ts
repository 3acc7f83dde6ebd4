import { rollData } from "../src/dice.ts";
import type { Call, Host, User as Person, Place } from "../src/ports.ts";
import { escaped } from "../src/text.ts";
import { closeWindow, openWindow } from "./windows.ts";

const CHANNEL = "module.d6table";

const person = ({ id, name, isGM }: User.Stored): Person => ({ id, name, isGm: isGM });

/** A browser's settings are shared by all the worlds and users at its origin. */
const slot = ({ address, table }: Place) => btoa([address, table, game.world.id, game.user.id].join(" "));

/** Version 14 renamed the setting and its values. The published types know only 13's. */
const isRenamed = () => game.release.generation >= 14;
const modeSetting = () => (isRenamed() ? "messageMode" : "rollMode") as "rollMode";

export const host: Host = {
  get user() {
    return person(game.user);
  },
  get version() {
    return game.modules.get("d6table")?.version ?? "";
  },
  place() {
    const { address, table } = game.settings.get("d6table", "place");
    return address && table ? { address, table } : undefined;
  },
  setPlace: (place) => game.settings.set("d6table", "place", place),
  pass: (place) => game.settings.get("d6table", "passes")[slot(place)],
  keepPass: (place, pass) =>
    game.settings.set("d6table", "passes", { ...game.settings.get("d6table", "passes"), [slot(place)]: pass }),
  call: (call) => game.socket.emit(CHANNEL, call),
  onCall(listener) {
    game.socket.on(CHANNEL, (call: Call | null, senderId: string) => {
      const sender = game.users.get(senderId);
      if (call && sender) listener(call, person(sender));
    });
  },
  notify: (level, text) => ui.notifications[level](escaped(text)),
  open: openWindow,
  close: closeWindow,
  showsChat: () => Boolean(ui.sidebar?.expanded && ui.chat?.active),
  rollMode() {
    const mode = String(game.settings.get("core", modeSetting()));
    return (["gm", "blind", "self"] as const).find((each) => mode.startsWith(each)) ?? "public";
  },
  setRollMode: (mode) => game.settings.set("core", modeSetting(), (isRenamed() ? mode : `${mode}roll`) as "gmroll"),
  showDice(entry, userId = "") {
    const user = game.users.get(userId) ?? game.user;
    if (entry.faces?.length) game.dice3d?.showForRoll(Roll.fromJSON(JSON.stringify(rollData(entry))), user, false);
  },
};
