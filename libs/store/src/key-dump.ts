import { Cluster, type Redis } from 'ioredis';
import { KeyWriter } from './key-writer.js';
import { HOUSE, KEY_PREFIX, SHARDS, keysOfShard, shardOfKey } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { SetupError } from './setup-error.js';

const readKeys = loadScript('read-keys');

const PAGE_SIZE = 250;
/** Lua spreads at most 8,000 arguments. Even, so that no pair is split. */
const VALUES_PER_COMMAND = 1_000;
/** An outbox entry's id, kind and text. */
const VALUES_PER_ENTRY = 3;

const WRITE_COMMANDS = new Map(
  Object.entries({ string: 'SET', hash: 'HSET', set: 'SADD', zset: 'ZADD', list: 'RPUSH', stream: 'XADD' }),
);

/** They tell of gateways and of a database, and not of the house. */
const LEFT_OUT: readonly string[] = [HOUSE.logMark, HOUSE.gateways, HOUSE.masterReaders];

/** Part of a key's content. A list or a string is never split. */
export type KeyPiece = readonly [key: string, type: string, values: readonly string[]];

function serversOf({ redis }: Link): Redis[] {
  return redis instanceof Cluster ? redis.nodes('master') : [redis];
}

/** The names of the house's keys that match a pattern after their hash tag, in pages. A name may come twice. */
export async function* scanKeys(link: Link, pattern = '*'): AsyncGenerator<string[]> {
  const slots = await readSlots(link);
  for (const server of serversOf(link)) {
    let cursor = '0';
    do {
      const [next, keys] = await link.read(() =>
        server.scan(
          cursor,
          'MATCH',
          `${KEY_PREFIX}{*}:${pattern}`,
          'COUNT',
          pattern === '*' ? PAGE_SIZE : 10_000,
        ),
      );
      if (keys.length > 0) yield keys;
      cursor = next;
    } while (cursor !== '0');
  }
  if (slots.includes('[') || slots !== (await readSlots(link))) {
    throw new SetupError(
      'the Redis cluster is moving slots, so keys could be missed; try again once it has settled',
    );
  }
}

/** Each master's own slots, with any that it is moving in brackets. */
async function readSlots(link: Link): Promise<string> {
  if (!link.isCluster) return '';
  const answers = await link.read(() =>
    Promise.all(serversOf(link).map((server) => server.cluster('NODES'))),
  );
  return answers
    .map((nodes) => /myself.*connected(.*)/.exec(String(nodes))?.[1])
    .sort()
    .join();
}

/**
 * Every key, while play goes on. Each table is read at one moment, and the order leaves no hole: a round that
 * a table has finished is in an outbox or has moved on to SQL, and the keyring covers them both.
 */
export async function* dumpKeys(link: Link): AsyncGenerator<KeyPiece[]> {
  const outboxes = SHARDS.map((shard) => keysOfShard(shard).outbox);
  const keyring = [HOUSE.keyring, HOUSE.keyStatements];
  const apart = new Set([...LEFT_OUT, ...outboxes, ...keyring]);
  for await (const names of scanKeys(link)) {
    const wanted = names.filter((name) => !apart.has(name) && !name.includes('}:log:'));
    const logs = wanted
      .filter((name) => name.includes('}:snapshot:'))
      .map((name) => name.replace('}:snapshot:', '}:log:'));
    yield* readWhole(link, [...wanted, ...logs]);
  }
  for (const outbox of outboxes) yield* readWhole(link, [outbox]);
  yield* readWhole(link, keyring);
}

async function* readWhole(link: Link, names: readonly string[]): AsyncGenerator<KeyPiece[]> {
  for (const shards of link.shardGroups) {
    const keys = names.filter((name) => shards.includes(shardOfKey(name)));
    const unread = keys.length === 0 ? [] : [{ keys, cursor: '0' }];
    for (let asked = unread.pop(); asked; asked = unread.pop()) {
      const { keys: batch, cursor } = asked;
      const pages = await link.run<[string, string, string[]][]>(readKeys, shards[0] ?? 0, (call) => ({
        keys: batch.map((key) => call.key(key)),
        cursor,
        count: PAGE_SIZE,
      }));
      const pieces = pages.flatMap(([type, next, values], place): KeyPiece[] => {
        const key = batch[place] ?? '';
        if (next !== '0') unread.push({ keys: [key], cursor: next });
        return values.length > 0 ? [[key, type, values]] : [];
      });
      if (pieces.length > 0) yield pieces;
    }
  }
}

export async function deleteKeys(link: Link, pattern?: string): Promise<void> {
  const writer = new KeyWriter(link);
  for await (const names of scanKeys(link, pattern)) {
    for (const name of names) writer.add('UNLINK', name);
    await writer.flushIfFull();
  }
  await writer.flush();
}

export function loadPiece(writer: KeyWriter, [key, type, values]: KeyPiece): void {
  const command = WRITE_COMMANDS.get(type);
  if (!command)
    throw new SetupError(`the backup holds a Redis key of the unknown type ${JSON.stringify(type)}`);
  // A scan may have named the key twice, and only a list would show it.
  if (type === 'list') writer.add('DEL', key);
  const size = type === 'stream' ? VALUES_PER_ENTRY : VALUES_PER_COMMAND;
  for (let at = 0; at < values.length; at += size) {
    const step = values.slice(at, at + size);
    // A scan gives each member before its score.
    writer.add(command, key, ...(type === 'zset' ? step.reverse() : step));
  }
}
