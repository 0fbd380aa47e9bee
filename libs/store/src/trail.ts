import { randomUUID } from 'node:crypto';
import { HOUSE } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const writeTrail = loadScript('write-trail');

/** No action takes this long, so one that is still open has lost its gateway. */
const INTERRUPTED_MS = 120_000;

const WINDOW_MS = 60_000;
const STRANGERS_PER_WINDOW = 60;

export interface Action {
  /** A token's name, or something in brackets, which no name has. */
  readonly actor: string;
  readonly action: string;
  readonly target?: string;
  readonly details?: object;
}

export type EndAction = (outcome: string, details?: object) => Promise<void>;

/** Who did or tried what, and when. Entries wait in the outbox for the history database. */
export class Trail {
  private windowStartMs = -Infinity;
  private strangers = 0;
  private unlisted = 0;

  constructor(
    private readonly link: Link,
    private readonly maxBacklog: number,
  ) {}

  /** Call it before acting: if the gateway dies, the action still reaches the trail, as `interrupted`. */
  async begin(action: Action): Promise<EndAction> {
    const entry = stamp(action, 'interrupted');
    const open = JSON.stringify(entry);
    await this.write({ begin: open, unixMs: entry.unixMs });
    return async (outcome, details) => {
      const merged = (entry.details ?? details) && { ...entry.details, ...details };
      await this.write({ end: open, entry: JSON.stringify({ ...entry, details: merged, outcome }) });
    };
  }

  async record(action: Action, outcome: string): Promise<void> {
    await this.write({ entry: JSON.stringify(stamp(action, outcome)) });
  }

  /** Anyone can be refused, as often as they like. Past a budget such refusals are counted, not listed. */
  async recordStranger(action: Action, outcome: string): Promise<void> {
    if (++this.strangers > STRANGERS_PER_WINDOW || !(await this.writeIfRoom(action, outcome)))
      this.unlisted++;
  }

  /** To be called every few seconds. */
  async tend(): Promise<void> {
    await this.write({ interruptedBeforeMs: Date.now() - INTERRUPTED_MS });
    if (performance.now() - this.windowStartMs < WINDOW_MS) return;
    this.windowStartMs = performance.now();
    this.strangers = 0;
    await this.flush();
  }

  /** Records how many refusals were counted and not listed. */
  async flush(): Promise<void> {
    const count = this.unlisted;
    const action = { actor: '(unknown)', action: 'refusals.unlisted', details: { count } };
    if (count > 0 && (await this.writeIfRoom(action, 'auth.invalid'))) this.unlisted -= count;
  }

  private writeIfRoom(action: Action, outcome: string): Promise<boolean> {
    return this.write({
      entry: JSON.stringify(stamp(action, outcome)),
      room: Math.ceil(this.maxBacklog / 10),
    });
  }

  private async write(step: object): Promise<boolean> {
    const written = await this.link.run<number>(writeTrail, 0, (call) => ({
      open: call.key(HOUSE.openActions),
      outbox: call.key(HOUSE.outbox),
      ...step,
    }));
    return written === 1;
  }
}

function stamp(action: Action, outcome: string): Action & { id: string; unixMs: number; outcome: string } {
  return { id: randomUUID(), unixMs: Date.now(), ...action, outcome };
}
