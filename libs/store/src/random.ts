import { randomFillSync } from 'node:crypto';

const pool = Buffer.alloc(4096);
let used = pool.length;

/** Every commit needs a few random bytes, and each call for them costs more than a few thousand do. */
export function randomHex(byteCount: number): string {
  if (used + byteCount > pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  const hex = pool.toString('hex', used, used + byteCount);
  pool.fill(0, used, (used += byteCount));
  return hex;
}
