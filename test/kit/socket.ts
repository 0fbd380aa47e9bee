import { randomUUID } from 'node:crypto';
import { io, type ManagerOptions, type Socket, type SocketOptions } from 'socket.io-client';
import { signInAsGuest } from '#client/guest';
import { sha256Hex } from '#primitives';
import type { TableConfig, TableView } from '#protocol/table-view';
import { applyEvent, gameNamed, seatOf } from '#table/view';
import { openBackstage } from './backstage.js';
import type { TestService } from './service.js';
import { tableConfig } from './table.js';
import { until } from './until.js';

export async function createTable(service: TestService, changes: Partial<TableConfig> = {}): Promise<string> {
  const id = randomUUID().slice(0, 8);
  const store = await openBackstage(service);
  const reply = await store.tables.submit(id, { type: 'create', kind: id, config: tableConfig(changes) });
  await store.close();
  if (!reply.ok) throw new Error(reply.message);
  return id;
}

/** A stock socket.io-client, with default options unless told otherwise, that follows one table. */
export class PlainClient {
  static readonly open: Socket[] = [];
  readonly socket: Socket;
  readonly received: [string, any][] = [];
  view!: TableView;
  version = '';
  seed = '';

  constructor(
    url: string,
    readonly guest?: { player: string; token: string },
    options: Partial<ManagerOptions & SocketOptions> = {},
  ) {
    this.socket = io(url, { forceNew: true, auth: { token: guest?.token }, ...options });
    PlainClient.open.push(this.socket);
    this.socket.onAny((name: string, message: any) => {
      this.received.push([name, message]);
      if (name === 'snapshot') this.view = message.view;
      if (name === 'events') this.view = message.events.reduce(applyEvent, this.view);
      this.version = message.version ?? this.version;
    });
  }

  static async signedIn(url: string, options?: Partial<ManagerOptions>): Promise<PlainClient> {
    return new PlainClient(url, await signInAsGuest(url), options);
  }

  static async seated(url: string, table: string, options?: Partial<ManagerOptions>): Promise<PlainClient> {
    const client = await PlainClient.signedIn(url, options);
    const reply = await client.send('sit', { id: 'sit', table, buyIn: 100_000 });
    if (!reply.ok) throw new Error(reply.message);
    return client;
  }

  static closeAll(): void {
    for (const socket of PlainClient.open.splice(0)) socket.close();
  }

  get seat() {
    return seatOf(this.view, this.guest!.player);
  }

  get legalMoves(): string[] {
    const play = this.view.round?.play;
    return play ? gameNamed(this.view.config.game).legalMoves(play, this.seat!.seat) : [];
  }

  send(name: string, message?: unknown): Promise<any> {
    return this.socket.emitWithAck(name, message);
  }

  /** A message about the current round, with a new id. */
  message(fields: object) {
    return { id: randomUUID(), table: this.view.id, round: this.view.round!.number, ...fields };
  }

  betMessage(fields: object = {}) {
    this.seed = randomUUID();
    const commitment = this.view.round!.commitmentHash;
    const options = this.view.config.game === 'mines' ? { mines: 1 } : undefined;
    return this.message({ commitment, amount: 100, seedHash: sha256Hex(this.seed), options, ...fields });
  }

  act(move: string): Promise<any> {
    return this.send('act', this.message({ move }));
  }
}

/** Takes a round as far as the deal, which may be its end. Returns its number. */
export async function deal(players: PlainClient[], fields: object = {}): Promise<number> {
  const round = Math.max(...players.map(({ view }) => view.round!.number));
  await Promise.all(
    players.map(async (player) => {
      await until(() => player.view.round!.number === round);
      await player.send('bet', player.betMessage(fields));
      await until(() => player.view.round!.lock);
      await player.send('reveal', player.message({ seed: player.seed }));
      await until(() => player.view.round!.play ?? player.view.round!.number > round);
    }),
  );
  return round;
}

/** Ends a round with the cheapest moves. */
export async function finish(players: PlainClient[], round: number): Promise<void> {
  await Promise.all(
    players.map(async (player) => {
      const isOver = () => player.view.round!.number > round;
      while ((await until(() => isOver() || player.legalMoves.length > 0)) && !isOver()) {
        const moves = player.legalMoves;
        await player.act(['decline', 'stand', 'cashout'].find((move) => moves.includes(move)) ?? moves[0]!);
      }
    }),
  );
}

/** Deals until a round stops for the first player's move. */
export async function dealUntilTurn(players: PlainClient[]): Promise<number> {
  for (;;) {
    const round = await deal(players);
    if (players[0]!.legalMoves.some((move) => move === 'hit' || move === 'pick:0')) return round;
    await finish(players, round);
  }
}
