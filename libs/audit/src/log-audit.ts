import { KeyChain } from '#protocol/key-chain';
import { StatementError } from '#protocol/note';
import type { Note } from '#protocol/statements';
import type { Finding } from './check-entry.js';
import { checkKeys } from './check-keys.js';
import { readCheckpoint, verifyCheckpoint, type Checkpoint } from './checkpoint.js';
import { isSameHash, MerkleAppender } from './merkle.js';
import type { PlacedProblem, ProblemCode } from './problem.js';
import { Receipts } from './receipts.js';
import { TableChains } from './table-chain.js';
import { TableReturns, type ReturnToPlayer, type TableReturn } from './table-returns.js';

/** The list stops here, so that memory stays level however bad the log is. */
const MAX_LISTED = 100;

export interface AuditTerms {
  /** The checkpoint that the entries must add up to. */
  readonly checkpoint: Note;
  /** An earlier checkpoint, which the log must extend. */
  readonly since?: Note;
  /** A signing key got beforehand. */
  readonly pinnedKey?: string;
}

export interface AuditReport {
  readonly ok: boolean;
  /** Cancelled ones too. */
  readonly rounds: number;
  /** In the log's order, and then those of the log as a whole. */
  readonly problems: readonly PlacedProblem[];
  /** Also those beyond the first 100, which are not listed. */
  readonly problemCount: number;
  readonly entries: number;
  readonly restores: number;
  readonly checkpoint: Note;
  /** The log's latest. */
  readonly signingKey: string;
  readonly isKeyPinned: boolean;
  /** The size of the earlier checkpoint, if the log extends it. */
  readonly extends?: number;
  readonly receipts?: { readonly given: number; readonly matched: number; readonly open: number };
  readonly tables: readonly TableReturn[];
}

/** The part of an audit that takes the entries in order. Its memory grows with tables and keys, not rounds. */
export class LogAudit {
  readonly head: Checkpoint;
  readonly #since: Checkpoint | undefined;
  #rootAtSince: Uint8Array | undefined;
  readonly #tree = new MerkleAppender();
  readonly #keys = new KeyChain();
  readonly #keyStatements: Note[] = [];
  readonly #chains = new TableChains();
  readonly #returns = new TableReturns();
  readonly #receipts = new Receipts();
  readonly #problems: PlacedProblem[] = [];
  readonly #counts = { record: 0, key: 0, restore: 0, unreadable: 0 };
  #problemCount = 0;

  /** Throws `StatementError` if either checkpoint is not one. */
  constructor(private readonly terms: AuditTerms) {
    this.head = readCheckpoint(terms.checkpoint);
    this.#since = terms.since === undefined ? undefined : readCheckpoint(terms.since);
    this.#noteRoot();
  }

  /** Receipts come before the first entry. */
  addReceipt(value: Record<string, unknown>, line: number): void {
    const problem = this.#receipts.add(value, line);
    if (problem) this.addProblem(problem);
  }

  addProblem(problem: PlacedProblem): void {
    if (this.#problemCount++ < MAX_LISTED) this.#problems.push(problem);
  }

  add(finding: Finding, line?: number): void {
    const { kind, leaf, keyStatement, keysUsed, round } = finding;
    const place = { table: round?.link.table, round: round?.link.round, index: this.#tree.size, line };
    const problems = [...finding.problems];
    this.#counts[kind]++;
    this.#tree.append(leaf);
    this.#noteRoot();
    if (keyStatement !== undefined) this.#attempt('key-history', place, () => this.#addKey(keyStatement));
    if (keysUsed) problems.push(...checkKeys(keysUsed, this.#keys));
    if (round) {
      const { link, figures } = round;
      const firstMissing = this.#chains.lastRound(link.table) + 1;
      const broken = this.#chains.add(link);
      if (broken?.code === 'missing-round') this.addProblem({ ...broken, ...place, round: firstMissing });
      else if (broken) problems.push(broken);
      problems.push(...this.#receipts.match(link, this.#keys));
      this.#returns.add(link.table, figures);
    }
    for (const problem of problems) this.addProblem({ ...problem, ...place });
  }

  async finish(returnToPlayer: ReturnToPlayer): Promise<AuditReport> {
    const { size } = this.#tree;
    let extended: number | undefined;
    if (size < this.head.size) {
      // Nothing else can be said of a log that is not all there.
      const message = `the log is cut off: it has ${size} of the ${this.head.size} entries that its checkpoint covers`;
      this.addProblem({ code: 'cut-off', message });
    } else {
      this.#checkHead();
      extended = this.#checkSince();
      for (const problem of this.#receipts.finish(this.#chains, this.#keys)) this.addProblem(problem);
    }
    const { given, matched, open } = this.#receipts;
    return {
      ok: this.#problemCount === 0,
      rounds: this.#counts.record,
      problems: this.#problems,
      problemCount: this.#problemCount,
      entries: size,
      restores: this.#counts.restore,
      checkpoint: this.terms.checkpoint,
      signingKey: this.#keys.signingKey,
      isKeyPinned: this.terms.pinnedKey !== undefined,
      extends: extended,
      receipts: given > 0 ? { given, matched, open } : undefined,
      tables: await this.#returns.report(returnToPlayer),
    };
  }

  #addKey(note: Note): void {
    const { length } = this.#keys;
    this.#keys.extend([note]);
    if (this.#keys.length === length) throw new StatementError('a key statement is in the log twice');
    this.#keyStatements.push(note);
  }

  #noteRoot(): void {
    if (this.#tree.size === this.#since?.size) this.#rootAtSince = this.#tree.root();
  }

  #checkHead(): void {
    const { checkpoint, pinnedKey } = this.terms;
    if (this.#tree.size > this.head.size) {
      const message = `the log has ${this.#tree.size} entries, but its checkpoint covers only ${this.head.size}`;
      this.addProblem({ code: 'root', message });
    } else if (!isSameHash(this.#tree.root(), this.head.root)) {
      this.addProblem({ code: 'root', message: "the entries do not hash to the checkpoint's root" });
    }
    this.#attempt('checkpoint', {}, () => {
      const { signingKey } = verifyCheckpoint(checkpoint, this.#keys);
      if (this.#keys.isRevoked(signingKey)) {
        throw new StatementError(`the checkpoint is signed by ${signingKey}, which the log revokes`);
      }
    });
    if (pinnedKey === undefined) return;
    this.#attempt('key-history', {}, () => new KeyChain(pinnedKey).extend(this.#keyStatements));
  }

  #checkSince(): number | undefined {
    const [earlier, note] = [this.#since, this.terms.since];
    if (!earlier || note === undefined) return undefined;
    const fail = (reason: string): never => {
      throw new StatementError(`the log does not extend the earlier checkpoint: ${reason}`);
    };
    const extendsIt = this.#attempt('rewritten-log', {}, () => {
      if (earlier.origin !== this.head.origin) fail('it has another origin');
      if (!this.#rootAtSince) fail(`it has ${this.#tree.size} entries, and had ${earlier.size}`);
      else if (!isSameHash(this.#rootAtSince, earlier.root))
        fail(`its first ${earlier.size} entries have changed`);
    });
    const isSigned = this.#attempt('checkpoint', {}, () => {
      try {
        verifyCheckpoint(note, this.#keys);
      } catch {
        throw new StatementError('the earlier checkpoint is not signed by any key that this log announces');
      }
    });
    return extendsIt && isSigned ? earlier.size : undefined;
  }

  /** Whether the check passed. */
  #attempt(code: ProblemCode, place: Partial<PlacedProblem>, check: () => void): boolean {
    try {
      check();
      return true;
    } catch (error) {
      if (!(error instanceof StatementError)) throw error;
      this.addProblem({ code, message: error.message, ...place });
      return false;
    }
  }
}
