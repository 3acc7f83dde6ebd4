/** A link is a server's address and, after `#`, a key: `table.seat.proof`. */

export const tableOf = (key: string): string => key.replace(/\..*/, "");
/** Names a seat among all that this browser has sat at. */
export const seatOf = ({ key, seat }: { key: string; seat: string }): string => `${tableOf(key)}.${seat}`;

export const isInvitation = (key: string): boolean => key.split(".")[1] === "invite";

export const isLoopback = ({ hostname }: { hostname: string }): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** The address for links that go to other people. The server's public one comes before the page's own. */
export async function addressToShare(address: string): Promise<string> {
  const { url } = await fetch(`${address}address.json`)
    .then((answer) => answer.json())
    .catch(() => ({}));
  return url ? `${url.replace(/\/$/, "")}/` : address;
}

/** Four digits that a returning player and the GM both see, from the SHA-256 of the player's claim. */
export const knockCode = (digest: string): string => String(Number.parseInt(digest.slice(0, 8), 16)).slice(-4);
