import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { obtainProgram } from '../src/serve/programs.js';
import { askRedis, redisIsReady } from '../src/serve/redis-probe.js';
import { REDIS } from '../src/serve/redis-program.js';
import { scratchDirectory, startChild } from './kit/child.js';
import { runCli } from './kit/cli.js';
import { startService, type ServiceOptions, type TestService } from './kit/service.js';
import { until } from './kit/until.js';

const running: TestService[] = [];
afterEach(() => Promise.all(running.splice(0).map((service) => service.kill())));

async function start(options?: ServiceOptions) {
  const service = await startService(options);
  running.push(service);
  return service;
}

const socketOf = (service: TestService) => ({ path: service.redisUrl.slice('unix:'.length) });
const ask = (service: TestService, command: string) => askRedis(socketOf(service), command);
const redisPid = async (service: TestService) =>
  Number(/process_id:(\d+)/.exec((await ask(service, 'INFO server'))!)![1]);
const modeOf = (path: string) => statSync(path).mode & 0o777;

async function expectRefusal(args: string[], message: RegExp) {
  const { status, stderr } = await runCli(['serve', ...args]);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(message)]);
  expect(status).toBe(2);
}

test('it keeps a durable Redis to itself, refuses rivals in one line, and stops with its Redis', async () => {
  const service = await start({ dataDir: join(scratchDirectory('serve'), 'new') });
  expect((await fetch(`${service.url}/health/ready`)).status).toBe(200);
  expect(modeOf(service.dataDir)).toBe(0o700);
  expect(modeOf(socketOf(service).path)).toBe(0o600);
  expect(await ask(service, 'CONFIG GET appendfsync')).toMatch(/always$/);
  expect(await ask(service, 'CONFIG GET port')).toMatch(/\n0$/);

  await expectRefusal(
    ['--port', '0', '--data-dir', service.dataDir],
    /^error: the data directory .* is in use/,
  );
  const samePort = ['--port', String(service.port), '--data-dir', scratchDirectory('serve')];
  await expectRefusal(samePort, /^error: port \d+ on 127\.0\.0\.1 is already in use/);

  const pid = await redisPid(service);
  expect(await service.stop()).toBe(0);
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test('in a long path with spaces, a write survives SIGKILL of Redis and then of the service', async () => {
  const dataDir = join(scratchDirectory('serve'), `it's a "long" path? `.repeat(8), 'é#%20');
  const first = await start({ dataDir });
  expect(await ask(first, 'SET mark 7')).toBe('+OK');
  process.kill(await redisPid(first), 'SIGKILL');
  await until(async () => first.output().includes('starting it again') && redisIsReady(socketOf(first)));
  expect(await ask(first, 'INCR mark')).toBe(':8');

  await first.kill();
  const second = await start({ dataDir });
  expect(await ask(second, 'INCR mark')).toBe(':9');

  await second.kill();
  await until(() => !existsSync(join(dataDir, 'redis/redis.sock')));
});

test('a Redis left running in the directory is stopped first, and damaged data is named', async () => {
  const first = await start();
  await first.stop();
  const { dataDir } = first;
  const cwd = join(dataDir, 'redis');
  const program = await obtainProgram(REDIS);
  const leftover = await startChild(
    program.path,
    ['--port', '0', '--unixsocket', 'redis.sock', '--appendonly', 'yes', '--save', ''],
    { cwd, env: { ...process.env, ...program.env }, orphanSignal: 'KILL' },
    (output) => /ready to accept/i.test(output),
  );
  const second = await start({ dataDir });
  expect(await leftover.ended).toBe(0);
  await second.stop();

  const log = readdirSync(join(cwd, 'appendonlydir')).find((name) => name.endsWith('.incr.aof'))!;
  writeFileSync(join(cwd, 'appendonlydir', log), 'damaged\n');
  await expectRefusal(
    ['--port', '0', '--data-dir', dataDir],
    /^error: Redis did not start .*redis-check-aof/,
  );
});

test('a file is refused as the data directory', async () => {
  const file = join(scratchDirectory('serve'), 'file');
  writeFileSync(file, '');
  await expectRefusal(['--data-dir', file], /it is not a directory/);
});
