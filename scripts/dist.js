import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { inCheckout, runNode } from './checkout.js';

const COMPILED_FOLDERS = ['src', 'libs', 'apps/gateway'];
const INPUT_FOLDERS = ['src', 'libs', 'apps', 'scripts'];
const INPUT_FILES = ['package.json', 'package-lock.json', 'tsconfig.json'];
const STAMP = inCheckout('dist/.inputs');
const COMMAND = inCheckout('dist/src/main.js');

/**
 * The build, in order. Each step says whether it succeeded; a bundler's step is one more `runNode`.
 * @type {(() => boolean)[]}
 */
const STEPS = [
  () => runNode(['node_modules/typescript/bin/tsc', '-p', 'tsconfig.json']),
  copyLuaScripts,
  removeOrphans,
  () => runNode(['apps/web/build.js']),
];

/** @type {() => boolean} */
export function distIsCurrent() {
  return existsSync(COMMAND) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint();
}

/** @type {() => boolean} */
export function buildDist() {
  console.error('Building');
  const inputs = fingerprint();
  rmSync(STAMP, { force: true });
  // tsc trusts its own record, and would not write a deleted file again.
  if (!existsSync(COMMAND)) rmSync(inCheckout('dist/.tsbuildinfo'), { force: true });
  const succeeded = STEPS.map((step) => step()).every(Boolean);
  if (existsSync(COMMAND)) chmodSync(COMMAND, 0o755);
  if (succeeded) writeFileSync(STAMP, inputs);
  return succeeded;
}

/** @type {(folders: string[], base?: string) => string[]} */
function filesIn(folders, base = '') {
  return folders
    .filter((folder) => existsSync(inCheckout(base, folder)))
    .flatMap((folder) =>
      readdirSync(inCheckout(base, folder), { recursive: true }).map((name) => join(folder, name)),
    )
    .filter((path) => statSync(inCheckout(base, path), { throwIfNoEntry: false })?.isFile());
}

/** @type {() => string} */
function fingerprint() {
  const hash = createHash('sha256');
  for (const path of [...INPUT_FILES, ...filesIn(INPUT_FOLDERS).sort()]) {
    if (path.endsWith('.spec.ts') || !existsSync(inCheckout(path))) continue;
    hash.update(`\0${path}\0`).update(readFileSync(inCheckout(path)));
  }
  return hash.digest('hex');
}

/** @type {() => boolean} */
function copyLuaScripts() {
  for (const path of filesIn(['libs']).filter((name) => name.endsWith('.lua'))) {
    mkdirSync(dirname(inCheckout('dist', path)), { recursive: true });
    copyFileSync(inCheckout(path), inCheckout('dist', path));
  }
  return true;
}

/**
 * What was built from a source that has since gone would otherwise still be importable, and be packed.
 * @type {() => boolean}
 */
function removeOrphans() {
  for (const path of filesIn(COMPILED_FOLDERS, 'dist')) {
    if (!existsSync(inCheckout(path.replace(/\.(d\.ts|js)$/, '.ts')))) rmSync(inCheckout('dist', path));
  }
  return true;
}
