/** Which of Foundry's users sits in which seat. */
import type { State } from "./shared.ts";

const seatsIn = (state: State): { id: string; name: string; user?: string }[] => Object.values(state.seats);

export const usersIn = (state: State, seats: string[]): string[] =>
  seatsIn(state).flatMap(({ id, user }) => (user && seats.includes(id) ? user : []));

export const seatsOf = (state: State, users: string[]): string[] =>
  seatsIn(state).flatMap(({ id, user }) => (user && users.includes(user) ? id : []));

/** The log names a seat, and no two have the same name. */
export const userNamed = (state: State, name?: string): string | undefined =>
  seatsIn(state).find((seat) => seat.name === name)?.user;
