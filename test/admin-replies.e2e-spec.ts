import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from '@jest/globals';
import { refuse } from '#protocol/errors';
import { TestAdmin } from './kit/admin.js';
import { runCli, type CliResult } from './kit/cli.js';
import { startService } from './kit/service.js';

const HANG_UP = 0;

/** Runs `cutcard admin` against a server that has one answer for every request. */
async function answered(status: number, body: unknown, command: string): Promise<CliResult> {
  const server = createServer((_, response) => {
    if (status === HANG_UP) response.destroy();
    else response.writeHead(status).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    return await runCli(['admin', '--url', url, ...command.split(' ')], {
      env: { CUTCARD_ADMIN_TOKEN: 'token' },
    });
  } finally {
    server.close();
  }
}

const DEPOSIT = 'players deposit p --chips 1 --key k';

test.each([
  ['ledger check', 200, {}],
  ['ledger check', 200, { problems: [], wallets: 0, tables: 0 }],
  ['ledger check', 200, 'fine'],
  ['ledger check', 409, { code: 409 }],
  ['tables list', 200, {}],
  ['tables list', 200, { items: [{}], next: null }],
  ['trail', 200, { items: [{}], next: null }],
  ['keys rotate vrf', 200, {}],
  ['tokens create desk', 200, []],
  ['players show --subject s', 200, {}],
  [DEPOSIT, 200, { ok: true }],
])('%s does not take %d %j for an answer', async (command, code, body) => {
  const { status, json } = await answered(code, body, `${command} --json`);
  expect([status, json]).toEqual([2, { ok: false, error: expect.stringContaining('not as Cutcard does') }]);
});

test.each([
  ['ledger check', 503, refuse('service.no-history'), /\(service.no-history\)$/],
  [
    'keys rotate vrf',
    500,
    refuse('service.internal'),
    /\(service.internal\); the change may have been made$/,
  ],
  [DEPOSIT, 503, refuse('service.unavailable'), /may have been made, so repeat it with the same --key$/],
  [DEPOSIT, 504, undefined, /status 504.*same --key$/],
  [DEPOSIT, 200, undefined, /same --key$/],
  [DEPOSIT, HANG_UP, undefined, /^no answer.*same --key$/],
  [DEPOSIT, 404, undefined, /not as Cutcard does$/],
])('%s takes %d %j for neither a failed check nor a refusal', async (command, code, body, error) => {
  const { status, json } = await answered(code, body, `${command} --json`);
  expect([status, json]).toEqual([2, { ok: false, error: expect.stringMatching(error) }]);
});

test('a refused change has exit status 1', async () => {
  expect(await answered(409, refuse('payment.conflict', 'No.'), DEPOSIT)).toMatchObject({
    status: 1,
    stdout: 'Refused: No. (payment.conflict)\n',
  });
});

const STEERING = 'a\u001b[2J\u009b\u202e\nb';

test.each([
  ['keys list', 401, refuse('auth.invalid', STEERING)],
  ['keys rotate master', 409, refuse('key.master-file', STEERING)],
  ['keys rotate vrf', 200, { id: STEERING }],
  ['ledger check', 200, { ok: false, problems: [{ message: STEERING }], wallets: 1, tables: 1 }],
])('%s lets no text of the server steer the terminal', async (command, code, body) => {
  const { stdout, stderr } = await answered(code, body, command);
  expect(stdout + stderr).toContain(String.raw`a\u001b[2J\u009b\u202e\u000ab`);
});

test('--json escapes the same characters, and keeps their value', async () => {
  const { stdout, json } = await answered(200, { id: STEERING }, 'keys rotate vrf --json');
  expect([stdout, json.id]).toEqual([expect.stringMatching(/^[ -~]+\n$/), STEERING]);
});

test("the service's own replies hold all that the commands read", async () => {
  const service = await startService();
  try {
    const admin = new TestAdmin(service);
    const { id } = await admin.post('keys/rotate', { type: 'vrf' });
    const payment = 'players deposit --subject s --chips 1 --key k';
    for (const command of [
      ...['keys list', 'keys rotate signing', `keys revoke ${id}`],
      ...['tables list', 'tables show mines', 'tables pause mines'],
      ...[payment, payment, 'players list', 'players reinstate --subject s'],
      ...['tokens create desk', 'tokens revoke desk', 'tokens list', 'trail', 'report'],
    ]) {
      expect([command, await admin.cli(...command.split(' '))]).toMatchObject([
        command,
        { status: 0, stderr: '' },
      ]);
    }
  } finally {
    await service.stop();
  }
});
