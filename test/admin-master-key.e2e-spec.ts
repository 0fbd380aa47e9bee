import { appendFileSync, copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from '@jest/globals';
import { KeyRotation } from '#store/key-rotation';
import { MasterKeyFile } from '#store/master-keys';
import { Store } from '#store/store';
import { TestAdmin } from './kit/admin.js';
import { scratchDirectory } from './kit/child.js';
import { runCli } from './kit/cli.js';
import { startRedis, type TestRedis } from './kit/redis.js';
import { MINES_BET, pickOnce, Seats } from './kit/seats.js';
import { startService } from './kit/service.js';
import { until } from './kit/until.js';

let redis: TestRedis;
let file: string;
let cleanUps: (() => Promise<unknown>)[];
const seats = new Seats();

beforeEach(async () => {
  redis = await startRedis();
  file = join(scratchDirectory('master'), 'master-key');
  cleanUps = [];
});
afterEach(async () => {
  seats.close();
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  await redis.stop();
});

const idsIn = async (path: string) => (await new MasterKeyFile(path).read()).map(({ id }) => id);

async function gateway(dataDir?: string) {
  const service = await startService({
    dataDir,
    env: { REDIS_URL: redis.url, CUTCARD_MASTER_KEY_FILE: file },
  });
  cleanUps.push(() => service.kill());
  return service;
}

/** A second gateway's store, which takes only the steps that the test asks for. */
async function peer(masterKeyFile = file) {
  const options = {
    redisUrl: redis.url,
    masterKeyFile,
    maxBacklog: 1e6,
    beaconChains: [],
    report: () => undefined,
  };
  const store = await Store.open(options);
  cleanUps.push(() => store.close());
  return { store, rotation: new KeyRotation(store) };
}

it('refuses to start with the wrong master key, and says why', async () => {
  await peer();
  const dataDir = scratchDirectory('data');
  writeFileSync(join(dataDir, 'master-key'), 'ab'.repeat(32));
  const { status, stderr } = await runCli(['serve', '--port', '0', '--data-dir', dataDir], {
    env: { REDIS_URL: redis.url },
  });
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`wrong master key: .*${(await idsIn(file))[0]}`));
});

it('reseals nothing until a gateway with its own copy of the file has the new key', async () => {
  const admin = new TestAdmin(await gateway());
  const copy = join(scratchDirectory('master'), 'master-key');
  copyFileSync(file, copy);
  const other = await peer(copy);
  await other.rotation.masters.tend();
  other.store.every(200, () => other.rotation.masters.tend());
  const [old] = await idsIn(file);

  const refused = await admin.cli('keys', 'rotate', 'master', '--json');
  expect(refused).toMatchObject({ status: 1, json: { code: 'key.master-not-shared' } });
  expect(refused.json.message).toContain(copy);
  expect((await admin.get('keys')).master.id).toBe(old);

  const [, next] = await idsIn(file);
  copyFileSync(file, copy);
  expect((await admin.post('keys/rotate', { type: 'master' })).id).toBe(next);
  await until(async () => (await idsIn(copy)).length === 1);
  expect([await idsIn(file), await idsIn(copy), other.store.keyring.keys.master.id]).toEqual([
    [next],
    [next],
    next,
  ]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

it('keeps the key that counts when gateways on one file rotate at once', async () => {
  const peers = [await peer(), await peer(), await peer()];
  const { signing } = peers[0]!.store.keyring.keys.current;
  const secret = peers[0]!.store.keyring.keys.secret(signing);
  for (const { store, rotation } of peers) store.every(20, () => rotation.masters.tend());
  await Promise.all(
    peers.map(async ({ rotation }) => {
      for (let turn = 0; turn < 8; turn++) await rotation.rotateMaster();
    }),
  );
  const { keys } = (await peer()).store.keyring;
  expect(keys.policy.retiredMasters.length).toBeGreaterThanOrEqual(8);
  expect(keys.secret(signing)).toEqual(secret);
});

it('survives a crash after each step, with a round open', async () => {
  let service = await gateway();
  const { port, dataDir } = service;
  const { table } = await seats.sit(service.url, 'mines');
  let goOn = (): void => undefined;
  const isBack = new Promise<void>((resolve) => (goOn = resolve));
  const verdict = table.play(MINES_BET, (turn) => isBack.then(() => pickOnce(turn)));
  await table.until(() => table.turn);
  const oldText = readFileSync(file, 'utf8').trim();
  const { store } = await peer();
  await service.kill();

  // Half a key, then a whole one that nothing was resealed under, then a reseal that told no table.
  appendFileSync(file, '\n#0123abc');
  expect(await idsIn(file)).toHaveLength(1);
  const next = await store.keyring.masterKeyFile.add();
  expect((await peer()).store.keyring.keys.master.id).not.toBe(next.id);
  await store.keyring.change((draft) => draft.reseal(next, []));

  service = await startService({
    port,
    dataDir,
    env: { REDIS_URL: redis.url, CUTCARD_MASTER_KEY_FILE: file },
  });
  cleanUps.push(() => service.kill());
  expect(await idsIn(file)).toEqual([next.id]);
  expect(readFileSync(file, 'utf8')).not.toContain(oldText.slice(2));
  goOn();
  expect((await verdict).status).toBe('verified');
  await until(() => store.keyring.keys.held.filter(({ type }) => type === 'sealing').length === 1);
});

it('names the file that it cannot add a key to', async () => {
  const { store, rotation } = await peer();
  mkdirSync(`${file}.folder`);
  Object.assign(store.keyring.masterKeyFile, { path: `${file}.folder` });
  await expect(rotation.rotateMaster()).rejects.toMatchObject({ code: 'key.master-file' });
});

it('reads a key file as an editor saves it, and drops a key from it', async () => {
  writeFileSync(file, `\ufeff ${'AB'.repeat(32)} \r\n\r\n# spare\r\n${'cd'.repeat(32)}`);
  const keyFile = new MasterKeyFile(file);
  const [first, second] = await keyFile.read();
  expect(Buffer.from(first!.bytes).toString('hex')).toBe('ab'.repeat(32));
  const third = await keyFile.add();
  await keyFile.drop([first!.id]);
  expect(await idsIn(file)).toEqual([second!.id, third.id]);
});

it('rotates on a schedule once, however many gateways find it due', async () => {
  const peers = [await peer(), await peer(), await peer()];
  await peers[0]!.rotation.setSchedule({ vrf: 1 });
  const made = await until(async () => {
    const keys = (await Promise.all(peers.map(({ rotation }) => rotation.rotateDue()))).flat();
    return keys.length > 0 ? keys : undefined;
  });
  expect(made).toMatchObject([{ type: 'vrf' }]);

  const admin = new TestAdmin(await gateway());
  await until(async () => (await admin.get('trail')).items.some(({ actor }: any) => actor === '(schedule)'));
  expect((await admin.cli('keys', 'schedule', 'vrf', 'off', '--json')).json).toEqual({
    ok: true,
    vrf: null,
    signing: null,
  });
  expect((await admin.cli('keys', 'schedule', 'signing', '30d')).stdout).toContain(
    'signing key is replaced every 30d',
  );
});
