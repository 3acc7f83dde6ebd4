/** All that the module takes from the client and components it shares with the browser table. */
import "../../shared/src/index.ts";

export { diceOf } from "../../shared/src/base/dice.ts";
export { currentPress, Press } from "../../shared/src/base/press.ts";
export { marksOn, modifierList, pointsOf, score, stateOf, tag } from "../../shared/src/base/readouts.ts";
export { Sender, type Sending } from "../../shared/src/base/sender.ts";
export { common } from "../../shared/src/base/styles.ts";
export { sum } from "../../shared/src/base/sum.ts";
export { type Battlemap, Table } from "../../shared/src/base/table.ts";
export { t, title, translateWith } from "../../shared/src/base/words.ts";
export { Client, Refusal, type Ticket } from "../../shared/src/client/client.ts";
export { isInvitation, isLoopback, tableOf } from "../../shared/src/client/links.ts";
export type { Args, Entry, State, Thing } from "../../shared/src/client/messages.ts";
export { randomId } from "../../shared/src/client/random.ts";
export { drawnWeapon, thingIn } from "../../shared/src/client/things.ts";
export type { Commands, Queries } from "../../shared/src/generated/schema.ts";
export { readRoll } from "../../shared/src/log/notation.ts";
export { type Offer, offersIn } from "../../shared/src/log/offers.ts";
export { chainsIn, undoneIn } from "../../shared/src/log/readings.ts";
export { keepVisibilityIn, type Visibility, visibilityChanged, visibilityOf } from "../../shared/src/log/visibility.ts";
