import { randomBytes } from 'node:crypto';
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { vrf, vrfSecretKey } from '#dealer/vrf';
import type { KeySchedule } from '#protocol/admin';
import { noteSigner, signStatement, statementHash } from '#protocol/note';
import { STATEMENT_VERSION, type KeyStatement, type Note } from '#protocol/statements';
import type { MasterKey } from './master-keys.js';
import { seal, unseal } from './sealing.js';

/** A sealing key encrypts rounds' secrets, so that a new master key has only the keyring to reseal. */
export type HeldKeyType = 'signing' | 'vrf' | 'sealing';

export interface HeldKey {
  readonly type: HeldKeyType;
  /** The hex public key; for a sealing key, a random name. */
  readonly name: string;
  readonly createdAt: string;
  readonly revokedAt?: string;
  /** The secret, under the master key. Absent once it has been erased. */
  readonly sealed?: string;
}

export interface KeyPolicy {
  readonly schedule: KeySchedule;
  /** The ids of master keys that will never be used again, and so are safe to remove from the file. */
  readonly retiredMasters: readonly string[];
}

export const FIRST_POLICY: KeyPolicy = { schedule: { signing: null, vrf: null }, retiredMasters: [] };

export interface StoredKeyring {
  readonly format: number;
  /** The id of the master key that the secrets are sealed under. */
  readonly master: string;
  /** Oldest first. The last of each type is the current one. */
  readonly keys: readonly HeldKey[];
  readonly policy: KeyPolicy;
}

export function currentKey(keys: readonly HeldKey[], type: HeldKeyType): HeldKey {
  const key = keys.findLast((held) => held.type === type);
  if (!key) throw new Error(`The keyring has no ${type} key`);
  return key;
}

export function openKey(master: MasterKey, { type, name, sealed }: HeldKey): Uint8Array {
  if (sealed === undefined) throw new Error(`The secret of ${type} key ${name} has been erased`);
  return hexToBytes(unseal(master.bytes, `${type} ${name}`, sealed));
}

export function sealKey(master: MasterKey, key: HeldKey, secret: Uint8Array): HeldKey {
  return { ...key, sealed: seal(master.bytes, `${key.type} ${key.name}`, bytesToHex(secret)) };
}

/** One change to the keyring, with the signed statements that make it public. */
export class KeyringDraft {
  readonly notes: Note[] = [];

  constructor(
    public master: MasterKey,
    public keys: readonly HeldKey[],
    public policy: KeyPolicy,
    private readonly published: readonly Note[],
    readonly at: string,
  ) {}

  /** Makes a new key the current one of its type. */
  rotate(type: HeldKeyType): HeldKey {
    const { secret, name } = generate(type);
    const key = sealKey(this.master, { type, name, createdAt: this.at }, secret);
    const isFirst = !this.keys.some((held) => held.type === type);
    if (type === 'signing' && !isFirst) this.announce('signing-key', name);
    this.keys = [...this.keys, key];
    if (type === 'signing' && isFirst) this.announce('signing-key', name);
    // A new signing key signs something at once, so that it can be pinned.
    if (type === 'vrf' || (type === 'signing' && !isFirst))
      this.announce('vrf-key', currentKey(this.keys, 'vrf').name);
    return key;
  }

  /** The key history never revokes a current key, so one is replaced first. */
  revoke(name: string): void {
    const key = this.keys.find((held) => held.name === name);
    if (!key || key.revokedAt !== undefined) return;
    if (key === currentKey(this.keys, key.type)) this.rotate(key.type);
    this.keys = this.keys.map((held) => (held === key ? { ...key, revokedAt: this.at } : held));
    this.announce('revocation', name);
  }

  /** Public keys stay listed for ever. A sealing key is nothing without its secret. */
  erase(names: ReadonlySet<string>): void {
    if (!this.keys.some(({ name, sealed }) => names.has(name) && sealed !== undefined)) return;
    this.keys = this.keys.flatMap((key) => {
      if (!names.has(key.name)) return [key];
      return key.type === 'sealing' ? [] : [{ ...key, sealed: undefined }];
    });
  }

  /** Whoever had the old master key may have the sealing key too, so that is replaced with it. */
  reseal(master: MasterKey, passedOver: readonly string[]): void {
    const retiredMasters = [...new Set([...this.policy.retiredMasters, ...passedOver, this.master.id])];
    this.keys = this.keys.map((key) =>
      key.sealed === undefined ? key : sealKey(master, key, openKey(this.master, key)),
    );
    this.policy = { ...this.policy, retiredMasters };
    this.master = master;
    this.rotate('sealing');
  }

  /** Signs the next key statement with the current signing key. */
  announce(type: KeyStatement['type'], publicKey: string): void {
    const last = this.notes.at(-1) ?? this.published.at(-1);
    const signer = noteSigner(openKey(this.master, currentKey(this.keys, 'signing')));
    const index = this.published.length + this.notes.length;
    const previous = last === undefined ? null : statementHash(last);
    this.notes.push(
      signStatement(signer, { type, version: STATEMENT_VERSION, index, previous, at: this.at, publicKey }),
    );
  }
}

function generate(type: HeldKeyType): { secret: Uint8Array; name: string } {
  const secret = type === 'vrf' ? vrfSecretKey(randomBytes(48)) : randomBytes(32);
  switch (type) {
    case 'signing':
      return { secret, name: noteSigner(secret).publicKey };
    case 'vrf':
      return { secret, name: bytesToHex(vrf.publicKey(secret)) };
    case 'sealing':
      return { secret, name: randomBytes(6).toString('hex') };
  }
}
