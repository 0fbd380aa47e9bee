import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const ROOM_BYTES = 520e6;
const LEAST_GROWTH_PERCENT = 20;
const MOST_GROWTH_PERCENT = 150;
const STEP_PERCENT = 10;

/** Node 20 lacks the flag. */
const HAS_REDUCER_COUNT = parseInt(process.versions.node, 10) >= 22;

/** How far the heap may grow after a full collection: freely while it is small, and by less the larger it is. */
export function growthPercent(usedBytes: number): number {
  const percent = STEP_PERCENT * Math.floor((100 * ROOM_BYTES) / usedBytes / STEP_PERCENT);
  return Math.min(MOST_GROWTH_PERCENT, Math.max(LEAST_GROWTH_PERCENT, percent));
}

/**
 * Returns a job to run about once a second. Left alone, V8 lets garbage pile up to three times what is live,
 * and a full gateway would need four times the memory that its players take. With much less room than this, full
 * collections would be frequent enough to show in the slowest 1% of answers.
 *
 * V8 would also stop a gateway in quiet spells to compact its heap, and shrink the space for new objects. That
 * gives back memory that the next busy spell takes again, and is most of what an idle gateway would do at first.
 */
export function heapKeeper(): () => undefined {
  if (HAS_REDUCER_COUNT) setFlagsFromString('--memory-reducer-gc-count=0');
  let allowed: number | undefined;
  return () => {
    const percent = growthPercent(getHeapStatistics().used_heap_size);
    if (percent !== allowed) setFlagsFromString(`--heap-growing-percent=${(allowed = percent)}`);
    return undefined;
  };
}
