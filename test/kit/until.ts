import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy: often at first, and less often the longer it takes. */
export async function until<Value>(
  ask: () => Value | Promise<Value>,
  timeoutMs = 50_000,
): Promise<NonNullable<Value>> {
  for (let startMs = Date.now(), waitedMs = 0; waitedMs < timeoutMs; waitedMs = Date.now() - startMs) {
    const value = await ask();
    if (value) return value;
    await sleep(Math.min(50, 5 + waitedMs / 50));
  }
  throw new Error(`This never held: ${ask.toString()}`);
}
