import { setTimeout as sleep } from 'node:timers/promises';
import { assertSameLog } from '#history/log-identity';
import { refuseNewer } from '#history/migrations';
import { storedKeyring } from '#history/read-for-restore';
import { carryOver, setAside, type Carried } from '#history/restore/carry';
import { mend, type Mended } from '#history/restore/mend';
import { unrecordedBans } from '#history/restore/mend-access';
import { endOpenRounds } from '#history/restore/mend-tables';
import { beginMending } from '#history/restore/mending';
import { holds, loadRows } from '#history/row-dump';
import { readLogState } from '#history/tree';
import { storeDelivery } from '#history/write';
import { asOnlyRestorer, closeGates, isClosedFor, LEASE_MS, readAllGates } from '#store/gates';
import { deleteKeys, loadPiece } from '#store/key-dump';
import { KeyWriter } from '#store/key-writer';
import type { Link } from '#store/link';
import { Outbox } from '#store/outbox';
import {
  assertKnownFormat,
  laterKeyring,
  masterIdOf,
  readSealedKeyring,
  type SealedKeyring,
} from '#store/sealed-keyring';
import { UsageError } from '../outcome.js';
import { makeDataDirectory } from '../serve/data-directory.js';
import type { Place } from '../serve/place.js';
import { checkArchive, readParts, type Summary } from './archive.js';
import { refuseLiveGateways } from './live-gateways.js';
import { withStores, type Stores } from './stores.js';

const POLL_MS = 100;

export interface RestoreOrder {
  readonly file: string;
  readonly place: Place;
  readonly env: NodeJS.ProcessEnv;
  readonly force: boolean;
}

export interface RestoreOutcome extends Mended {
  readonly ok: true;
  readonly createdAt: string;
  /** `kept` if the database already held all that the backup does. */
  readonly history: 'loaded' | 'kept';
}

type Checked = RestoreOrder & { readonly summary: Summary; readonly sha256: string };

type Saved = Pick<Mended, 'endedRounds' | 'warnings'> & Pick<Carried, 'tables'>;

const NOTHING_SAVED: Saved = { endedRounds: 0, warnings: [], tables: [] };

/** Throws `UsageError`. Every refusal comes before the first change. */
export async function restore(order: RestoreOrder): Promise<RestoreOutcome> {
  const checked = { ...order, ...(await checkArchive(order.file)) };
  makeDataDirectory(order.place.dataDir);
  return withStores({ ...order, mayBeServing: false }, async (stores) => {
    refuseNewer(checked.summary.sqlVersion);
    assertKnownFormat(checked.summary.keyring);
    await refuseLiveGateways(stores);
    // A restore that was killed a moment ago still holds its lease.
    for (let waitedMs = 0; waitedMs <= LEASE_MS + POLL_MS; waitedMs += POLL_MS) {
      const outcome = await asOnlyRestorer(stores.link, () => restoreAlone(stores, checked));
      if (outcome) return outcome;
      await sleep(POLL_MS);
    }
    throw new UsageError('another restore is running on this Redis');
  });
}

async function restoreAlone(stores: Stores, order: Checked): Promise<RestoreOutcome> {
  const { link, database, masterKeys } = stores;
  const { file, sha256, summary } = order;
  const live = await liveKeyring(link, order);
  const [house] = summary.keyring.statements;
  const isSameHouse = live?.statements[0] === house;
  await checkHistoryAndKey(stores, summary, isSameHouse ? live : undefined);

  const history = (await holds(database.sql, summary.tips)) ? 'kept' : 'loaded';
  if (history === 'loaded') await loadRows(database, readParts(file, sha256, 'rows'));
  const saved = live && isSameHouse ? await saveLiveState(stores, live) : NOTHING_SAVED;
  if (live) {
    const bans = isSameHouse ? await unrecordedBans(link, database.sql) : [];
    await setAside(link, { house, tables: saved.tables, bans });
  }

  const own = await closeGates(link, 'loading');
  await deleteKeys(own);
  const writer = new KeyWriter(own);
  for await (const pieces of readParts(file, sha256, 'keys')) {
    for (const piece of pieces) loadPiece(writer, piece);
    await writer.flushIfFull();
  }
  await writer.flush();
  await carryOver(own, house);
  const mending = await beginMending(own, database, masterKeys);
  mending.warnings.unshift(...saved.warnings);
  const mended = await mend(mending, Date.parse(summary.createdAt));
  await setAside(link, undefined);
  return {
    ok: true,
    createdAt: summary.createdAt,
    history,
    ...mended,
    endedRounds: mended.endedRounds + saved.endedRounds,
  };
}

/** What an interrupted restore has left is not live state. */
async function liveKeyring(link: Link, { force }: Checked): Promise<SealedKeyring | undefined> {
  if ((await readAllGates(link)).every((gate) => isClosedFor('loading', gate))) return undefined;
  const live = await readSealedKeyring(link);
  if (live && !force) {
    throw new UsageError('Redis already holds a Cutcard service; add --force to replace its live state');
  }
  return live;
}

async function checkHistoryAndKey(
  stores: Stores,
  summary: Summary,
  live: SealedKeyring | undefined,
): Promise<void> {
  const { database, masterKeys } = stores;
  assertSameLog(await readLogState(database.sql), { firstKey: summary.keyring.statements[0] }, 'the backup');
  const kept = laterKeyring(summary.keyring, await storedKeyring(database.sql));
  const needed = masterIdOf(live ? laterKeyring(live, kept) : kept);
  if (!(await masterKeys.read()).some(({ id }) => id === needed)) {
    throw new UsageError(`the restore needs the master key ${needed}; put it in ${masterKeys.path}`);
  }
}

/** Ends the live rounds and moves all that is finished to SQL, where the restore will find it again. */
async function saveLiveState({ link, database, masterKeys }: Stores, live: SealedKeyring): Promise<Saved> {
  const own = await closeGates(link, 'mending');
  const [mark, state] = [await new Outbox(own).readMark(), await readLogState(database.sql)];
  if (mark && (mark.origin !== state.origin || mark.entries > state.entries)) {
    // Records that follow a gap would break their chains. The keys have no gap, and must not be forked.
    await storeDelivery(database, {
      entries: [],
      keyStatements: live.statements,
      keyring: live.text,
      mark: state,
    });
    const warning = `the log and the journal had ${mark.entries} entries, and the backup and the database end at ${state.entries}; every round and payment after that is lost`;
    return { ...NOTHING_SAVED, warnings: [warning] };
  }
  const mending = await beginMending(own, database, masterKeys);
  const { endedRounds, states, waiting, contextOf } = await endOpenRounds(mending);
  const tables = states
    .filter(({ view }) => waiting.has(view.id))
    .map((state) => ({ state, now: contextOf(state.view.id).now }));
  return { endedRounds, warnings: mending.warnings, tables };
}
