import { minBy } from "lodash";

export interface Fit<Entry> {
  readonly fits: (entry: Entry, other: Entry) => boolean;
  /** An entry fits only another that has all of its marks. They spare a search of the whole list. */
  readonly marksOf: (entry: Entry) => readonly string[];
}

/** Whether each entry can have to itself one of the others that it fits. */
export function hasPairing<Entry>(
  entries: readonly Entry[],
  others: readonly Entry[],
  { fits, marksOf }: Fit<Entry>,
): boolean {
  interface Seat {
    readonly other: Entry;
    holder?: { readonly entry: Entry };
  }
  const seats = others.map((other): Seat => ({ other }));
  const byMark = new Map<string, Seat[]>();
  for (const seat of seats) {
    for (const mark of new Set(marksOf(seat.other))) {
      const marked = byMark.get(mark) ?? [];
      marked.push(seat);
      byMark.set(mark, marked);
    }
  }

  const place = (entry: Entry, tried: Set<Seat>): boolean => {
    const marked = marksOf(entry).map((mark) => byMark.get(mark) ?? []);
    const candidates = minBy(marked, "length") ?? seats;
    const canBeFreed = (seat: Seat): boolean => {
      if (!seat.holder || tried.has(seat) || !fits(entry, seat.other)) return false;
      return place(seat.holder.entry, tried.add(seat));
    };
    // An earlier entry gives up its choice only if no free one fits.
    const seat = candidates.find(({ holder, other }) => !holder && fits(entry, other)) ?? candidates.find(canBeFreed);
    if (seat) seat.holder = { entry };
    return seat !== undefined;
  };
  return entries.every((entry) => place(entry, new Set()));
}
