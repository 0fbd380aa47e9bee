import { join } from 'node:path';
import { checkLedger } from '#store/ledger-check';
import { SHARDS, keysOfShard } from '#store/layout';
import { StoreUnavailableError } from '#store/link';
import type { Script } from '#store/script';
import type { Store } from '#store/store';
import type { TableCopy } from '#store/table-copy';
import { openTable } from '../kit/backstage.js';
import { scratchDirectory } from '../kit/child.js';
import { startRedis } from '../kit/redis.js';
import { until } from '../kit/until.js';
import { audit, type Command, type Sighting } from './auditor.js';
import { Dice } from './dice.js';
import { ShakyStores } from './shaky-stores.js';
import { SimulatedPlayer, type Room } from './simulated-player.js';

const GATEWAYS = 3;
const PLAYERS = 12;
const CLOCKS = { betMs: 200, revealMs: 400, moveMs: 400, idleMs: 2_000 };

export interface Plan {
  /** Fixes every player's and every link's choices. How they interleave is left to the machine. */
  readonly seed: string;
  readonly commands: number;
  /** How long play may make no headway before the tables count as stuck. */
  readonly patienceMs?: number;
  readonly rewrite?: (script: Script) => Script;
  readonly idFor?: (id: string) => string;
}

export interface Outcome {
  readonly problems: readonly string[];
  readonly rounds: number;
  readonly faults: ReadonlyMap<string, number>;
}

/** Plays through shaky stores on a real Redis, lets everyone leave, and hands what happened to the auditor. */
export async function simulate(plan: Plan): Promise<Outcome> {
  const { seed, patienceMs = 20_000, rewrite = (script) => script, idFor = (id) => id } = plan;
  const redis = await startRedis();
  const [tables, commands, sightings, errors]: [string[], Command[], Sighting[], string[]] = [[], [], [], []];
  const look = ({ id: table, state }: TableCopy) => {
    const { round, previous } = state?.view ?? {};
    if (round) sightings.push({ ...round, table, round: round.number, moveCount: round.moves.length });
    if (previous) sightings.push({ ...previous.record, table, round: previous.number });
  };
  const stores = new ShakyStores({
    dice: new Dice(`${seed}/links`),
    rewrite,
    store: {
      redisUrl: redis.url,
      masterKeyFile: join(scratchDirectory('keys'), 'master-key'),
      maxBacklog: 1_000_000,
      beaconChains: [],
      report: (error) => error instanceof StoreUnavailableError || errors.push(`error: ${String(error)}`),
    },
    async prepare(store) {
      store.tables.on('appended', look).on('replaced', look);
      if (tables.length === 0) {
        for (const game of ['blackjack', 'blackjack', 'mines'])
          tables.push(await openTable(store, { game, seats: 4, clocks: CLOCKS }));
      }
      for (const table of tables) await store.tables.follow(table);
    },
  });

  const room: Room = {
    stores: stores.running,
    tables,
    commands,
    echoes: [],
    idFor,
    isOpen: true,
    isAbandoned: false,
  };
  try {
    for (let index = 0; index < GATEWAYS; index++) await stores.add();
    const players = [];
    for (let index = 0; index < PLAYERS; index++) {
      const { player } = await stores.running[0]!.players.createGuest('Player', 1_000_000);
      players.push(new SimulatedPlayer(player, room, new Dice(`${seed}/${index}`)));
    }
    stores.isShaking = true;
    const visits = Promise.all(players.map((player) => player.visit()));
    const holds = (ask: () => unknown) => until(ask, patienceMs).then(Boolean, () => false);
    const played = () => commands.filter(({ type }) => type !== 'sit').length;
    for (let before = 0; before < plan.commands && (await holds(() => played() > before));) before = played();

    room.isOpen = false;
    await stores.calm();
    let haveLeft = false;
    void visits.then(() => (haveLeft = true));
    await holds(() => haveLeft);
    room.isAbandoned = true;
    await visits;
    await Promise.all(room.echoes);

    const store = stores.running[0]!;
    const ids = players.map(({ player }) => player);
    const accounts = async () =>
      (await Promise.all(ids.map((id) => store.players.account(id)))).map((it) => it!);
    const isOver = await holds(async () => (await accounts()).every((it) => it.tables.length === 0));
    // A wallet is credited one step before its transfer is closed.
    await holds(() => hasNoTransfers(store));
    const records = await filed(store, 'record');
    const problems = [
      ...(isOver ? [] : ['stuck: some chips never came back from their table']),
      ...audit({
        commands,
        sightings,
        records,
        journal: await filed(store, 'transfer'),
        wallets: new Map((await accounts()).map(({ player, balance }) => [player, balance])),
      }),
      ...(await checkLedger(store.link).then(
        (ledger) => ledger.problems.map(({ message }) => `chips: ${message}`),
        (error: unknown) => [`error: ${String(error)}`],
      )),
      ...errors,
    ];
    return { problems, rounds: records.length, faults: stores.faults };
  } finally {
    room.isOpen = false;
    room.isAbandoned = true;
    await stores.close();
    await redis.stop();
  }
}

async function hasNoTransfers({ link }: Store): Promise<boolean> {
  return (await link.redis.exists(SHARDS.map((shard) => keysOfShard(shard).pending))) === 0;
}

async function filed({ link }: Store, kind: string): Promise<any[]> {
  const streams = await Promise.all(
    SHARDS.map((shard) => link.redis.xrange(keysOfShard(shard).outbox, '-', '+')),
  );
  return streams.flat().flatMap(([, [field, text]]) => (field === kind ? [JSON.parse(text!)] : []));
}
