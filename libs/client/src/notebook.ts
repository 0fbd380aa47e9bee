import type { Done, Seen, SentMove, Stake, Statements, Verdict } from './evidence.js';
import { backedByMemory, type ClientStorage } from './storage.js';

interface Pages extends Done {
  readonly seen: Seen;
  /** The first that any tab was shown. */
  readonly firstLock: Statements;
  readonly isJudged: true;
}

const PAGES = [
  'stakes',
  'reveal',
  'moves',
  'hasLeft',
  'longestTurnsMs',
  'seen',
  'firstLock',
  'isJudged',
] as const;

/** Another tab may still be judging these. */
const JUDGED_ROUNDS_KEPT = 3;

/** The signed statements of every locked round with no verdict, among these items of a storage. */
export function lockedWithoutVerdict(
  storage: ClientStorage,
  items: readonly string[],
): Pick<Verdict, 'table' | 'round' | 'record'>[] {
  return items.flatMap((item) => {
    const [, pages, table = '', round] = /^(cutcard:.*:([\w-]+):(\d+)):firstLock$/.exec(item) ?? [];
    if (pages === undefined || storage.getItem(`${pages}:isJudged`) !== null) return [];
    return [{ table, round: Number(round), record: JSON.parse(storage.getItem(item) ?? '{}') as Statements }];
  });
}

/**
 * A player's seeds and moves at one table, written down before they are sent, so that a reloaded page or a
 * second tab can finish the round. Each page is an item of its own, so that tabs do not overwrite each other.
 */
export class Notebook {
  private readonly storage: ClientStorage;

  constructor(
    storage: ClientStorage | undefined,
    private readonly prefix: string,
  ) {
    this.storage = backedByMemory(storage);
  }

  /** The rounds that the player has bet in lately. */
  get rounds(): number[] {
    return JSON.parse(this.storage.getItem(this.prefix) ?? '[]') as number[];
  }

  read<Page extends keyof Pages>(round: number, page: Page): Pages[Page] | undefined {
    const text = this.storage.getItem(`${this.prefix}:${round}:${page}`);
    return text === null ? undefined : (JSON.parse(text) as Pages[Page]);
  }

  /** Does nothing for a round that the player has not bet in lately, whose pages nobody would remove. */
  write<Page extends keyof Pages>(round: number, page: Page, value: Pages[Page]): void {
    if (!this.rounds.includes(round)) return;
    this.storage.setItem(`${this.prefix}:${round}:${page}`, JSON.stringify(value));
  }

  erase(round: number, page: keyof Pages): void {
    this.storage.removeItem(`${this.prefix}:${round}:${page}`);
  }

  done(round: number): Done {
    return {
      stakes: this.read(round, 'stakes') ?? [],
      reveal: this.read(round, 'reveal'),
      moves: this.read(round, 'moves') ?? [],
      hasLeft: this.read(round, 'hasLeft'),
      longestTurnsMs: this.read(round, 'longestTurnsMs') ?? {},
    };
  }

  noteStake(round: number, stake: Stake): void {
    const others = (this.read(round, 'stakes') ?? []).filter(({ seed }) => seed !== stake.seed);
    this.write(round, 'stakes', [...others, stake]);
  }

  noteMove(round: number, sent: SentMove): void {
    const moves = this.read(round, 'moves') ?? [];
    const index = moves.findIndex(({ id }) => id === sent.id);
    this.write(round, 'moves', index < 0 ? [...moves, sent] : moves.with(index, sent));
  }

  noteTurnOpen(round: number, turn: number, openMs: number): void {
    const longest = this.read(round, 'longestTurnsMs') ?? {};
    if (openMs > (longest[turn] ?? 0)) this.write(round, 'longestTurnsMs', { ...longest, [turn]: openMs });
  }

  open(round: number): void {
    const { rounds } = this;
    if (rounds.includes(round)) return;
    const old = rounds.filter((known) => this.read(known, 'isJudged')).slice(0, -JUDGED_ROUNDS_KEPT);
    for (const known of old) for (const page of PAGES) this.erase(known, page);
    this.storage.setItem(
      this.prefix,
      JSON.stringify([...rounds.filter((known) => !old.includes(known)), round]),
    );
  }
}
