/** A link is a server's address and, after `#`, a key: `table.seat.proof`. */

export const tableOf = (key: string): string => key.replace(/\..*/, "");

export const isInvitation = (key: string): boolean => key.split(".")[1] === "invite";

export const isLoopback = ({ hostname }: { hostname: string }): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
