import type { Done, Seen, SentMove, Stake } from './evidence.js';

/** A browser's `localStorage` is one. */
export interface ClientStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

interface Pages extends Done {
  readonly seen: Seen;
  readonly isJudged: true;
}

const PAGES = ['stakes', 'reveal', 'moves', 'seen', 'isJudged'] as const;

/** Another tab may still be judging these. */
const JUDGED_ROUNDS_KEPT = 3;

export function memoryStorage(): ClientStorage {
  const items = new Map<string, string>();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

/**
 * A player's seeds and moves at one table, written down before they are sent, so that a reloaded page or a
 * second tab can finish the round. Each page is an item of its own, so that tabs do not overwrite each other.
 */
export class Notebook {
  constructor(
    private readonly storage: ClientStorage,
    private readonly prefix: string,
  ) {}

  /** The rounds that the player has bet in lately. */
  get rounds(): number[] {
    return JSON.parse(this.storage.getItem(this.prefix) ?? '[]') as number[];
  }

  read<Page extends keyof Pages>(round: number, page: Page): Pages[Page] | undefined {
    const text = this.storage.getItem(`${this.prefix}:${round}:${page}`);
    return text === null ? undefined : (JSON.parse(text) as Pages[Page]);
  }

  write<Page extends keyof Pages>(round: number, page: Page, value: Pages[Page]): void {
    this.storage.setItem(`${this.prefix}:${round}:${page}`, JSON.stringify(value));
  }

  done(round: number): Done {
    return {
      stakes: this.read(round, 'stakes') ?? [],
      reveal: this.read(round, 'reveal'),
      moves: this.read(round, 'moves') ?? [],
    };
  }

  noteStake(round: number, stake: Stake): void {
    const others = (this.read(round, 'stakes') ?? []).filter(({ seed }) => seed !== stake.seed);
    this.write(round, 'stakes', [...others, stake]);
  }

  noteMove(round: number, sent: SentMove): void {
    if (!this.rounds.includes(round)) return;
    const moves = this.read(round, 'moves') ?? [];
    const index = moves.findIndex(({ id }) => id === sent.id);
    this.write(round, 'moves', index < 0 ? [...moves, sent] : moves.with(index, sent));
  }

  open(round: number): void {
    const { rounds } = this;
    if (rounds.includes(round)) return;
    const old = rounds.filter((known) => this.read(known, 'isJudged')).slice(0, -JUDGED_ROUNDS_KEPT);
    for (const known of old)
      for (const page of PAGES) this.storage.removeItem(`${this.prefix}:${known}:${page}`);
    this.storage.setItem(
      this.prefix,
      JSON.stringify([...rounds.filter((known) => !old.includes(known)), round]),
    );
  }
}
