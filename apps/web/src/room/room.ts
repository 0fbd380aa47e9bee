import { connect, type Client } from '#client/client';
import { pause } from '#client/connection';
import { Emitter } from '#client/emitter';
import { ConnectionError } from '#client/errors';
import type { Evidence, Verdict } from '#client/evidence';
import { signInAsGuest } from '#client/guest';
import type { Table } from '#client/table';
import type { Account } from '#protocol/commands';
import { RefusalError } from '#protocol/errors';
import type { LeaveReason } from '#protocol/table-view';
import { messageOf } from '../parts/words.js';
import type { JudgeJobs } from '../workers/judge.worker.js';
import { remote } from '../workers/remote.js';
import { failIfForked } from './fork.js';
import { GUEST_ITEM, storedToken, takeTokenFromAddress } from './identity.js';
import {
  holderOf,
  houseOf,
  keepReceipt,
  receiptsOf,
  receiptsOfRound,
  storedFailure,
  storeFailure,
} from './receipts.js';

const RETRY_MS = 1_500;
const RECENT_VERDICTS = 60;
const TRANSFER_POLL_MS = 300;
const TRANSFER_POLLS = 20;

const WHY_UNSEATED: Record<LeaveReason, string | undefined> = {
  asked: undefined,
  idle: 'You had not bet for a while, so your seat was freed.',
  withheld: 'Your seed did not arrive in time, so your bet was returned and your seat was freed.',
  removed: 'The operator has taken you off the table.',
  'table-closed': 'The table has closed.',
  'table-changed': 'The table has changed, and your seat is gone.',
};

const judging = remote<JudgeJobs>(
  () => new Worker(new URL('../workers/judge.worker.ts', import.meta.url), { type: 'module' }),
);

/** This tab's visit: the connection, the player, and the tables that are followed on every screen. */
export class Room extends Emitter<{ change: undefined }> {
  client: Client | undefined;
  account: Account | undefined;
  /** Why there is no connection, where trying again would not help. */
  obstacle: { readonly error: Error; readonly wasConnected: boolean } | undefined;
  notice: { readonly text: string; readonly staysUp: boolean } | undefined;
  failure = storedFailure();
  /** Newest first, with rounds that were only watched. */
  verdicts: readonly Verdict[] = [];
  /** For the guest that the first click on Play makes. */
  guestName = '';
  /** The tables where the clock is running on a move of the player's. */
  readonly withTurn = new Set<Table>();
  private tables = new Map<string, Promise<Table>>();
  private shownTable: string | undefined;
  private token: string | undefined;
  private entries = 0;

  constructor() {
    super();
    takeTokenFromAddress();
    addEventListener('hashchange', () => takeTokenFromAddress() && void this.enter());
    addEventListener('focus', () => void this.refreshAccount());
    addEventListener('storage', () => {
      if (storedToken() !== this.token) void this.enter();
      if (!this.failure === !storedFailure()) return;
      this.failure = storedFailure();
      if (this.failure) this.changed();
      else void this.enter();
    });
    void this.enter();
  }

  /** Connects afresh, as whoever the stored token names. */
  async enter(): Promise<void> {
    const entry = ++this.entries;
    const { client: old } = this;
    this.client = this.account = this.obstacle = undefined;
    this.withTurn.clear();
    old?.close();
    this.token = storedToken();
    this.changed();
    while (entry === this.entries) {
      try {
        const judge = (evidence: Evidence): Promise<Verdict> => this.judge(entry, evidence);
        const client = await connect(location.origin, { token: this.token, storage: localStorage, judge });
        if (entry === this.entries) await this.adopt(client);
        else client.close();
        return;
      } catch (error) {
        if (!(error instanceof ConnectionError)) {
          if (entry === this.entries) this.halt(error as Error, false);
          return;
        }
        await pause(RETRY_MS);
      }
    }
  }

  /** Makes a guest if nobody is signed in. */
  async signIn(): Promise<{ client: Client; account: Account }> {
    if (storedToken() === undefined) {
      const name = this.guestName.trim() || `Guest ${100 + (Date.now() % 900)}`;
      localStorage.setItem(GUEST_ITEM, (await signInAsGuest(location.origin, name)).token);
    }
    if (storedToken() !== this.token) await this.enter();
    const { client } = this;
    if (!client) throw new ConnectionError('there is no connection to the service');
    return { client, account: await client.account() };
  }

  showTable(id: string): Promise<Table> | undefined {
    if (id !== this.shownTable) this.hideTable();
    this.shownTable = id;
    return this.client && this.follow(this.client, id);
  }

  /** The table that was on the screen is let go, unless the player has a seat there. */
  hideTable(): void {
    if (this.shownTable !== undefined) this.release(this.shownTable).catch(() => undefined);
    this.shownTable = undefined;
  }

  /** Runs something that the player asked for, and tells them if it was refused. */
  async attempt(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      const isGuestsOff = error instanceof RefusalError && error.code === 'auth.guests-off';
      const advice = isGuestsOff ? " To play, sign in on the operator's site and follow its link." : '';
      this.tell(messageOf(error) + advice, true);
    }
  }

  tell(text: string | undefined, staysUp = false): void {
    this.notice = text === undefined ? undefined : { text, staysUp };
    this.changed();
  }

  /** Fetches the judge before its first round, so that the verdict does not wait for the network. */
  prepareJudge(): void {
    judging('load').catch(() => undefined);
  }

  /** Stops betting in every tab. The first failure is the one that stays on show. */
  stopBetting(failure: Verdict): void {
    if (this.failure) return;
    storeFailure((this.failure = failure));
    this.changed();
  }

  allowBetting(): void {
    storeFailure((this.failure = undefined));
    void this.enter();
  }

  async refreshAccount(): Promise<void> {
    const { client } = this;
    if (client?.player === undefined) return;
    const account = await client.account().catch(() => undefined);
    if (!account || client !== this.client) return;
    this.account = account;
    // A seed must be revealed whichever screen is open.
    for (const id of account.tables) this.follow(client, id).catch(() => undefined);
    this.changed();
  }

  private async adopt(client: Client): Promise<void> {
    this.client = client;
    this.tables = new Map();
    const holder = holderOf(client);
    this.verdicts = holder ? receiptsOf(holder).slice(0, RECENT_VERDICTS) : [];
    client.on('state', (state) => {
      if (client !== this.client) return;
      if (client.error) this.halt(client.error, true);
      if (state === 'connected') void this.refreshAccount();
      this.changed();
    });
    this.changed();
    await this.refreshAccount();
  }

  private halt(error: Error, wasConnected: boolean): void {
    this.client = undefined;
    this.obstacle = { error, wasConnected };
    this.changed();
  }

  private follow(client: Client, id: string): Promise<Table> {
    const { tables } = this;
    const known = tables.get(id);
    if (known) return known;
    const followed = client.watch(id).then((table) => this.listenTo(table, client));
    followed.catch(() => tables.delete(id));
    tables.set(id, followed);
    return followed;
  }

  private listenTo(table: Table, client: Client): Table {
    let seat = table.seat?.seat;
    const noteTurn = (): void => {
      if (this.withTurn.has(table) === (table.turn !== undefined)) return;
      if (!this.withTurn.delete(table)) this.withTurn.add(table);
      this.changed();
    };
    noteTurn();
    table.on('change', noteTurn);
    table.on('event', (event) => {
      const why = event.type === 'left' && event.seat === seat && WHY_UNSEATED[event.reason];
      if (why) this.tell(`${why} Your chips are back in your wallet.`, true);
    });
    table.on('change', () => {
      if (table.seat?.seat === seat) return;
      seat = table.seat?.seat;
      void this.awaitTransfer(table);
    });
    table.on('verdict', (judged) => {
      const verdict = failIfForked(judged, receiptsOfRound(houseOf(client), table.id, judged.round));
      const others = this.verdicts.filter((old) => old.table !== table.id || old.round !== verdict.round);
      this.verdicts = [verdict, ...others].slice(0, RECENT_VERDICTS);
      this.changed();
      const hasFailed = verdict.status === 'failed';
      if (hasFailed) this.stopBetting(verdict);
      const holder = holderOf(client);
      if (holder && (verdict.bet ?? hasFailed)) keepReceipt(holder, verdict);
    });
    return table;
  }

  /** Chips reach the wallet a moment after their seat is freed. */
  private async awaitTransfer(table: Table): Promise<void> {
    for (let poll = 0; poll < TRANSFER_POLLS; poll++) {
      await this.refreshAccount();
      if (table.seat ?? !this.account?.tables.includes(table.id)) return;
      await pause(TRANSFER_POLL_MS);
    }
  }

  private async release(id: string): Promise<void> {
    const table = await this.tables.get(id);
    if (!table || table.seat || id === this.shownTable) return;
    this.tables.delete(id);
    await this.client?.unwatch(id);
  }

  private async judge(entry: number, evidence: Evidence): Promise<Verdict> {
    for (;;) {
      try {
        return await judging('judge', entry, evidence);
      } catch (error) {
        this.tell(`Round ${evidence.round} is not checked yet. ${messageOf(error)} Try reloading the page.`);
        await pause(2 * RETRY_MS);
      }
    }
  }

  private changed(): void {
    this.emit('change', undefined);
  }
}
