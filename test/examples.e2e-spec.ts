import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestAdmin } from './kit/admin.js';
import { freePort, scratchDirectory, startChild } from './kit/child.js';
import { runCli } from './kit/cli.js';
import { startService, type TestService } from './kit/service.js';
import { until } from './kit/until.js';

const node = async (args: string[], env = {}) =>
  (await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env } })).stdout;
const snippetsOf = (file: string, language: string) =>
  [...readFileSync(file, 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``, 'g'))].map(
    ([, code]) => code!,
  );

let service: TestService;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

test("the README's bot plays while the plain spectator follows it, and the docs' snippet checks its round", async () => {
  expect(snippetsOf('README.md', 'js')).toEqual([readFileSync('examples/bot.js', 'utf8')]);
  const args = ['examples/spectator.js', service.url];
  const spectator = await startChild(process.execPath, args, {}, (output) => output.includes('0 seated'));
  expect((await node(['examples/bot.js', service.url])).match(/: verified, paid \d+/g)).toHaveLength(5);
  await until(() => spectator.output().match(/^paid /gm)?.length === 5);
  await spectator.end('SIGTERM');

  const [check] = snippetsOf('docs/client.md', 'js');
  expect(await node(['--input-type=module', '-e', check!, 'snippet', service.url])).toBe('verified\n');
});

test("the README's commands run", async () => {
  const commands = snippetsOf('README.md', 'sh')
    .join('')
    .match(/(?<=^npx cutcard ).*/gm)!;
  const cwd = scratchDirectory('readme');
  expect(commands.length).toBeGreaterThan(3);
  for (const command of commands) {
    const { status, stderr } = await runCli(
      command.replace('http://127.0.0.1:3000', service.url).split(' '),
      { cwd },
    );
    expect({ command, status, stderr }).toMatchObject({ command, status: 0 });
  }
});

test("the operator's example withdraws the deposit, less the bet and with the payout", async () => {
  const folder = scratchDirectory('operator');
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  writeFileSync(join(folder, 'operator.pub'), publicKey.export({ type: 'spki', format: 'pem' }));
  writeFileSync(join(folder, 'operator.key'), privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const house = await startService({
    env: {
      CUTCARD_JWT_PUBLIC_KEY_FILE: join(folder, 'operator.pub'),
      CUTCARD_JWT_ISSUER: 'https://casino.example',
      CUTCARD_JWT_AUDIENCE: 'cutcard',
      CUTCARD_BEACON_RELAYS: `http://127.0.0.1:${await freePort()}`,
    },
  });
  const env = { CUTCARD_ADMIN_TOKEN: new TestAdmin(house).token };
  const output = await node(['examples/operator.js', house.url, join(folder, 'operator.key')], env);
  await house.stop();
  const paid = Number(/verified, paid (\d+)/.exec(output)![1]);
  expect(output).toContain(`withdrawal of ${4_900 + paid}, balance 0`);
});
