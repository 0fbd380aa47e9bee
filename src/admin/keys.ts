import { Argument, type Command } from 'commander';
import type { AdminKey, KeySchedule, KeysPage } from '#protocol/admin';
import { run } from './api.js';
import { columns } from './columns.js';
import { parseDurationMs, showDuration } from './units.js';

export function registerKeys(admin: Command): void {
  const keys = admin.command('keys').description('list, rotate and revoke keys');
  keys
    .command('list')
    .description('list every key, newest first')
    .action(() => run(keys, (api) => api.all<KeysPage>(['keys']), describeKeys));
  keys
    .command('rotate')
    .description('replace a key now, under live play')
    .addArgument(new Argument('<type>').choices(['vrf', 'signing', 'master']))
    .action((type: string) =>
      run(
        keys,
        (api) => api.send<{ id: string }>('POST', ['keys', 'rotate'], { type }),
        ({ id }) => [
          `The ${type} key is now ${id}.`,
          ...(type === 'master'
            ? ['Back the master key file up now: backups from here on need the new key.']
            : []),
        ],
      ),
    );
  keys
    .command('revoke <id>')
    .description('revoke a stolen key, replacing it first if it is in use')
    .action((id: string) =>
      run(
        keys,
        (api) => api.send<AdminKey>('POST', ['keys', id, 'revoke']),
        (key) => [`${key.id} is revoked.`],
      ),
    );
  keys
    .command('schedule')
    .description('replace a key whenever it reaches an age')
    .addArgument(new Argument('<type>').choices(['vrf', 'signing']))
    .argument('<age>', 'such as 12h or 30d, or off', (age) =>
      age === 'off' ? 0 : parseDurationMs(age) / 1000,
    )
    .action((type: string, ageSeconds: number) =>
      run(
        keys,
        (api) => api.send<KeySchedule>('PATCH', ['keys', 'schedule'], { [type]: ageSeconds || null }),
        describeSchedule,
      ),
    );
}

function describeKeys({ items, master, schedule }: KeysPage): string[] {
  return [
    ...columns([
      ['ID', 'STATUS', 'CREATED', 'SECRET', 'PUBLIC KEY'],
      [master.id, 'current', master.createdAt, 'in file', undefined],
      ...items.map((key) => [
        key.id,
        key.status,
        key.createdAt,
        key.hasSecret ? 'held' : 'erased',
        key.publicKey,
      ]),
    ]),
    '',
    ...describeSchedule(schedule),
  ];
}

function describeSchedule(schedule: KeySchedule): string[] {
  return (['vrf', 'signing'] as const).map((type) => {
    const seconds = schedule[type];
    return `The ${type} key is replaced ${seconds === null ? 'only on request' : `every ${showDuration(seconds * 1000)}`}.`;
  });
}
