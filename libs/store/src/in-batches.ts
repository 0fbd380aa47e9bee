/** Starting this many new rounds takes about as long as a busy gateway gathers commits for anyway. */
const BATCH_SIZE = 96;

/** Does a job for many tables a few at a time, so that players' moves get their turn in between. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    results.push(...(await Promise.all(items.slice(start, start + BATCH_SIZE).map(job))));
  }
  return results;
}
