import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from '@jest/globals';

const refused = [
  ['libs/games/src/a.ts', "import '#store/keys';"],
  ['libs/games/src/a.ts', "import '#client/index';"],
  ['libs/table/src/a.ts', "import 'node:crypto';"],
  ['libs/table/src/a.ts', "import 'fs';"],
  ['libs/table/src/a.ts', "await import('node:fs');"],
  ['libs/table/src/a.ts', "export * from '../../store/src/keys.js';"],
  ['libs/audit/src/a.ts', "import type { Redis } from 'ioredis';"],
  ['libs/dealer/src/a.ts', 'Date.now();'],
  ['libs/dealer/src/a.ts', 'new Date();'],
  ['libs/dealer/src/a.ts', 'crypto.getRandomValues(bytes);'],
  ['libs/dealer/src/a.ts', "import { randomBytes } from '@noble/hashes/utils.js';"],
  ['libs/protocol/src/a.ts', 'Math.random();'],
  ['libs/protocol/src/a.ts', "Buffer.from('');"],
  ['libs/dealer/src/primitives.node.ts', "import '#store/keys';"],
  ['libs/client/src/a.ts', "import 'node:events';"],
  ['libs/client/src/a.ts', "import '#history/rounds';"],
  ['libs/store/src/a.ts', "import '#gateway/start';"],
  ['libs/store/src/a.ts', "import '../../../src/outcome.js';"],
  ['apps/gateway/src/a.ts', 'Math.random();'],
  ['apps/web/src/a.tsx', "import '#store/keys';"],
];
const allowed = [
  ['libs/games/src/blackjack/a.ts', "import '#dealer/shoe'; import '../game.js'; new Date(0);"],
  ['libs/dealer/src/primitives.node.ts', "import 'node:crypto';"],
  ['libs/dealer/src/vrf-fastest.ts', "await import('secp256k1');"],
  ['libs/client/src/a.ts', "import 'socket.io-client'; import '#audit/index'; Date.now();"],
  ['libs/games/src/a.spec.ts', "import 'node:fs';"],
  ['apps/gateway/src/a.ts', "import '#store/keys';"],
];

// The project's real configuration, without types, since these files do not exist.
const LINT = `
  import { ESLint } from 'eslint';
  import tseslint from 'typescript-eslint';
  const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });
  const found = {};
  for (const [filePath, code] of JSON.parse(process.argv[1])) {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    found[filePath + code] = messages.some(({ ruleId }) => ruleId?.startsWith('no-restricted-'));
  }
  console.log(JSON.stringify(found));`;

let isRefused: Record<string, boolean>;
beforeAll(() => {
  const args = ['--input-type=module', '-e', LINT, JSON.stringify([...refused, ...allowed])];
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  isRefused = JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' }));
});

test.each(refused)('%s may not say %s', (path, code) => {
  expect(isRefused[path + code]).toBe(true);
});

test.each(allowed)('%s may say %s', (path, code) => {
  expect(isRefused[path + code]).toBe(false);
});
