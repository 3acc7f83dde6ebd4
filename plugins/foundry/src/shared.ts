/** All that the module takes from the client and components it shares with the browser table. */
import "../../shared/src/components/index.ts";

export { currentPress, Press } from "../../shared/src/base/press.ts";
export { Sender, type Sending } from "../../shared/src/base/sender.ts";
export { Client, Refusal, type Ticket } from "../../shared/src/client/client.ts";
export { isInvitation, isLoopback, tableOf } from "../../shared/src/client/links.ts";
export type { Args, Entry, State, Thing } from "../../shared/src/client/messages.ts";
export { randomId } from "../../shared/src/client/random.ts";
export { drawnWeapon, thingIn } from "../../shared/src/client/things.ts";
export { diceOf } from "../../shared/src/components/dice.ts";
export { type Offer, offersIn } from "../../shared/src/components/offers.ts";
export { marksOn, modifierList, pointsOf, score, stateOf, tag } from "../../shared/src/components/readouts.ts";
export { common } from "../../shared/src/components/styles.ts";
export type { Commands, Queries } from "../../shared/src/generated/schema.ts";
export { keepVisibilityIn, type Visibility, visibilityChanged, visibilityOf } from "../../shared/src/log/visibility.ts";
export { readRoll } from "../../shared/src/notation.ts";
export { chainsIn, undoneIn } from "../../shared/src/story.ts";
export { sum } from "../../shared/src/sum.ts";
export { type Battlemap, Table } from "../../shared/src/table.ts";
export { t, title, translateWith } from "../../shared/src/words.ts";
