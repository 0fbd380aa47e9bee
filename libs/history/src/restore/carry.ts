import type { Note } from '#protocol/statements';
import type { TableTime } from '#protocol/table-view';
import { KeyWriter } from '#store/key-writer';
import { HOUSE, keysFor } from '#store/layout';
import type { Link } from '#store/link';
import { Trail, type Action } from '#store/trail';
import type { TableState } from '#table/state';
import { writeTable } from './mend-tables.js';

/** What only the live Redis knows, and a forced restore must not lose. */
export interface Carried {
  /** The service's first key statement. */
  readonly house: Note | undefined;
  /** Those whose rounds wait for a beacon, with their clocks. */
  readonly tables: readonly { readonly state: TableState; readonly now: TableTime }[];
  readonly bans: readonly Action[];
}

/** In a key that loading a backup leaves alone, so that it outlasts a restore that is cut short. */
export async function setAside(link: Link, carried: Carried | undefined): Promise<void> {
  await link.read<unknown>((redis) =>
    carried ? redis.set(HOUSE.carried, JSON.stringify(carried)) : redis.del(HOUSE.carried),
  );
}

/** Puts what was set aside into a Redis that has just been loaded. The mending that follows acts on it. */
export async function carryOver(link: Link, house: Note | undefined): Promise<void> {
  const carried = JSON.parse(
    (await link.read((redis) => redis.get(HOUSE.carried))) ?? 'null',
  ) as Carried | null;
  if (!carried || carried.house !== house) return;
  const [writer, trail] = [new KeyWriter(link), new Trail(link, Infinity)];
  for (const { state, now } of carried.tables) {
    writeTable(writer, state, now);
    writer.add('HSET', keysFor(state.view.id).meta, 'clock', now);
  }
  await writer.flush();
  for (const ban of carried.bans) await trail.record(ban, 'ok');
}
