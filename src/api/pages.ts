import { MAX_PAGES } from "./limits";

export interface Page<T> {
  readonly items: readonly T[];
  /** What asks for the next page. Absent or empty on the last. */
  readonly next?: string | undefined;
}

/** Gathers a paged list. `what` names it in messages. */
export async function allPages<T>(what: string, fetchPage: (token?: string) => Promise<Page<T>>): Promise<T[]> {
  const pages: (readonly T[])[] = [];
  const seen = new Set<string>();
  for (let page = await fetchPage(); ; page = await fetchPage(page.next)) {
    pages.push(page.items);
    if (!page.next) return pages.flat();
    if (seen.has(page.next))
      throw new Error(`The list of ${what} never ends: the service sent a page twice. Try again later.`);
    if (seen.add(page.next).size >= MAX_PAGES)
      throw new Error(`The list of ${what} is over the limit of ${MAX_PAGES} pages.`);
  }
}
