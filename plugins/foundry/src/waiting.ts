export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The work's result, or an error that says `ifLate`. Work that throws at once is a rejection too. */
export function inTime<Result>(work: () => Promise<Result>, milliseconds: number, ifLate: string): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(ifLate)), milliseconds);
    work()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
