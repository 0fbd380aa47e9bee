import type { Connection } from './connection.js';
import type { Notebook } from './notebook.js';
import type { OpenRound } from './open-round.js';

/**
 * Adds up for how long the player was free to take each turn. It goes by this machine's clock, since the table's is
 * the house's to set.
 */
export class TurnTimer {
  private offered: { readonly open: OpenRound; readonly turn: number } | undefined;
  private isHandedOver = false;
  private readonly stopListening: () => void;

  constructor(
    private readonly connection: Connection,
    private readonly notebook: Notebook,
    handedOver: Promise<void>,
    private readonly save: (open: OpenRound) => void,
  ) {
    this.stopListening = connection.on('state', this.update);
    void handedOver.then(() => {
      this.isHandedOver = true;
      this.update();
    });
  }

  /** The turn that the latest view of a round offers, if any. */
  offer(open: OpenRound, turn: number | undefined): void {
    this.offered = turn === undefined ? undefined : { open, turn };
    const isFree = this.isHandedOver && this.connection.state === 'connected' && !open.isWaiting;
    const number = isFree ? turn : undefined;
    const { seen } = open;
    const { turn: running, turnsOpenMs } = seen;
    if (number === running?.number) return;
    const nowMs = Date.now();
    if (running) {
      const openMs = (turnsOpenMs[running.number] ?? 0) + nowMs - running.sinceUnixMs;
      turnsOpenMs[running.number] = openMs;
      this.notebook.noteTurnOpen(open.number, running.number, openMs);
    }
    seen.turn = number === undefined ? undefined : { number, sinceUnixMs: nowMs };
    this.save(open);
  }

  /** To be called when a command is sent or answered. */
  readonly update = (): void => {
    if (this.offered) this.offer(this.offered.open, this.offered.turn);
  };

  stop(): void {
    this.stopListening();
    if (this.offered) this.offer(this.offered.open, undefined);
  }
}
