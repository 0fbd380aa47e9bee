import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Jest's global set-up: one directory for all that a run's servers write, removed when the run ends.
 * @type {() => void}
 */
export default function makeScratch() {
  const path = mkdtempSync(join(tmpdir(), 'cutcard-test-'));
  // A PostgreSQL started by root runs as another user, who must pass through.
  chmodSync(path, 0o711);
  process.env.CUTCARD_TEST_SCRATCH = path;
  process.on('exit', () => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
}
