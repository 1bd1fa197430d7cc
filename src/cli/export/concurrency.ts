import PQueue from "p-queue";

const CALLS_AT_ONCE = 8;

/** Works on a few items at a time, and gives the results in the items' order. The first failure ends it. */
export function mapConcurrently<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const queue = new PQueue({ concurrency: CALLS_AT_ONCE });
  return queue.addAll(items.map((item) => () => work(item))).finally(() => queue.clear());
}
