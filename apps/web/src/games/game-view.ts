import type { ComponentType } from 'preact';
import type { Table } from '#client/table';
import type { Turn } from '#client/standing';
import type { Stage } from '../table/stage.js';

export interface SceneProps<Play = unknown> {
  readonly table: Table;
  readonly stage: Stage<Play>;
  readonly turn: Turn | undefined;
  /** A command is on its way, or the connection is down. */
  readonly isBusy: boolean;
  readonly onMove: (move: string) => void;
  /** Undefined unless the visitor may sit down. */
  readonly onSit: ((seat?: number) => void) | undefined;
}

export interface BetOptionsProps<Rules, Options> {
  readonly rules: Rules;
  readonly options: Options;
  readonly onChange: (options: Options) => void;
}

/** All that the page knows of one game. The lobby, seats, bets, clocks and verdicts are common to all. */
export interface GameView<Rules = unknown, Options = unknown, Play = unknown> {
  readonly title: string;
  /** A picture for the lobby. */
  readonly Art: ComponentType;
  /** The rules in a few words, and in full. */
  readonly summary: (rules: Rules) => string[];
  readonly explain: (rules: Rules) => string[];

  /** Bets are multiples of this many hundredths. */
  readonly betStep: number;
  readonly usualOptions: Options;
  readonly BetOptions?: ComponentType<BetOptionsProps<Rules, Options>>;
  /** Why a bet within the table's limits cannot be made. */
  readonly refuseBet?: (rules: Rules, amount: number, options: Options) => string | undefined;

  readonly Scene: ComponentType<SceneProps<Play>>;
  readonly Moves: ComponentType<SceneProps<Play> & { readonly turn: Turn }>;
  /** The views to show one by one before that of a finished round. */
  readonly lastSteps: (finished: Play) => Play[];
  /** For screen readers. `seat` is undefined for a spectator. */
  readonly narrate: (play: Play, seat: number | undefined) => string;
}
