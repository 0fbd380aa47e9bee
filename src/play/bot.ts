import type { Client } from '#client/client';
import { pause } from '#client/connection';
import type { Verdict } from '#client/evidence';
import type { Table } from '#client/table';
import type { Turn } from '#client/standing';
import { analyse, suggestMove, suggestOptions } from '#games/odds';
import { RefusalError } from '#protocol/errors';
import type { TableConfig } from '#protocol/table-view';

const BUY_IN_BETS = 1_000;
const WALLET_POLL_MS = 50;

const strategies = new Map<string, unknown>();

export function strategyFor({ game, rules }: TableConfig): unknown {
  const key = JSON.stringify([game, rules]);
  if (!strategies.has(key)) strategies.set(key, analyse(game, rules).strategy);
  return strategies.get(key);
}

/** A player who bets the table's minimum and plays basic strategy. */
export class Bot {
  /** What the signed results say that it has won, less what they say it staked. */
  private winnings = 0;

  private constructor(
    private readonly client: Client,
    public table: Table,
    private readonly startingBalance: number,
    private readonly thinkMs: number,
  ) {}

  static async join(client: Client, kind: string, config: TableConfig, thinkMs: number): Promise<Bot> {
    const { balance } = await client.account();
    return new Bot(client, await client.quickJoin(kind, buyInOf(balance, config)), balance, thinkMs);
  }

  /** Stops early at a failed round, or when its chips run out. */
  async play(rounds: number, tell: (verdict: Verdict) => void): Promise<void> {
    for (let played = 0; played < rounds && (await this.keepSeat());) {
      const { config } = this.table.view;
      await this.think();
      const bet = { amount: config.minBet, options: suggestOptions(config.game, config.rules) };
      const verdict = await this.table.play(bet, (turn) => this.choose(turn)).catch(ignoreLostSeat);
      if (!verdict) continue;
      tell(verdict);
      if (verdict.status === 'failed') return;
      if (!verdict.bet) continue;
      this.winnings += verdict.bet.payout - verdict.bet.staked;
      played++;
    }
  }

  /** Leaves, and returns whether the wallet then holds what the signed results say that it should. */
  async cashOut(): Promise<boolean> {
    return (await this.standUp()) === this.startingBalance + this.winnings;
  }

  private async keepSeat(): Promise<boolean> {
    const { config, kind } = this.table.view;
    if ((this.table.seat?.stack ?? 0) >= config.minBet) return true;
    const balance = await this.standUp();
    if (balance < config.minBet) return false;
    await this.client.unwatch(this.table.id);
    this.table = await this.client.quickJoin(kind, buyInOf(balance, config));
    return true;
  }

  /** Returns the wallet's balance once the stack is back in it. */
  private async standUp(): Promise<number> {
    if (this.table.seat) await this.table.leave().catch(ignoreLostSeat);
    for (;;) {
      const { balance, tables } = await this.client.account();
      if (tables.length === 0) return balance;
      await pause(WALLET_POLL_MS);
    }
  }

  private async choose({ seat, moves, play }: Turn): Promise<string> {
    const { config } = this.table.view;
    await this.think();
    return suggestMove(config.game, strategyFor(config), play, seat, moves);
  }

  private async think(): Promise<void> {
    if (this.thinkMs > 0) await pause(this.thinkMs);
  }
}

function buyInOf(balance: number, { minBet }: TableConfig): number {
  return Math.min(balance, BUY_IN_BETS * minBet);
}

function ignoreLostSeat(error: unknown): undefined {
  if (error instanceof RefusalError && error.code === 'seat.not-seated') return undefined;
  throw error;
}
