import type { AdminKey, KeySchedule, MasterKeyFacts } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { keyId, type KeyType } from '#protocol/key-chain';
import { Coalesced } from './coalesced.js';
import { inBatches } from './in-batches.js';
import { currentKey, type HeldKey, type KeyringDraft } from './keyring-draft.js';
import { MasterRotation } from './master-rotation.js';
import type { Store } from './store.js';
import { Summaries, type TableSummary } from './summaries.js';

export const KEY_TYPES = ['vrf', 'signing'] as const;

/** Changes the house's keys under live play. */
export class KeyRotation {
  readonly masters: MasterRotation;
  private readonly spreading = new Coalesced(() => this.spread());

  constructor(private readonly store: Store) {
    this.masters = new MasterRotation(store.link, store.keyring);
  }

  /** Newest first, as of the keyring's last refresh. */
  get keys(): AdminKey[] {
    return this.store.keyring.keys.held.flatMap((key) => this.describe(key) ?? []).reverse();
  }

  /** The sealing key is replaced with the master key and at no other time, so they are of one age. */
  get master(): MasterKeyFacts {
    const { master, held } = this.store.keyring.keys;
    return { id: master.id, createdAt: currentKey(held, 'sealing').createdAt };
  }

  async rotate(type: KeyType): Promise<AdminKey> {
    const { name } = await this.store.keyring.change((draft) => draft.rotate(type));
    await this.settle();
    return this.named(keyId(type, name));
  }

  async rotateMaster(): Promise<MasterKeyFacts> {
    await this.masters.rotate();
    await Promise.all([this.masters.tend(), this.settle()]);
    return this.master;
  }

  /** Takes a key's id or its public key. Returns once every table that used the key has reacted. */
  async revoke(id: string): Promise<AdminKey> {
    await this.store.keyring.refresh();
    const { publicKey } = this.named(id);
    await this.store.keyring.change((draft) => draft.revoke(publicKey));
    await this.settle();
    return this.named(id);
  }

  setSchedule(changes: Partial<KeySchedule>): Promise<KeySchedule> {
    return this.store.keyring.change((draft) => {
      const { vrf = draft.policy.schedule.vrf, signing = draft.policy.schedule.signing } = changes;
      draft.policy = { ...draft.policy, schedule: { vrf, signing } };
      return draft.policy.schedule;
    });
  }

  /** Returns the new keys. Of gateways that try together, the first leaves the others nothing due. */
  async rotateDue(): Promise<{ type: KeyType; id: string }[]> {
    const { held, policy } = this.store.keyring.keys;
    if (dueTypes({ keys: held, policy, at: new Date().toISOString() }).length === 0) return [];
    return this.store.keyring.change((draft) =>
      dueTypes(draft).map((type) => ({
        type,
        id: keyId(type, draft.rotate(type).name),
      })),
    );
  }

  /** Moves the tables off replaced keys and erases the secrets that none needs. Safe to repeat, on any gateway. */
  settle(): Promise<void> {
    return this.spreading.run();
  }

  private async spread(): Promise<void> {
    const { keyring, sweeper, summaries, tables, link } = this.store;
    const { held, current } = keyring.keys;
    const replaced = held
      .filter(({ type, name, sealed }) => sealed !== undefined && name !== current[type])
      .map(({ name }) => name);
    if (replaced.length === 0) return;

    // From this fence on, no table can start a round with one of these keys.
    await sweeper.sweepAll();
    await summaries.refresh();
    const behind = [...summaries.byId.values()].filter((table) =>
      keysOf(table).some((name) => replaced.includes(name)),
    );
    await inBatches(behind, ({ id }) => tables.submit(id, { type: 'tick' }));

    if ((await unneeded(replaced, summaries)).size === 0) return;
    // Erasing cannot be undone, so it rests on a whole read and not on what this gateway has kept.
    const erasable = await unneeded(replaced, new Summaries(link));
    await keyring.change((draft) => draft.erase(erasable));
  }

  private named(id: string): AdminKey {
    const key = this.keys.find((known) => known.id === id || known.publicKey === id);
    if (!key) throw new RefusalError('key.not-found');
    return key;
  }

  private describe({ type, name, createdAt, revokedAt, sealed }: HeldKey): AdminKey | undefined {
    if (type === 'sealing') return undefined;
    const isCurrent = this.store.keyring.keys.current[type] === name;
    const status = isCurrent ? 'current' : revokedAt === undefined ? 'retired' : 'revoked';
    const hasSecret = sealed !== undefined;
    return { id: keyId(type, name), type, publicKey: name, status, createdAt, revokedAt, hasSecret };
  }
}

function dueTypes({ keys, policy, at }: Pick<KeyringDraft, 'keys' | 'policy' | 'at'>): KeyType[] {
  return KEY_TYPES.filter((type) => {
    const ageSeconds = (Date.parse(at) - Date.parse(currentKey(keys, type).createdAt)) / 1000;
    return ageSeconds >= (policy.schedule[type] ?? Infinity);
  });
}

function keysOf({ keys }: TableSummary): string[] {
  return keys ? [keys.signing, keys.sealing, keys.vrf ?? ''] : [];
}

async function unneeded(names: readonly string[], summaries: Summaries): Promise<Set<string>> {
  await summaries.refresh();
  const needed = new Set([...summaries.byId.values()].flatMap(keysOf));
  return new Set(names.filter((name) => !needed.has(name)));
}
