// Builds the page into dist/page, from the libraries that tsc has just compiled.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { build } from 'vite';

const root = import.meta.dirname;
const outDir = join(root, '../../dist/page');
// Jest sets this to "test", and the tests must see what users get.
process.env.NODE_ENV = 'production';
const shared = { root, configFile: false, envDir: false, logLevel: 'warn', base: './' };

await build({
  ...shared,
  worker: { format: 'es' },
  build: { outDir, emptyOutDir: true, assetsInlineLimit: 0, modulePreload: { polyfill: false } },
});

for (const name of readdirSync(outDir, { recursive: true })) {
  const path = join(outDir, name);
  if (!statSync(path).isFile()) continue;
  const bytes = readFileSync(path);
  writeFileSync(`${path}.gz`, gzipSync(bytes, { level: 9 }));
  writeFileSync(
    `${path}.br`,
    brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 10 } }),
  );
}
