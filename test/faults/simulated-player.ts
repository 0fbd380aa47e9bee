import { setTimeout as sleep } from 'node:timers/promises';
import { sha256Hex } from '#primitives';
import { refuse, type Reply } from '#protocol/errors';
import type { TableView } from '#protocol/table-view';
import type { Store } from '#store/store';
import type { Request } from '#store/table-queue';
import { gameNamed, liveBetAt, seatOf } from '#table/view';
import type { Command } from './auditor.js';
import type { Dice } from './dice.js';

const POLL_MS = 8;
const DOZE_MS = 600;
const MAX_ECHO_DELAY_MS = 1_000;

export interface Room {
  readonly stores: readonly Store[];
  readonly tables: readonly string[];
  readonly commands: Command[];
  /** Repeats that are still on their way. */
  readonly echoes: Promise<unknown>[];
  /** The id that a command goes out with, each time that it is sent. */
  readonly idFor: (id: string) => string;
  isOpen: boolean;
  isAbandoned: boolean;
}

/** Plays at random through any gateway's store, and sends each command until it has an answer. */
export class SimulatedPlayer {
  private count = 0;
  private seed = '';

  constructor(
    readonly player: string,
    private readonly room: Room,
    private readonly dice: Dice,
  ) {}

  async visit(): Promise<void> {
    const { room, dice } = this;
    while (room.isOpen) {
      const table = dice.pick(room.tables);
      if ((await this.command('sit', { table, buyIn: 1_000 + 10 * dice.below(500) })).ok)
        await this.stay(table);
      await sleep(POLL_MS);
    }
  }

  private async stay(table: string): Promise<void> {
    while (!this.room.isAbandoned) {
      const view = await this.store.tables.read(table).then(
        ({ state }) => state.view,
        () => undefined,
      );
      if (view && !seatOf(view, this.player)) return;
      if (view) await this.step(view);
      await sleep(this.dice.below(300) === 0 ? DOZE_MS : POLL_MS);
    }
  }

  private async step(view: TableView): Promise<unknown> {
    const { dice } = this;
    const { id: table, round, config } = view;
    const seat = seatOf(view, this.player)!;
    const bet = liveBetAt(round, seat.seat);
    if (!round) return;
    if (!bet && (!this.room.isOpen || seat.stack < 500 || (round.phase === 'betting' && dice.chance(15)))) {
      return this.command('leave', { table });
    }
    const where = { table, round: round.number };
    if (!bet && round.phase === 'betting') {
      this.seed = `${this.player}-${this.count}`;
      return this.command('bet', {
        ...where,
        commitment: round.commitmentHash,
        amount: 100 + 10 * dice.below(10),
        seedHash: sha256Hex(this.seed),
        options: config.game === 'mines' ? { mines: 1 + dice.below(5) } : {},
      });
    }
    if (bet && bet.seed === undefined && round.phase === 'revealing') {
      return this.command('reveal', { ...where, seed: this.seed });
    }
    if (typeof bet?.moveDeadline !== 'number') return;
    const moves = gameNamed(config.game).legalMoves(round.play, seat.seat);
    const move = moves.includes('cashout') && dice.chance(40) ? 'cashout' : dice.pick(moves);
    return this.command('act', { ...where, move });
  }

  private get store(): Store {
    return this.dice.pick(this.room.stores);
  }

  private async command(type: string, fields: object): Promise<Reply> {
    const { room, dice } = this;
    const command: Command = { player: this.player, type, sent: { id: `c${++this.count}`, ...fields } };
    room.commands.push(command);
    // A refusal is not remembered, so only a command that names its round may race with itself.
    const race = 'round' in fields && dice.chance(10) ? this.send(command) : undefined;
    let reply: Reply & { event?: number } = await this.send(command);
    await race;
    while (!reply.ok && reply.code.startsWith('service.') && !room.isAbandoned) {
      await sleep(POLL_MS);
      reply = await this.send(command);
    }
    if (reply.ok && (type === 'sit' || reply.event !== undefined) && dice.chance(20)) {
      room.echoes.push(sleep(dice.below(MAX_ECHO_DELAY_MS)).then(() => this.send(command)));
    }
    return (command.reply = reply);
  }

  private send({ type, player, sent }: Command): Promise<Reply> {
    const { store } = this;
    const { table, buyIn: amount } = sent;
    const id = this.room.idFor(sent.id);
    if (type !== 'sit') return store.tables.submit(table, { type, player, sent: { ...sent, id } } as Request);
    return store.transfers
      .buyIn({ player, name: 'Player', commandId: id, asked: table, table, amount })
      .catch(() => refuse('service.unavailable'));
  }
}
