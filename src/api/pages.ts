import { createHash } from "node:crypto";
import { MAX_PAGES } from "./limits";

/** Where pages go by position, an object that is added meanwhile makes one come again. So often, it is a loop. */
const MAX_REPEATS = 10;

export interface Page<T> {
  readonly items: readonly T[];
  /** What asks for the next page. Absent or empty on the last. */
  readonly next?: string | undefined;
}

/** Is shown the items of each page as it arrives. */
export type OnPage<T> = (items: readonly T[]) => void;

/** Gathers a paged list. `what` names it in messages. */
export async function allPages<T>(
  what: string,
  fetchPage: (token?: string) => Promise<Page<T>>,
  onPage?: OnPage<T>,
): Promise<T[]> {
  const pages: (readonly T[])[] = [];
  const seen = new Set<string>();
  const repeats = new Map<string, number>();
  const isStuck = (items: readonly T[]): boolean => {
    const digest = createHash("sha256").update(JSON.stringify(items)).digest("base64");
    const times = (repeats.get(digest) ?? 0) + 1;
    repeats.set(digest, times);
    return items.length > 0 && times >= MAX_REPEATS;
  };
  for (let page = await fetchPage(); ; page = await fetchPage(page.next)) {
    pages.push(page.items);
    onPage?.(page.items);
    if (!page.next) return pages.flat();
    if (seen.has(page.next) || isStuck(page.items))
      throw new Error(`The list of ${what} never ends: the service keeps sending the same page. Try again later.`);
    if (seen.add(page.next).size >= MAX_PAGES)
      throw new Error(`The list of ${what} is over the limit of ${MAX_PAGES} pages.`);
  }
}
