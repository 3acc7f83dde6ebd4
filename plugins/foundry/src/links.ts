/** Reading a pasted link, and saying in plain words why a server is out of reach. */
import type { Pass } from "./ports.ts";
import { isLoopback, t } from "./shared.ts";

export function readLink(link: string): Pass | undefined {
  const [, address, key] = /^(https?:\/\/[^\s#]+)#(\w+\.[\w.-]+)$/.exec(link.trim()) ?? [];
  return address && key && URL.canParse(address) ? { address: new URL(".", address).href, key } : undefined;
}

/** Why the browser would refuse even to try. */
export function obstacle(address: string): string | undefined {
  const server = new URL(address);
  if (location.protocol !== "https:" || server.protocol === "https:" || isLoopback(server)) return undefined;
  return t(
    "Foundry is open over https, so this browser will not connect to {address}, which is plain http. Put the d6table server behind https and use its https link.",
    { address },
  );
}

export function silence(address: string): string {
  const server = new URL(address);
  if (isLoopback(server) && location.protocol === "https:" && server.protocol === "http:") {
    return t(
      "{address} does not answer. It means each person's own computer, and Safari blocks it while Foundry is open over https. Put the d6table server behind https and use its https link.",
      { address },
    );
  }
  return isLoopback(server) && !isLoopback(location)
    ? t("{address} means each person's own computer. The GM needs to paste a link that others can reach.", { address })
    : t("The d6table server at {address} does not answer. Trying again…", { address });
}

export async function versionMismatch(address: string, ours: string): Promise<string | undefined> {
  const manifest = await fetch(`${address}foundry/module.json`).catch(() => undefined);
  const theirs = manifest?.ok ? (await manifest.json()).version : ours;
  if (theirs === ours) return undefined;
  return t("This module is version {ours} and the server is {theirs}. Update d6table on Foundry's Setup screen.", {
    ours,
    theirs,
  });
}
