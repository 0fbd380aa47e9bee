import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

/** @type {(...parts: string[]) => string} */
export const inCheckout = (...parts) => join(import.meta.dirname, '..', ...parts);

/**
 * Runs a Node script in the checkout. Its output goes to standard error, which keeps `--json` clean.
 * @type {(args: string[], env?: NodeJS.ProcessEnv) => boolean}
 */
export function runNode(args, env = {}) {
  const options = { cwd: inCheckout(), env: { ...process.env, ...env } };
  return spawnSync(process.execPath, args, { ...options, stdio: ['ignore', 2, 2] }).status === 0;
}
