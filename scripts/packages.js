import { existsSync, readFileSync } from 'node:fs';
import { inCheckout, runNode } from './checkout.js';

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
const readLock = (path) => JSON.parse(readFileSync(inCheckout(path), 'utf8')).packages;

/**
 * Whether npm's own record of node_modules, which it writes last, agrees with the lock file.
 * @type {() => boolean}
 */
export function packagesAreCurrent() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(inCheckout(record))) return false;
  const installed = readLock(record);
  return Object.entries(readLock('package-lock.json')).every(
    ([path, wanted]) =>
      path === '' ||
      (path in installed
        ? installed[path].version === wanted.version && existsSync(inCheckout(path))
        : wanted.optional),
  );
}

/** @type {() => boolean} */
export function installPackages() {
  console.error('Installing packages');
  // The build needs the development packages, whatever NODE_ENV or an enclosing npm command says.
  const settings = [
    '--include=dev',
    '--include=optional',
    '--no-global',
    '--no-dry-run',
    '--no-audit',
    '--no-fund',
  ];
  return runNode([process.env.npm_execpath, 'ci', ...settings], { CUTCARD_INSTALLING: '1' });
}
