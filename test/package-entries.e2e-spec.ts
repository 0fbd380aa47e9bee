import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));

const LIST_BUNDLED_MODULES = `
  import { build } from 'vite';
  const lib = { entry: process.argv[1], formats: ['es'] };
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: { lib, write: false, minify: false } });
  console.log(JSON.stringify(output.flatMap((chunk) => chunk.moduleIds ?? [])));
`;

test.each(['client', 'dealer', 'audit'])(
  'cutcard/%s has types, and bundles for a browser with no server code',
  async (name) => {
    const entry = exports[`./${name}`];
    expect(existsSync(entry.types)).toBe(true);
    const args = ['--input-type=module', '-e', LIST_BUNDLED_MODULES, entry.default];
    const modules: string[] = JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
    expect(modules.length).toBeGreaterThan(5);
    const server =
      /browser-external|node:|\.node\.js|dist\/(apps|src|libs\/(store|history))\/|@nestjs|ioredis|node_modules\/(ws|secp256k1)\//;
    expect(modules.filter((id) => server.test(id))).toEqual([]);
  },
);
