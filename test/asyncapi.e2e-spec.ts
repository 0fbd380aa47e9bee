import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { DEFAULT_CLOCKS } from '#table/config';
import { askRedis } from '../src/serve/redis-probe.js';
import { TestAdmin } from './kit/admin.js';
import { startService, type TestService } from './kit/service.js';
import { createTable, deal, dealUntilTurn, finish, PlainClient } from './kit/socket.js';
import { until } from './kit/until.js';

const document = parse(readFileSync('docs/asyncapi.yaml', 'utf8'), { maxAliasCount: -1 });
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, 'api');
const namesIn = (channel: string) => Object.keys(document.channels[channel].messages).sort();

function problemsOf(messageRef: string, value: unknown) {
  const validate = ajv.getSchema(`api${messageRef}/payload`)!;
  return validate(value) ? [] : [{ messageRef, value, errors: validate.errors }];
}

let service: TestService;
beforeAll(async () => {
  service = await startService();
});
afterAll(async () => {
  PlainClient.closeAll();
  await service.stop();
});

test('the document is valid AsyncAPI 3.0', () => {
  const schema = createRequire(import.meta.url)('@asyncapi/specs/schemas/3.0.0-without-$id.json');
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  expect(validate(document) || validate.errors).toBe(true);
});

test('every real message fits the document, and the document has none that is not real', async () => {
  const problems: unknown[] = [];
  const commands = new Set<string>();
  const clients: PlainClient[] = [];
  const checked = (client: PlainClient) => {
    const send = client.send.bind(client);
    client.send = async (name, message = {}) => {
      const reply = await send(name, message);
      const { messages, reply: replies } = document.operations[name];
      commands.add(name);
      problems.push(...problemsOf(messages[0].$ref, JSON.parse(JSON.stringify(message))));
      problems.push(...problemsOf(replies.messages[reply.ok ? 0 : 1].$ref, reply));
      return reply;
    };
    clients.push(client);
    return client;
  };
  const admin = new TestAdmin(service);
  const table = await createTable(service, { scheme: 'vrf' });
  const watcher = checked(new PlainClient(service.url));
  const [a, b] = [
    checked(await PlainClient.signedIn(service.url)),
    checked(await PlainClient.signedIn(service.url)),
  ];
  for (const name of ['lobby', 'keys', 'me']) await watcher.send(name);
  await watcher.send('watch', { table });
  await a.send('sit', { id: 'a', table, buyIn: 50_000, seat: 3 });
  await b.send('quickJoin', { id: 'a', table, buyIn: 50_000 });
  await finish([a, b], await deal([a, b]));

  await admin.patch(`tables/${table}`, { game: 'mines', rules: {} });
  await until(() => [a, b].every(({ view }) => view.config.game === 'mines'));
  await dealUntilTurn([a, b]);
  await b.send('leave', { id: 'b', table });
  await watcher.send('watch', { table });
  await admin.post(
    `keys/${(await admin.get('keys')).items.find(({ type }: any) => type === 'vrf').id}/revoke`,
  );

  await admin.patch(`tables/${table}`, { clocks: { ...DEFAULT_CLOCKS, revealMs: 200 } });
  await until(() => a.view.config.clocks.revealMs === 200);
  await a.send('bet', a.betMessage());
  await until(() => !a.seat);
  await admin.post(`tables/${table}/close`);
  await a.send('me');
  watcher.socket.emit('watch', { table });
  await until(() =>
    ['reply', 'lobby', 'keys'].every((name) => watcher.received.some(([got]) => got === name)),
  );
  await askRedis({ path: service.redisUrl.slice('unix:'.length) }, 'CLIENT PAUSE 8000');
  await until(() => watcher.received.some(([name]) => name === 'unavailable'));
  await watcher.send('leaveLobby');
  await watcher.send('unwatch', { table });

  const received = clients.flatMap((client) => client.received);
  for (const [name, message] of received)
    problems.push(...problemsOf(`#/channels/news/messages/${name}`, message));
  expect(problems).toEqual([]);
  const eventTypes = received.flatMap(([, { events = [] }]) => events.map(({ type }: any) => type));
  const documented = document.components.schemas.Event.oneOf.map(
    ({ properties }: any) => properties.type.const,
  );
  expect(new Set(eventTypes)).toEqual(new Set(documented));
  expect([...commands].sort()).toEqual(namesIn('commands'));
  expect([...new Set(received.map(([name]) => name))].sort()).toEqual(namesIn('news'));
});
