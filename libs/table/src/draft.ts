import type { BeaconChain } from '#dealer/beacon';
import type { Game } from '#games/game';
import type { TableEvent } from '#protocol/events';
import { signStatement, type NoteSigner } from '#protocol/note';
import type { Note, RoundRecord, Statement } from '#protocol/statements';
import type { Round, TableTime, TableView } from '#protocol/table-view';
import { withAnswer, type Answer } from './answers.js';
import { withEvent, type Change, type Custody, type RoundKeys, type TableState } from './state.js';
import { gameNamed, roundOf } from './view.js';

/** The house's keys, as far as a table may use them. */
export interface HouseKeys {
  readonly current: Required<RoundKeys>;
  isRevoked(publicKey: string): boolean;
  signer(publicKey: string): NoteSigner;
  /** The label is authenticated, so that a secret opens only in the round that it was sealed for. */
  seal(key: string, label: string, secret: string): string;
  unseal(key: string, label: string, sealed: string): string;
}

/** Everything from outside that a decision may depend on. */
export interface TableContext {
  readonly now: TableTime;
  /** The time of day, which only choosing a beacon round needs. */
  readonly unixMs: number;
  /** The Redis process that holds the table. */
  readonly process: string;
  /** True while too many finished rounds wait for the history database. */
  readonly backlogFull: boolean;
  readonly keys: HouseKeys;
  beaconChain(hash: string): BeaconChain;
  randomHex(byteCount: number): string;
}

export interface CashOut {
  readonly player: string;
  readonly amount: number;
}

/** One commit in the making. Dropping a draft leaves the state that it started from as it was. */
export class Draft {
  readonly events: TableEvent[] = [];
  readonly records: RoundRecord[] = [];
  readonly cashOuts: CashOut[] = [];
  private readonly answers: Answer[] = [];
  private newCustody: Custody | undefined;

  constructor(
    public state: TableState,
    readonly context: TableContext,
  ) {}

  get view(): TableView {
    return this.state.view;
  }

  get round(): Round {
    return roundOf(this.view);
  }

  get game(): Game {
    return gameNamed(this.view.config.game);
  }

  get custody(): Custody {
    if (!this.state.custody) throw new Error(`Table ${this.view.id} has no round in custody`);
    return this.state.custody;
  }

  get change(): Change {
    return { events: this.events, custody: this.newCustody, answers: this.answers };
  }

  /** Returns the event's number. */
  emit(event: TableEvent): number {
    this.events.push(event);
    this.state = withEvent(this.state, event);
    return this.state.eventCount;
  }

  remember(answer: Answer): void {
    this.answers.push(answer);
    this.state = { ...this.state, answers: withAnswer(this.state.answers, answer) };
  }

  keep(custody: Custody): void {
    this.newCustody = custody;
    this.state = { ...this.state, custody };
  }

  sign(statement: Statement): Note {
    return signStatement(this.context.keys.signer(this.custody.keys.signing), statement);
  }
}
