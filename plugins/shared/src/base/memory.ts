/** What this browser remembers. Where storage is blocked the page still works, and forgets on a reload. */

export function recall(name: string): string | undefined {
  try {
    return localStorage.getItem(`d6table.${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(name: string, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(`d6table.${name}`);
    else localStorage.setItem(`d6table.${name}`, value);
  } catch {}
}
