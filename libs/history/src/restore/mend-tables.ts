import type { RoundRecord } from '#protocol/statements';
import type { TableTime } from '#protocol/table-view';
import { createEntry, decodeEntry, encodeEntry } from '#store/entry';
import { readAllGates } from '#store/gates';
import { inBatches } from '#store/in-batches';
import { scanKeys } from '#store/key-dump';
import type { KeyWriter } from '#store/key-writer';
import { SHARDS, keysFor, keysOfShard } from '#store/layout';
import { randomHex } from '#store/random';
import { summarise } from '#store/summaries';
import { replayLog } from '#store/table-copy';
import type { Draft, TableContext } from '#table/draft';
import { adopt, endRound, followsOn, keepStakes, tableFromRecord } from '#table/restore';
import { nextDeadline, type TableState } from '#table/state';
import { adminChanges, tableTotals } from '../read-for-restore.js';
import { lastRounds } from '../read-rounds.js';
import type { Mending } from './mending.js';

const NO_TOTALS = { rounds: 0, withheldRounds: 0, house: 0 };

/** The tables as Redis has them, and what is left of their open rounds. */
export interface EndedTables {
  readonly states: readonly TableState[];
  /** By table: a round that waits for its beacon. */
  readonly waiting: ReadonlyMap<string, TableState>;
  readonly contextOf: (table: string) => TableContext;
  readonly endedRounds: number;
}

/** Ends every open round that SQL lacks, and moves its record there. The tables themselves stay as they are. */
export async function endOpenRounds(mending: Mending): Promise<EndedTables> {
  const { writer, warnings } = mending;
  const [states, last, contextOf] = [
    await readTables(mending),
    await lastRecords(mending),
    await readContexts(mending),
  ];
  const waiting = new Map<string, TableState>();
  let endedRounds = 0;
  for (const state of states.filter(({ view }) => followsOn(view, last.get(view.id)))) {
    const { id, round } = state.view;
    let draft: Draft;
    try {
      draft = endRound(state, contextOf(id), mending.prove);
      // A round that goes on needs its secrets later.
      for (const key of Object.values<string>({ ...draft.custody.keys })) mending.keyring.keys.secret(key);
    } catch (error) {
      warnings.push(`round ${round?.number ?? 0} of table ${id} is void: ${(error as Error).message}`);
      continue;
    }
    const [record] = draft.records;
    if (record) writer.add('XADD', keysFor(id).outbox, '*', 'record', JSON.stringify(record));
    else waiting.set(id, draft.state);
    endedRounds += Number(record !== undefined);
    await writer.flushIfFull();
  }
  await mending.drain();
  return { states, waiting, contextOf, endedRounds };
}

/** Writes every table anew, to go on from SQL's last record. `epoch` is past every count that a gateway has seen. */
export async function adoptRecords(
  mending: Mending,
  ended: EndedTables,
  epoch: number,
): Promise<TableState[]> {
  const { writer, warnings, sql } = mending;
  const { states, waiting, contextOf } = ended;
  const [last, totals] = [await lastRecords(mending), await tableTotals(sql)];
  const known = new Set(states.map(({ view }) => view.id));
  const originals = new Set(states.filter(({ view }) => view.kind === view.id).map(({ view }) => view.id));
  for await (const { action, target } of adminChanges(sql)) {
    if (action === 'tables.create' && target !== undefined) originals.add(target);
  }
  const unknown = [...last]
    .filter(([id]) => !known.has(id))
    .map(([, record]) => tableFromRecord(record, originals));
  for (const { view } of unknown.filter((state) => state.view.kind === state.view.id)) {
    warnings.push(
      `table ${view.id} was rebuilt from its last record, and is closed until an admin resumes it`,
    );
  }

  for (const { meta, deadlines, summaries, summaryChanges } of SHARDS.map(keysOfShard)) {
    for (const key of [deadlines, summaries, summaryChanges]) writer.add('UNLINK', key);
    writer.add('HSET', meta, 'summaries', epoch);
  }
  const adopted: TableState[] = [];
  for (const before of [...states, ...unknown]) {
    const { id } = before.view;
    const past = { last: last.get(id), totals: totals.get(id) ?? NO_TOTALS };
    const [kept, context] = [waiting.get(id), contextOf(id)];
    const state = kept ? keepStakes(kept, before.view, past.totals) : adopt(before, past, context);
    const [keys, deadline] = [keysFor(id), nextDeadline(state)];
    writeTable(writer, state, context.now);
    writer.add('HSET', keys.summaries, id, JSON.stringify(summarise(state)));
    writer.add('ZADD', keys.summaryChanges, epoch, id);
    if (deadline !== null) writer.add('ZADD', keys.deadlines, deadline, id);
    adopted.push(state);
    await writer.flushIfFull();
  }
  await writer.flush();
  return adopted;
}

export function writeTable(writer: KeyWriter, state: TableState, now: TableTime): void {
  const { id } = state.view;
  const keys = keysFor(id);
  writer.add('SET', keys.snapshot(id), JSON.stringify(state));
  writer.add('DEL', keys.log(id));
  writer.add(
    'RPUSH',
    keys.log(id),
    encodeEntry(createEntry(`${state.eventCount}-${randomHex(6)}`, now, { events: [] })),
  );
}

async function lastRecords({ sql }: Mending): Promise<Map<string, RoundRecord>> {
  return new Map((await lastRounds(sql)).map(({ table, record }) => [table, record]));
}

async function readTables({ link }: Mending): Promise<TableState[]> {
  const ids = new Set<string>();
  for await (const names of scanKeys(link, 'snapshot:*')) {
    for (const name of names) ids.add(name.slice(name.lastIndexOf(':') + 1));
  }
  const states = await inBatches([...ids], async (id) => {
    const keys = keysFor(id);
    const [snapshot, log] = await link.read((redis) =>
      Promise.all([redis.get(keys.snapshot(id)), redis.lrange(keys.log(id), 0, -1)]),
    );
    return replayLog(snapshot, log.map(decodeEntry)).state ?? [];
  });
  return states.flat();
}

async function readContexts({ link, keyring }: Mending): Promise<EndedTables['contextOf']> {
  const gates = await readAllGates(link);
  const clocks = await link.read((redis) =>
    Promise.all(SHARDS.map((shard) => redis.hget(keysOfShard(shard).meta, 'clock'))),
  );
  return (table) => {
    const { shard } = keysFor(table);
    return {
      now: Number(clocks[shard]),
      unixMs: Date.now(),
      process: gates[shard]?.process ?? '',
      backlogFull: false,
      keys: keyring.keys,
      randomHex,
      beaconChain(): never {
        throw new Error('A restore locks no round');
      },
    };
  };
}
