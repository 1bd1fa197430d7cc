import PQueue from "p-queue";

/** Enough to keep the rate limit busy, and few enough that the files in hand take little memory. */
const CONCURRENCY = 12;

/** Works through some items. After a failure no more are begun, and it throws once those under way have ended. */
export async function concurrently<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const queue = new PQueue({ concurrency: CONCURRENCY });
  const results: Result[] = [];
  const errors: unknown[] = [];
  for (const [index, item] of items.entries()) {
    void queue.add(async () => {
      try {
        if (errors.length === 0) results[index] = await work(item);
      } catch (error) {
        errors.push(error);
      }
    });
  }
  await queue.onIdle();
  if (errors.length > 0) throw errors[0];
  return results;
}
