import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { QUICKNET } from '#dealer/beacon';
import { loadFastestVrf } from '#dealer/vrf-fastest';
import { sha256Hex } from '#primitives';
import type { RoundRecord } from '#protocol/statements';
import type { TableConfig } from '#protocol/table-view';
import { FIRST_POLICY, KeyringDraft } from '#store/keyring-draft';
import { OpenKeyring } from '#store/open-keyring';
import { advance } from '#table/advance';
import { checkConfig, DEFAULT_CLOCKS } from '#table/config';
import { dealNeeds } from '#table/deal';
import { decide, type TableCommand } from '#table/decide';
import { Draft } from '#table/draft';
import { newTable, nextDeadline, withChange, type TableState } from '#table/state';

export const vrf = await loadFastestVrf();

export function tableConfig(changes: Partial<TableConfig> = {}): TableConfig {
  return checkConfig({
    name: 'Test',
    game: 'blackjack',
    rules: {},
    scheme: 'seed-hash',
    entropy: 'players',
    seats: 7,
    minBet: 100,
    maxBet: 10_000,
    clocks: DEFAULT_CLOCKS,
    ...changes,
  });
}

/** The state machine with no store: its clock, randomness and keys are the test's to set. */
export class PaperTable {
  now = 0;
  process = 'first';
  backlogFull = false;
  state: TableState;
  /** Built as another gateway would build it, from the stored form of each commit alone. */
  replayed: TableState;
  readonly records: RoundRecord[] = [];
  boughtIn = 0;
  cashedOut = 0;
  readonly keyring = new KeyringDraft(
    { id: 'test', bytes: new Uint8Array(32) },
    [],
    FIRST_POLICY,
    [],
    '2027-01-01T00:00:00.000Z',
  );
  private keys!: OpenKeyring;
  private drawn = 0;
  private sent = 0;

  constructor(
    config = tableConfig(),
    private readonly seed = 'seed',
  ) {
    this.changeKeys((draft) => (['signing', 'vrf', 'sealing'] as const).map((type) => draft.rotate(type)));
    this.state = this.replayed = newTable('t', 't', config);
    this.commit(advance);
  }

  get view() {
    return this.state.view;
  }

  get round() {
    return this.view.round!;
  }

  changeKeys(edit: (draft: KeyringDraft) => unknown) {
    edit(this.keyring);
    this.keys = new OpenKeyring(1, this.keyring.master, this.keyring.keys, FIRST_POLICY, this.keyring.notes);
  }

  revoke(type: 'signing' | 'vrf') {
    this.changeKeys((draft) => draft.revoke(this.keys.current[type]));
  }

  submit(command: TableCommand): any {
    const reply = this.commit((draft) => decide(draft, command));
    if (command.type === 'buy-in' && reply.ok) this.boughtIn += command.buyIn.amount;
    const needs = dealNeeds(this.state);
    if (needs?.vrf) {
      const secret = this.keys.secret(needs.vrf.publicKey);
      const proofs = needs.vrf
        .requests(undefined)
        .map((request) => bytesToHex(vrf.prove(secret, utf8ToBytes(request))));
      this.submit({ type: 'deal', commitmentHash: needs.commitmentHash, inputs: { proofs } });
    }
    return reply;
  }

  sit(player: string, amount = 10_000, seat?: number) {
    return this.submit({ type: 'buy-in', buyIn: { player, name: player, amount, seat } });
  }

  send(type: 'bet' | 'reveal' | 'act' | 'leave', player: string, fields: object = {}) {
    const sent = { id: `c${this.sent++}`, table: 't', round: this.view.round?.number ?? 0, ...fields };
    return this.submit({ type, player, sent } as TableCommand);
  }

  bet(player: string, fields: object = {}) {
    const options = this.view.config.game === 'mines' ? { mines: 3 } : {};
    const commitment = this.view.round?.commitmentHash;
    return this.send('bet', player, {
      commitment,
      amount: 100,
      seedHash: sha256Hex(player),
      options,
      ...fields,
    });
  }

  reveal(player: string) {
    return this.send('reveal', player, { seed: player });
  }

  /** Seats the players and takes a round as far as the deal. */
  deal(players: string[], fields: object = {}) {
    for (const player of players) this.sit(player);
    for (const player of players) this.bet(player, fields);
    for (const player of players) this.reveal(player);
    return this;
  }

  /** Lets time pass until the next deadline, and fires it. */
  wait() {
    this.now = Math.max(this.now, nextDeadline(this.state) ?? 0);
    this.submit({ type: 'tick' });
  }

  private commit<Result>(step: (draft: Draft) => Result): Result {
    const draft = new Draft(this.state, {
      now: this.now,
      unixMs: 0,
      process: this.process,
      backlogFull: this.backlogFull,
      keys: this.keys,
      beaconChain: () => QUICKNET,
      randomHex: (byteCount) => sha256Hex(`${this.seed} ${this.drawn++}`).slice(0, 2 * byteCount),
    });
    const result = step(draft);
    this.state = draft.state;
    this.replayed = withChange(this.replayed, JSON.parse(JSON.stringify(draft.change)));
    this.records.push(...draft.records);
    for (const { amount } of draft.cashOuts) this.cashedOut += amount;
    return result;
  }
}
