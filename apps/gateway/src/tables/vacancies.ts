import type { Summaries, TableSummary } from '#store/summaries';

/** Leaves room in an id of 64 characters for the number of a copy. */
const MAX_KIND_CHARS = 57;

interface Copies {
  readonly withRoom: Set<string>;
  readonly closed: Set<string>;
  /** Every lower number names a table that exists. Tables are never deleted. */
  firstUnused: number;
}

/** The copies of each table that quick join could use, so that it never looks at the full ones. */
export class Vacancies {
  private readonly byKind = new Map<string, Copies>();

  constructor(private readonly summaries: Pick<Summaries, 'byId' | 'onChange'>) {
    for (const summary of summaries.byId.values()) this.file(summary);
    summaries.onChange((summary) => this.file(summary));
  }

  /** The original, its open copies with a free seat, its closed copies, and then ids for new ones. */
  *of(kind: string, maxTables: number): Generator<string> {
    const { byId } = this.summaries;
    const copies = this.copiesOf(kind);
    yield kind;
    yield* copies.withRoom;
    yield* copies.closed;
    for (let number = copies.firstUnused; number <= maxTables; number++) {
      const id = `${kind.slice(0, MAX_KIND_CHARS)}-${number}`;
      const known = byId.get(id);
      if (known && number === copies.firstUnused) copies.firstUnused++;
      // One that was opened while the caller tried the others has not been offered yet.
      if (!known || (known.kind === kind && known.status !== 'paused')) yield id;
    }
  }

  private file({ id, kind, status, seated, config }: TableSummary): void {
    if (id === kind) return;
    const { withRoom, closed } = this.copiesOf(kind);
    if (status === 'open' && seated < config.seats) withRoom.add(id);
    else withRoom.delete(id);
    if (status === 'closed') closed.add(id);
    else closed.delete(id);
  }

  private copiesOf(kind: string): Copies {
    let copies = this.byKind.get(kind);
    if (!copies) this.byKind.set(kind, (copies = { withRoom: new Set(), closed: new Set(), firstUnused: 2 }));
    return copies;
  }
}
