import { QUICKNET, type BeaconChain } from '#dealer/beacon';
import { MAX_TABLES_PER_CONNECTION, type Account, type LobbyCommand } from '#protocol/commands';
import type { LobbyPage } from '#protocol/events';
import type { KeyChain } from '#protocol/key-chain';
import { Connection, type ConnectionState, type TokenSource } from './connection.js';
import { Emitter } from './emitter.js';
import { ConnectionError } from './errors.js';
import type { Judge } from './evidence.js';
import { signInAsGuest } from './guest.js';
import { backedByMemory, type ClientStorage } from './storage.js';
import type { Session } from './session.js';
import { newCommandId } from './stake.js';
import { Table } from './table.js';
import { TrustedKeys } from './trusted-keys.js';

export interface ClientOptions {
  /** Signs in as a new guest with this name. With neither this nor `token`, the client can only watch. */
  readonly guest?: string;
  readonly token?: TokenSource;
  /** Any signing key that the service has had, in hex. Without it, the first key seen is trusted. */
  readonly signingKey?: string;
  /** Keeps the pinned key and the open round's seed across reloads, and shares them between tabs. */
  readonly storage?: ClientStorage;
  /** The drand chains to trust. By default quicknet alone. */
  readonly beaconChains?: readonly BeaconChain[];
  /** Replaces the built-in judge, for instance with one in a worker. */
  readonly judge?: Judge;
  /** Which rounds get a verdict. By default all that the client sees. */
  readonly verify?: 'all' | 'own';
}

interface ClientEvents {
  state: ConnectionState;
  lobby: LobbyPage;
  /** A key was rotated or revoked. */
  keys: KeyChain;
}

/** The storage item that holds the pinned key of the service at this origin. */
export function pinItem(origin: string): string {
  return `cutcard:${origin}:signing-key`;
}

/** Throws `ConnectionError`, `RefusalError` for a bad token, or `FairnessError` for keys that break the pin. */
export async function connect(address: string, options: ClientOptions = {}): Promise<Client> {
  const url = new URL(address).origin;
  const { guest, storage, beaconChains = [QUICKNET] } = options;
  const token = options.token ?? (guest === undefined ? undefined : (await signInAsGuest(url, guest)).token);
  const judge = options.judge ?? (await import('./judge.js')).createJudge();
  const connection = new Connection(url, token);
  try {
    const keys = new TrustedKeys(
      connection,
      options.signingKey ?? storage?.getItem(pinItem(url)) ?? undefined,
    );
    keys.on('grown', ({ signingKey }) => {
      backedByMemory(storage).setItem(pinItem(url), signingKey);
    });
    const [account] = await Promise.all([
      token === undefined ? undefined : connection.request('me', {}),
      keys.refresh(),
    ]);
    const judgesOwnRoundsOnly = options.verify === 'own';
    const session = {
      url,
      connection,
      keys,
      player: account?.player,
      storage,
      judge,
      judgesOwnRoundsOnly,
      beaconChains,
    };
    return new Client(session, typeof token === 'string' ? token : undefined);
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** A connection to a Cutcard service. It reconnects and resumes by itself until it is closed. */
export class Client extends Emitter<ClientEvents> {
  private readonly tables = new Map<string, Table>();
  private readonly connection: Connection;
  /** Tables that were asked for and have not come yet. A quick join can bring any one. */
  private readonly expected = new Set<string>();
  private quickJoins = 0;
  private lobbyAsked: LobbyCommand | undefined;

  constructor(
    private readonly session: Session,
    /** For a guest, the only way back to the same chips and seats. */
    readonly token: string | undefined,
  ) {
    super();
    const { connection } = session;
    this.connection = connection;
    connection.take('events', (message) => this.tables.get(message.table)?.feed.takeEvents(message));
    connection.take('snapshot', (message) => {
      const table = this.tables.get(message.table);
      if (table) table.feed.takeSnapshot(message);
      else if (
        this.expected.delete(message.table) ||
        (this.quickJoins > 0 && this.tables.size < MAX_TABLES_PER_CONNECTION)
      ) {
        this.tables.set(message.table, new Table(session, message, this.quickJoins > 0));
      }
    });
    connection.take('lobby', (page) => {
      this.emit('lobby', page);
    });
    connection.take('keys', () => {
      this.followKeys();
    });
    session.keys.on('grown', (keys) => {
      this.emit('keys', keys);
    });
    connection.on('state', (state) => {
      if (state === 'connected') this.resume();
      if (state === 'closed') for (const table of this.tables.values()) table.end(connection.error);
      this.emit('state', state);
    });
  }

  get player(): string | undefined {
    return this.session.player;
  }

  get state(): ConnectionState {
    return this.connection.state;
  }

  /** Why the client is closed, if it is. */
  get error(): Error | undefined {
    return this.state === 'closed' ? this.connection.error : undefined;
  }

  get keys(): KeyChain {
    return this.session.keys.chain;
  }

  account(): Promise<Account> {
    return this.connection.request('me', {});
  }

  /** Returns a page of the lobby, and keeps it live through `lobby` events. */
  lobby(asked: LobbyCommand = {}): Promise<LobbyPage> {
    this.lobbyAsked = asked;
    return this.connection.request('lobby', asked);
  }

  async leaveLobby(): Promise<void> {
    this.lobbyAsked = undefined;
    await this.connection.request('leaveLobby', {});
  }

  /** Follows a table. A player who has a seat there is back in it, hand and all. */
  async watch(id: string): Promise<Table> {
    if (!this.tables.has(id)) {
      this.expected.add(id);
      await this.connection.request('watch', { table: id }).finally(() => this.expected.delete(id));
    }
    const table = this.tables.get(id);
    await table?.feed.resuming;
    if (this.error) throw this.error;
    if (!table) throw new ConnectionError(`the service sent no snapshot of table ${id}`);
    setTimeout(table.handOver);
    return table;
  }

  /** Stops following a table. A seat there is kept until it is idle. */
  async unwatch(id: string): Promise<void> {
    const table = this.tables.get(id);
    table?.end(new ConnectionError(`table ${id} is no longer followed`));
    this.tables.delete(id);
    await this.connection.request('unwatch', { table: id });
  }

  /** Sits at the table or, if it is full, at another of its kind. */
  async quickJoin(id: string, buyIn: number): Promise<Table> {
    this.quickJoins++;
    try {
      const seated = await this.connection.request('quickJoin', { id: newCommandId(), table: id, buyIn });
      return await this.watch(seated.table);
    } finally {
      this.quickJoins--;
    }
  }

  close(): void {
    this.connection.close();
  }

  private resume(): void {
    for (const table of this.tables.values()) table.feed.resume();
    this.followKeys();
    if (!this.lobbyAsked) return;
    this.lobby(this.lobbyAsked).then(
      (page) => {
        this.emit('lobby', page);
      },
      () => undefined,
    );
  }

  private followKeys(): void {
    // A broken chain closes the connection, and any other failure is made good before the next bet.
    this.session.keys.refresh().catch(() => undefined);
  }
}
