import { pulse } from './pulse.js';
import * as books from './read-books.js';
import * as log from './read-log.js';
import * as rounds from './read-rounds.js';
import type { Database } from './schema.js';
import { storeDelivery } from './write.js';

const QUERIES = { ...books, ...log, ...rounds, pulse };

type Operations = typeof QUERIES & { storeDelivery: typeof storeDelivery };

export type Operation = keyof Operations;
export type ArgumentsOf<Name extends Operation> =
  Parameters<Operations[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends Operation> = Awaited<ReturnType<Operations[Name]>>;

/** Asks the database for something by name, wherever the database is. */
export type Ask = <Name extends Operation>(name: Name, ...args: ArgumentsOf<Name>) => Promise<ResultOf<Name>>;

/** Does the work in the caller's own thread. */
export function askDirectly(database: Database): Ask {
  return ((name: Operation, ...args: unknown[]) =>
    name === 'storeDelivery'
      ? (Reflect.apply(storeDelivery, undefined, [database, ...args]) as unknown)
      : (Reflect.apply(QUERIES[name], undefined, [database.sql, ...args]) as unknown)) as Ask;
}
