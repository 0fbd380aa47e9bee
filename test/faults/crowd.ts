import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type Client } from '#client/client';
import type { Connection } from '#client/connection';
import type { Verdict } from '#client/evidence';
import { createJudge } from '#client/judge';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import type { TableConfig } from '#protocol/table-view';
import { Bot, strategyFor } from '../../src/play/bot.js';
import { PATIENCE_MS } from '../kit/replicas.js';
import { until } from '../kit/until.js';
import type { Command } from './auditor.js';
import { Dice } from './dice.js';

const KINDS = ['blackjack', 'blackjack-vrf', 'mines'];
const JOINING_AT_ONCE = 25;
const MAX_ROUNDS_AT_A_SEAT = 12;

/** Bots with real clients. They change seats now and then, and all that they send and hear back is noted. */
export class Crowd {
  readonly clients: Client[] = [];
  readonly commands: Command[] = [];
  readonly verdicts: Verdict[] = [];
  readonly problems: string[] = [];
  /** Clients that have lost their connection, and do not yet have their table back. */
  readonly away = new Set<Client>();
  private readonly backAtMs = new Map<Client, number>();
  private readonly playing = new Map<Client, Promise<void>>();
  private readonly configs = new Map<string, TableConfig>();
  private isLeaving = false;

  constructor(
    private readonly url: string,
    private readonly thinkMs: number,
  ) {}

  async gather(count: number): Promise<void> {
    const judge = createJudge(await loadFastestVrf());
    const scout = await connect(this.url, { judge });
    for (const kind of KINDS) this.configs.set(kind, (await scout.watch(kind)).view.config);
    scout.close();
    for (const config of this.configs.values()) strategyFor(config);
    while (this.clients.length < count) {
      const length = Math.min(JOINING_AT_ONCE, count - this.clients.length);
      const joining = Array.from({ length }, () => connect(this.url, { guest: 'Bot', judge, verify: 'own' }));
      this.clients.push(...(await Promise.all(joining)));
    }
    for (const [index, client] of this.clients.entries()) {
      this.listen(client);
      const played = this.play(client, index).catch((error: unknown) => {
        this.problems.push(`bot ${client.player} gave up: ${String(error)}`);
      });
      this.playing.set(
        client,
        played.finally(() => this.playing.delete(client)),
      );
    }
  }

  /** Waits until as many more hands have been played as this share of the bots. */
  async playsOn(share: number): Promise<void> {
    const wanted = this.verdicts.length + share * this.clients.length;
    await until(() => this.verdicts.length >= wanted, PATIENCE_MS);
  }

  async isBack(): Promise<void> {
    await until(() => this.away.size === 0, PATIENCE_MS).catch(() => {
      for (const { player, state } of this.away)
        this.problems.push(`stuck: ${player} is ${state} without its table`);
      this.away.clear();
    });
  }

  /** For each client that the fault cut off: the time from its start until the client had its table back. */
  async timeReturns(fault: () => Promise<unknown>): Promise<number[]> {
    await this.isBack();
    this.backAtMs.clear();
    const startedMs = performance.now();
    await fault();
    await sleep(100);
    await this.isBack();
    return [...this.backAtMs.values()].map((atMs) => Math.round(atMs - startedMs));
  }

  /** Each bot finishes its round and cashes out. One that cannot is stuck. */
  async leave(): Promise<void> {
    this.isLeaving = true;
    await until(() => this.playing.size === 0, PATIENCE_MS).catch(() => {
      for (const { player } of this.playing.keys()) {
        const last = this.commands.findLast((command) => command.player === player);
        this.problems.push(`stuck: after ${JSON.stringify(last)}`);
      }
    });
  }

  close(): void {
    for (const client of this.clients) client.close();
  }

  private async play(client: Client, index: number): Promise<void> {
    const dice = new Dice(`bot ${index}`);
    const kind = KINDS[index % KINDS.length]!;
    const staysOn = () => !this.isLeaving;
    await sleep(dice.below(this.thinkMs + 1));
    while (staysOn()) {
      const thinkMs = this.thinkMs / 2 + dice.below(this.thinkMs + 1);
      const bot = await Bot.join(client, kind, this.configs.get(kind)!, thinkMs);
      for (let left = 1 + dice.below(MAX_ROUNDS_AT_A_SEAT); left > 0 && staysOn(); left--) {
        await bot.play(1, (verdict) => this.verdicts.push(verdict));
      }
      if (!(await bot.cashOut()))
        this.problems.push(`chips: the wallet of ${client.player} is not as signed`);
      await client.unwatch(bot.table.id);
    }
  }

  private listen(client: Client): void {
    const { connection, tables } = client as unknown as {
      connection: Connection;
      tables: Map<string, unknown>;
    };
    const request = connection.request.bind(connection);
    const noteBack = () => {
      if (this.away.delete(client) && !this.backAtMs.has(client))
        this.backAtMs.set(client, performance.now());
    };
    client.on('state', (state) => {
      if (state === 'reconnecting') this.away.add(client);
      else if (state === 'closed' || tables.size === 0) noteBack();
    });
    connection.request = async (type, sent, ...rest) => {
      const command: Command = { player: client.player!, type, sent };
      if ('id' in sent) this.commands.push(command);
      try {
        command.reply = await request(type, sent, ...rest);
        if (type === 'watch' && client.state === 'connected') noteBack();
        return command.reply;
      } catch (error) {
        command.reply = { ok: false, code: (error as { code?: string }).code };
        throw error;
      }
    };
  }
}
