// Builds the page into dist/page, from the libraries that tsc has just compiled.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { build } from 'vite';

const root = import.meta.dirname;
const outDir = join(root, '../../dist/page');
// Jest sets this to "test", and the tests must see what users get.
process.env.NODE_ENV = 'production';
const shared = { root, configFile: false, envDir: false, logLevel: 'warn', base: './' };
// Timing advice is noise on a busy machine.
const rolldownOptions = { checks: { bundlerTimings: false } };

await build({
  ...shared,
  worker: { format: 'es', rolldownOptions },
  build: {
    rolldownOptions,
    outDir,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});

const [{ output }] = await build({
  ...shared,
  build: {
    rolldownOptions,
    write: false,
    lib: { entry: 'src/verifier/offline.tsx', formats: ['iife'], name: 'verifier', cssFileName: 'verifier' },
  },
});
// Neither sequence may stand inside a script element. In JavaScript, both can only be within a string.
const script = output.find(({ type }) => type === 'chunk').code.replace(/<(?=\/script|!--)/gi, '\\x3c');
const style = output.find(({ fileName }) => fileName.endsWith('.css')).source;
const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; worker-src blob:; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;
writeFileSync(
  join(outDir, 'verifier.html'),
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Cutcard verifier</title>
<style>${style}</style>
<body><script>${script}</script></body>
</html>
`,
);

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
