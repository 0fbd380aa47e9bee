import { createHash } from 'node:crypto';

/** Random choices that follow from a seed. */
export class Dice {
  private thrown = 0;

  constructor(private readonly seed: string) {}

  /** From 0 up to, but not including, the bound. */
  below(bound: number): number {
    return createHash('sha256').update(`${this.seed}/${this.thrown++}`).digest().readUInt32BE() % bound;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
