import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { TestAdmin } from './admin.js';
import { scratchDirectory } from './child.js';
import { runCli, type CliResult } from './cli.js';
import { startService, type TestService } from './service.js';
import { PlainClient } from './socket.js';

const started: { stop(): unknown }[] = [];

export function stopLater<Thing extends { stop(): unknown }>(thing: Thing): Thing {
  started.push(thing);
  return thing;
}

export async function stopAll(): Promise<void> {
  PlainClient.closeAll();
  for (const thing of started.splice(0).reverse()) await thing.stop();
}

/** A data directory and its settings, through any number of starts, backups and restores. */
export class Premises {
  service!: TestService;
  admin!: TestAdmin;

  constructor(
    readonly env: NodeJS.ProcessEnv = {},
    readonly dataDir = scratchDirectory('data'),
    private readonly token?: string,
  ) {}

  async start(): Promise<this> {
    const env = { CUTCARD_DRAIN_MS: '0', ...this.env };
    this.service = stopLater(await startService({ dataDir: this.dataDir, env }));
    this.admin = new TestAdmin(this.service, this.token);
    return this;
  }

  /** Waits until SQL has all that is finished, then ends the service as a disaster would. */
  async crash(): Promise<void> {
    await this.admin.get('trail');
    PlainClient.closeAll();
    await this.service.kill();
  }

  run(...args: string[]): Promise<CliResult> {
    return runCli([...args, '--data-dir', this.dataDir, '--json'], { env: this.env });
  }

  async backUp(): Promise<string> {
    const file = join(scratchDirectory('backup'), 'house.backup');
    expect(await this.run('backup', file)).toMatchObject({ status: 0, stderr: '' });
    return file;
  }

  async restore(file: string, ...flags: string[]): Promise<any> {
    const result = await this.run('restore', file, ...flags);
    expect(result).toMatchObject({ status: 0, stderr: '' });
    return result.json;
  }

  /** A new directory that holds only the master key. */
  elsewhere(env = this.env): Premises {
    const next = new Premises(env, undefined, this.admin.token);
    cpSync(join(this.dataDir, 'master-key'), join(next.dataDir, 'master-key'));
    return next;
  }

  async record(table: string, round: number): Promise<any> {
    const record = (await this.admin.send('GET', `/api/tables/${table}/rounds/${round}`)).body;
    return Object.fromEntries(
      Object.entries<string>(record).map(([name, note]) => [name, statementOf(note)]),
    );
  }

  async balance(player: string): Promise<number> {
    return (await this.admin.get(`players/${player}`)).balance;
  }

  /** The ledger balances, the log passes its audit with so many restore notices, and nothing was signed twice. */
  async expectSound(restores: number): Promise<void> {
    expect(await this.admin.get('ledger/check')).toMatchObject({ ok: true, problems: [] });
    const audit = await runCli(['audit', this.service.url, '--json']);
    expect(audit.json).toMatchObject({ ok: true, problems: [], restores });
    expect(this.service.output()).not.toContain('set aside');
  }
}

export const statementOf = (note: string): any => JSON.parse(note.split('\n')[0]!);

/** Copies an idle Redis's files. The returned function puts them back, or into another Redis, once that has ended. */
export function copyRedisFolder(directory: string): (into?: string) => void {
  const copy = scratchDirectory('old-redis');
  cpSync(join(directory, 'appendonlydir'), copy, { recursive: true });
  return (into = directory) => {
    const files = join(into, 'appendonlydir');
    rmSync(files, { recursive: true });
    mkdirSync(files);
    cpSync(copy, files, { recursive: true });
  };
}
