import { noteSigner, type NoteSigner } from '#protocol/note';
import type { Note } from '#protocol/statements';
import type { HouseKeys } from '#table/draft';
import { currentKey, openKey, type HeldKey, type KeyPolicy } from './keyring-draft.js';
import type { MasterKey } from './master-keys.js';
import { seal, unseal } from './sealing.js';

/** One version of the keyring, with its secrets unsealed in memory as they are needed. */
export class OpenKeyring implements HouseKeys {
  readonly current: HouseKeys['current'];
  private readonly byName: Map<string, HeldKey>;
  private readonly secrets = new Map<string, Uint8Array>();
  private readonly signers = new Map<string, NoteSigner>();

  constructor(
    readonly version: number,
    readonly master: MasterKey,
    readonly held: readonly HeldKey[],
    readonly policy: KeyPolicy,
    readonly statements: readonly Note[],
  ) {
    this.byName = new Map(held.map((key) => [key.name, key]));
    this.current = {
      signing: currentKey(held, 'signing').name,
      vrf: currentKey(held, 'vrf').name,
      sealing: currentKey(held, 'sealing').name,
    };
  }

  isRevoked(publicKey: string): boolean {
    return this.byName.get(publicKey)?.revokedAt !== undefined;
  }

  secret(name: string): Uint8Array {
    let secret = this.secrets.get(name);
    if (!secret) {
      const key = this.byName.get(name);
      if (!key) throw new Error(`The keyring has no key ${name}`);
      this.secrets.set(name, (secret = openKey(this.master, key)));
    }
    return secret;
  }

  signer(publicKey: string): NoteSigner {
    let signer = this.signers.get(publicKey);
    if (!signer) this.signers.set(publicKey, (signer = noteSigner(this.secret(publicKey))));
    return signer;
  }

  seal(key: string, label: string, secret: string): string {
    return seal(this.secret(key), label, secret);
  }

  unseal(key: string, label: string, sealed: string): string {
    return unseal(this.secret(key), label, sealed);
  }
}
