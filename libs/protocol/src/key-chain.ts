import { sha256Hex } from '#primitives';
import { isSignedBy, parseSigningKey, statementHash, StatementError } from './note.js';
import { readKeyStatement } from './read-statement.js';
import type { KeyStatement, Note } from './statements.js';

export type KeyType = 'signing' | 'vrf';

export interface AnnouncedKey {
  readonly id: string;
  readonly type: KeyType;
  readonly publicKey: string;
  readonly announcedAt: string;
  readonly revokedAt?: string;
}

/** A short name for a key, for people and admin commands. Trust rests on the whole key, never on this. */
export function keyId(type: KeyType | `${KeyType}-key`, publicKeyHex: string): string {
  return `${type.replace('-key', '')}-${sha256Hex(publicKeyHex).slice(0, 12)}`;
}

interface History {
  readonly hashes: string[];
  readonly keys: Map<string, AnnouncedKey>;
  readonly current: Record<KeyType, string>;
  pinHasSigned: boolean;
}

/**
 * A service's public keys, as far as its signed key statements have been checked.
 *
 * Anyone can announce a key that is not theirs, so a pinned key counts only once it has signed a statement
 * of this chain. That statement covers all earlier ones by hash, and all later ones descend from it.
 */
export class KeyChain {
  readonly #pinned: string | undefined;
  #history: History = { hashes: [], keys: new Map(), current: { signing: '', vrf: '' }, pinHasSigned: false };

  /** Throws `StatementError` if the pinned key is malformed. Without one, the first chain seen is trusted. */
  constructor(pinnedSigningKey?: string) {
    this.#pinned = pinnedSigningKey === undefined ? undefined : parseSigningKey(pinnedSigningKey);
  }

  /** The current signing key. Empty until one is announced. */
  get signingKey(): string {
    return this.#history.current.signing;
  }

  /** The current VRF key. Empty until one is announced. */
  get vrfKey(): string {
    return this.#history.current.vrf;
  }

  /** The number of statements checked, which is the index of the next one. */
  get length(): number {
    return this.#history.hashes.length;
  }

  /** In order of announcement. */
  get keys(): AnnouncedKey[] {
    return [...this.#history.keys.values()];
  }

  /** True for replaced and revoked keys too, since their records stay valid. */
  isSigningKey(publicKey: string): boolean {
    return this.#history.keys.get(publicKey)?.type === 'signing';
  }

  isVrfKey(publicKey: string): boolean {
    return this.#history.keys.get(publicKey)?.type === 'vrf';
  }

  isRevoked(publicKey: string): boolean {
    return this.#history.keys.get(publicKey)?.revokedAt !== undefined;
  }

  /**
   * Takes a run of statements that overlaps or follows the known ones. With a pinned key, the first run must
   * reach a statement that it signed. Throws `StatementError` and changes nothing if any is wrong.
   */
  extend(notes: readonly Note[]): void {
    const { hashes, keys, current, pinHasSigned } = this.#history;
    const next: History = { hashes: [...hashes], keys: new Map(keys), current: { ...current }, pinHasSigned };
    for (const note of notes) {
      const statement = readKeyStatement(note);
      const known = next.hashes[statement.index];
      if (known === undefined) this.#append(next, note, statement);
      else if (known !== statementHash(note)) {
        throw new StatementError(`key statement ${statement.index} differs from the one seen before: a fork`);
      }
    }
    if (this.#pinned !== undefined && !next.pinHasSigned) {
      throw new StatementError(`the pinned key ${this.#pinned} has signed nothing in this key history`);
    }
    this.#history = next;
  }

  #append(history: History, note: Note, statement: KeyStatement): void {
    const { index } = statement;
    if (index !== history.hashes.length) {
      throw new StatementError(
        `key statement ${history.hashes.length} is missing: the next given is ${index}`,
      );
    }
    if (statement.previous !== (history.hashes.at(-1) ?? null)) {
      throw new StatementError(`key statement ${index} does not follow the one before it: a fork`);
    }
    if (index === 0 && statement.type !== 'signing-key') {
      throw new StatementError('key statement 0 must announce a signing key');
    }
    const signer = index === 0 ? statement.publicKey : history.current.signing;
    if (!isSignedBy(note, signer)) {
      throw new StatementError(`key statement ${index} is not signed by the signing key of its time`);
    }
    applyStatement(history, statement);
    history.hashes.push(statementHash(note));
    history.pinHasSigned ||= signer === this.#pinned;
  }
}

function applyStatement({ keys, current }: History, statement: KeyStatement): void {
  const { index, publicKey, at } = statement;
  const known = keys.get(publicKey);
  if (statement.type === 'revocation') {
    if (!known || current[known.type] === publicKey) {
      throw new StatementError(`key statement ${index} revokes a key that is unknown or still current`);
    }
    keys.set(publicKey, { revokedAt: at, ...known });
    return;
  }
  const type = statement.type === 'vrf-key' ? 'vrf' : 'signing';
  // A new signing key repeats the current VRF key, so as to have signed something.
  if (type === 'vrf' && publicKey === current.vrf) return;
  if (known) throw new StatementError(`key statement ${index} announces a key that was announced before`);
  keys.set(publicKey, { id: keyId(type, publicKey), type, publicKey, announcedAt: at });
  current[type] = publicKey;
}
